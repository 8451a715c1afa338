#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/model/config.h"

namespace confc {

// A file that confc compares and ships.
struct ManagedFile {
  std::string name;  // relative to the install folder, or absolute
  std::string bytes;
  std::optional<unsigned> mode;  // set for extra files, which are shipped with their modes
};

// slurm.conf, gres.conf, the topology, cgroup.conf and their includes, each once. Never slurmdbd.conf.
std::vector<ManagedFile> managed_files(const Config& config);

}  // namespace confc
