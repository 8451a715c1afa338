#pragma once

#include <string_view>

namespace confc::rollout {

// What a rollout adds to the hosts' shells: slurm.sh.
std::string_view slurm_shell_functions();

}  // namespace confc::rollout
