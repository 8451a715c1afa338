#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "rollout/observe/facts.h"
#include "rollout/terms.h"

// Asks one of Slurm's programs what it makes of settings that are not installed yet.
namespace confc::rollout {

// A slurm.conf with only the cluster's name, a controller, and the settings whose names have such a start.
std::string excerpt_of(const Cluster& cluster, std::span<const std::string_view> starts);

struct TrialFiles {
  std::string slurm_conf;
  std::string gres_conf;
  std::string cgroup_conf;  // for a host that has none of its own

  bool operator==(const TrialFiles&) const = default;
};

// Runs `command` with SLURM_CONF naming these files, in a private folder that is removed afterwards.
Op trial(const TrialFiles& files, const std::vector<std::string>& command);

// Whether the new files reach slurmdbd in another way than the old, or are the first to use it.
bool accounting_moves(const FleetFacts& facts);

// All that sacctmgr needs to reach the slurmdbd that these files name.
std::string sacctmgr_excerpt(const Cluster& cluster);

// Lists columns of an entity, such as "qos", from the slurmdbd that the new files name.
Op list_in_database(const FleetFacts& facts, const std::string& entity, const std::string& columns);

using DatabaseRow = std::vector<std::string>;

// Reads the answer to list_in_database, whose first column must be `id`. Fails on anything but such a list.
Result<std::vector<DatabaseRow>> database_rows(const Answer& answer, std::size_t columns);

}  // namespace confc::rollout
