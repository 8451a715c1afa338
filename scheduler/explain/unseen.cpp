#include "scheduler/explain/unseen.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/explain/doubts.h"
#include "scheduler/queue/priority/factor.h"

namespace confc {

namespace {

bool is_enforced(const AccountingEnforce& enforce) {
  return enforce.associations || enforce.wckeys || enforce.no_jobs || enforce.no_steps;
}

void add_unmodelled_topologies(const Cluster& cluster, std::vector<std::string>& unseen) {
  for (const Partition& partition : cluster.partitions) {
    std::string topology = unmodelled_topology(cluster, partition);
    if (!topology.empty() && std::ranges::count(unseen, topology) == 0) unseen.push_back(std::move(topology));
  }
}

}  // namespace

std::vector<std::string> unseen_settings(const Cluster& cluster) {
  std::vector<std::string> unseen;
  for (const auto& [key, is_set] : {std::pair{"JobSubmitPlugins", !cluster.plugins.job_submit.empty()},
                                    {"CliFilterPlugins", !cluster.plugins.cli_filter.empty()},
                                    {"AccountingStorageEnforce", is_enforced(cluster.flags.enforce)}}) {
    if (is_set) unseen.push_back(fmt::format("{}={}", key, cluster.config->slurm.settings.text(key)));
  }
  add_unmodelled_topologies(cluster, unseen);
  for (const std::string_view key :
       {"QOS", "AllowQos", "DenyQos", "AllowAccounts", "DenyAccounts", "AllowGroups"}) {
    std::vector<std::string> names;
    for (const Partition& partition : cluster.partitions) {
      const std::string_view value = partition.settings.text(key);
      if (!value.empty() && !iequals(value, "ALL")) names.push_back(partition.name);
    }
    if (!names.empty()) unseen.push_back(fmt::format("{} on {}", key, join(names)));
  }
  return unseen;
}

std::vector<std::string> unmodelled_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  std::vector<std::string> found = unseen_settings(cluster);
  for (const auto& [key, what] : {std::pair{"PriorityWeightFairshare", "fair share"},
                                  {"PriorityWeightQOS", "QOS priority"},
                                  {"PriorityWeightAssoc", "association priority"}}) {
    if (scheduling::priority_weight(cluster, key) > 0) found.push_back(fmt::format("{} ({})", what, key));
  }
  if (cluster.plugins.preempt == PreemptPlugin::qos) found.emplace_back("preemption by QOS");
  const bool shares = std::ranges::any_of(cluster.partitions, [](const Partition& partition) {
    return partition.over_subscribe.mode != OverSubscribe::Mode::no && partition.over_subscribe.count > 1;
  });
  if (shares && cluster.flags.preempt.gang) found.emplace_back("gang time slicing");
  for (const std::string_view key : {"PriorityWeightTRES", "PrioritySiteFactorPlugin", "PreemptExemptTime"}) {
    if (config.slurm.settings.find(key) != nullptr) found.emplace_back(key);
  }
  for (const std::string_view item :
       {"bf_max_job_user", "bf_max_job_user_part", "bf_max_job_assoc", "bf_min_age_reserve",
        "bf_min_prio_reserve", "bf_job_part_count_reserve", "bf_licenses", "defer", "partition_job_depth",
        "preempt_strict_order"}) {
    if (config.option("SchedulerParameters", item))
      found.push_back(fmt::format("SchedulerParameters={}", item));
  }
  for (std::string& what : found) what += " is not modelled";
  return found;
}

}  // namespace confc
