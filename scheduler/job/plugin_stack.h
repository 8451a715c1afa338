#pragma once

#include <span>

#include "compiler/model/config.h"
#include "compiler/model/managed_file.h"

namespace confc {

// Whether sbatch may have options of SPANK plugins. `files` are those that go with slurm.conf. What is not
// among them may exist on the cluster, so an `include` counts, and so does a PlugStackConfig that is missing.
bool loads_spank_plugins(const Config& config, std::span<const ManagedFile> files);

}  // namespace confc
