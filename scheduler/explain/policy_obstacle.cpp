#include "scheduler/explain/policy_obstacle.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/admission/limit_set.h"

namespace confc::scheduling {
namespace {

std::string_view parts_named(const ReservationRules& reservation) {
  if (reservation.has_whole_nodes()) return "";
  return reservation.own.devices.empty() ? "cores of " : "cores and GRES of ";
}

}  // namespace

std::optional<HoldingLimit> limit_holding(Scheduler& scheduler, const PartitionCandidate& job) {
  if (!job.charge) return std::nullopt;
  BrokenLimit broken = scheduler.checks().before_selection(job);
  if (!broken && !job.charge->forbidden && job.barred == PendingReason::none) {
    const Selection selection = scheduler.select(job);
    broken = scheduler.checks().after_selection(job, selection ? &*selection : nullptr);
  }
  if (!broken) return std::nullopt;
  return HoldingLimit{describe_limit(scheduler.policy(), *job.charge, broken), broken.limit, broken.reading};
}

std::optional<HoldingLimit> limit_named(Scheduler& scheduler, const AdmittedJob& admitted,
                                        std::string_view reason) {
  for (const PartitionCandidate& job : admitted.candidates) {
    if (!job.charge || !job.demand) continue;
    if (auto holding = limit_holding(scheduler, job); holding && holding->limit->reason() == reason)
      return holding;
    if (const BrokenLimit broken = scheduler.checks().by_name(job, reason))
      return HoldingLimit{describe_limit(scheduler.policy(), *job.charge, broken), broken.limit,
                          broken.reading};
  }
  return std::nullopt;
}

std::vector<JobIndex> jobs_counted(const QueueEngine& engine, const HoldingLimit& holding) {
  std::vector<JobIndex> jobs;
  for (const RunningJob* running : engine.running_jobs().all()) {
    if (running->candidate->charge->counts_against(*holding.limit)) jobs.push_back(running->job);
  }
  return jobs;
}

std::optional<std::string> lasting_obstacle(Scheduler& scheduler, const PartitionCandidate& job) {
  if (!job.charge) return std::nullopt;
  if (job.charge->forbidden) return job.charge->forbidden->detail;
  if (job.barred == PendingReason::partition_time_limit && job.time_source == JobTime::Source::limit) {
    const Partition& partition = scheduler.cluster().partitions[job.partition];
    return fmt::format("without --time it takes the {} that its limits allow; `{}` has MaxTime={}",
                       format_minutes(job.time_limit), partition.name, format_minutes(partition.max_time));
  }
  const BrokenLimit broken = scheduler.checks().for_good(job);
  return broken ? std::optional(describe_limit(scheduler.policy(), *job.charge, broken).sentence)
                : std::nullopt;
}

std::optional<std::string> present_obstacle(Scheduler& scheduler, const JobOwner& owner,
                                            const PartitionCandidate& job) {
  if (!job.charge) return std::nullopt;
  const PendingReason reason = scheduler.limits().check_start(owner, job);
  if (reason != PendingReason::none && reason != PendingReason::licenses)
    return scheduler.limits().explain_wait(owner, job);
  if (const auto holding = limit_holding(scheduler, job)) return holding->text.sentence;
  return lasting_obstacle(scheduler, job);
}

std::vector<std::string> reservations_in_the_way(Scheduler& scheduler, const PartitionCandidate& job) {
  const ClusterPolicy& policy = scheduler.policy();
  std::vector<std::string> sentences;
  for (const ReservationRules& other : policy.reservations.all()) {
    if (!policy.reservations.stands_in_the_way(other, job, policy.now)) continue;
    const Bits nodes = other.nodes & scheduler.eligible_nodes(job);
    const bool has_licenses = std::ranges::any_of(
        job.demand->licenses, [&](const LicenseShare& share) { return other.licenses[share.license] > 0; });
    if (nodes.none() && !has_licenses) continue;
    const std::string what =
        nodes.none() ? "licenses that it needs"
                     : std::string(parts_named(other)) + scheduler.cluster().fold(nodes.members());
    const SimTime wait = other.times.at(policy.now).begin - policy.now;
    sentences.push_back(
        wait <= 0 ? fmt::format("reservation `{}` has {}", other.name(), what)
                  : fmt::format("reservation `{}` takes {} in {}, before its time limit would be up",
                                other.name(), what, format_minutes(static_cast<std::uint64_t>(wait / 60))));
  }
  return sentences;
}

}  // namespace confc::scheduling
