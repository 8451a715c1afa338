#include "scheduler/explain/unseen.h"

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {

std::vector<std::string> unseen_settings(const Cluster& cluster) {
  std::vector<std::string> unseen;
  for (const std::string_view key : {"JobSubmitPlugins", "CliFilterPlugins", "AccountingStorageEnforce"}) {
    const std::string_view value = cluster.config->slurm.settings.text(key);
    if (!value.empty() && value != "0" && !iequals(value, "none"))
      unseen.push_back(fmt::format("{}={}", key, value));
  }
  const std::string_view topology = cluster.config->value("TopologyPlugin");
  if (icontains(topology, "block") || icontains(topology, "ring") || icontains(topology, "torus")) {
    unseen.push_back(fmt::format("TopologyPlugin={}", topology));
  }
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

}  // namespace confc
