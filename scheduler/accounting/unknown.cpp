#include "scheduler/accounting/unknown.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;

bool has_accounts(const Cluster& cluster) { return cluster.plugins.slurmdbd && cluster.accounting; }

void add_reservations(const accounting::Reservations& reservations, std::vector<std::string>& unknown) {
  for (const accounting::Reservation& reservation : reservations.all) {
    const accounting::AttributeValues& values = reservation.values;
    if (!parse_moment(values.text(Attribute::start_time), {}))
      unknown.push_back(fmt::format("reservation {}, whose StartTime is not understood", reservation.name));
  }
}

}  // namespace

std::vector<std::string> unknown_policy(const Cluster& cluster) {
  std::vector<std::string> unknown;
  if (cluster.reservations) add_reservations(*cluster.reservations, unknown);
  if (has_accounts(cluster)) {
    if (!cluster.accounting->lists_qos && cluster.flags.enforce.limits)
      unknown.emplace_back("the limits of QOS, as accounts.cfg has no QOS lines");
    return unknown;
  }
  const AccountingEnforce& enforce = cluster.flags.enforce;
  if (enforce.associations || enforce.wckeys || enforce.no_jobs || enforce.no_steps) {
    unknown.push_back(fmt::format("AccountingStorageEnforce={}",
                                  cluster.config->slurm.settings.text("AccountingStorageEnforce")));
  }
  for (const std::string_view key : {"QOS", "AllowQos", "DenyQos", "AllowAccounts", "DenyAccounts"}) {
    std::vector<std::string> names;
    for (const Partition& partition : cluster.partitions) {
      if (!access_list(partition, key).empty()) names.push_back(partition.name);
    }
    if (!names.empty()) unknown.push_back(fmt::format("{} on {}", key, join(names)));
  }
  return unknown;
}

std::vector<std::string> unknown_policy_over_time(const Cluster& cluster) {
  std::vector<std::string> unknown;
  if (has_accounts(cluster)) return unknown;
  for (const auto& [key, what] : {std::pair{"PriorityWeightFairshare", "fair share"},
                                  {"PriorityWeightQOS", "QOS priority"},
                                  {"PriorityWeightAssoc", "association priority"}}) {
    if (priority_weight(cluster, key) > 0) unknown.push_back(fmt::format("{} ({})", what, key));
  }
  if (cluster.plugins.preempt == PreemptPlugin::qos) unknown.emplace_back("preemption by QOS");
  return unknown;
}

std::vector<std::string> assumptions_about(const ClusterPolicy& policy, const AdmittedJob& job) {
  std::vector<std::string> sentences;
  if (job.names_unknown_reservation)
    sentences.emplace_back("there is no reservations.cfg, so it is placed as if it named no reservation");
  const JobCharge* charge = job.candidates.front().charge;
  if (!charge) return sentences;
  if (charge->stands_in && policy.accounts.is_known()) {
    sentences.push_back(
        fmt::format("it names no user (--uid), so it is placed for one whom no personal limit binds{}",
                    charge->account.empty() ? ", and no account's either" : ""));
  }
  const bool needs_groups = std::ranges::any_of(job.candidates, [&](const PartitionCandidate& candidate) {
    return (policy.has_group_lists &&
            !access_list(policy.site.cluster.partitions[candidate.partition], "AllowGroups").empty()) ||
           (candidate.reservation && candidate.reservation->source->values.has(Attribute::groups));
  });
  if (needs_groups && !charge->groups && !charge->is_root())
    sentences.emplace_back("its user's groups are not known (--gid), so they are taken to be allowed");
  return sentences;
}

}  // namespace confc::scheduling
