#pragma once

#include <string>

#include "compiler/source/result.h"
#include "rollout/terms.h"

namespace confc::rollout {

// Adds the files that bear on scheduling, without their comments and secrets. slurm.conf is left out unless
// it is the one that the controller runs. It fails only when the host is lost.
Result<void> add_files(Hosts& hosts, const std::string& host, Snapshot& snapshot);

}  // namespace confc::rollout
