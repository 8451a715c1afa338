#pragma once

#include <vector>

#include "compiler/source/result.h"
#include "rollout/observe/facts.h"

// Works out the old and the new configuration.
namespace confc::rollout {

// Reads a set of files as if it were installed. Where two have one name, the first counts.
Result<Cluster> load_installed(const std::vector<ManagedFile>& files, const std::string& config_dir,
                               Release release);

// Fetches the head's files, following the includes of both versions.
Result<Versions> read_versions(Hosts& hosts, const Intent& intent, const Site& site);

// Finds what the controller runs when that is not what its disk holds, as after an edit in place.
Result<void> settle_baseline(Hosts& hosts, const Intent& intent, FleetFacts& facts);

}  // namespace confc::rollout
