#include "scheduler/explain/unseen.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/unknown.h"
#include "scheduler/explain/doubts.h"

namespace confc {

namespace {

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
                                    {"CliFilterPlugins", !cluster.plugins.cli_filter.empty()}}) {
    if (is_set) unseen.push_back(fmt::format("{}={}", key, cluster.config->slurm.settings.text(key)));
  }
  add_unmodelled_topologies(cluster, unseen);
  std::ranges::move(scheduling::unknown_policy(cluster), std::back_inserter(unseen));
  return unseen;
}

std::vector<std::string> unmodelled_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  std::vector<std::string> found = unseen_settings(cluster);
  std::ranges::move(scheduling::unknown_policy_over_time(cluster), std::back_inserter(found));
  const bool shares = std::ranges::any_of(cluster.partitions, [](const Partition& partition) {
    return partition.over_subscribe.mode != OverSubscribe::Mode::no && partition.over_subscribe.count > 1;
  });
  if (shares && cluster.flags.preempt.gang) found.emplace_back("gang time slicing");
  if (config.slurm.settings.find("PrioritySiteFactorPlugin") != nullptr)
    found.emplace_back("PrioritySiteFactorPlugin");
  if (cluster.flags.priority.increase_only) found.emplace_back("PriorityFlags=INCR_ONLY");
  for (const std::string_view item : {"bf_licenses", "bf_node_space_size", "bf_running_job_reserve",
                                      "partition_job_depth", "preempt_strict_order"}) {
    if (config.option("SchedulerParameters", item))
      found.push_back(fmt::format("SchedulerParameters={}", item));
  }
  for (std::string& what : found) what += " is not modelled";
  return found;
}

}  // namespace confc
