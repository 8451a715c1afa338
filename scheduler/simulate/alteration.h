#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"

// A change to a cluster that is made for one run, and in no file.
namespace confc::scheduling {

inline constexpr std::size_t max_sweep_runs = 64;

// The key is a setting of slurm.conf, partition.NAME.KEY, qos.NAME.KEY, account.NAME.KEY or nodes.NAME.
// KEY.ITEM is one item of a list, as in SchedulerParameters.bf_window.
struct Alteration {
  std::string key;
  std::string value;
};

using Alterations = std::vector<Alteration>;

// Each combination of the values that `KEY=VALUE` texts give. A key has several when it is repeated, or by
// commas where its value is no list.
Result<std::vector<Alterations>> combinations_of(const std::vector<std::string>& texts);

struct AlteredCluster {
  Cluster cluster;
  std::vector<std::string> partitions;  // those whose keys or nodes were changed
  std::vector<std::string> warnings;
};

Result<AlteredCluster> alter(const Cluster& cluster, const Alterations& alterations);

}  // namespace confc::scheduling
