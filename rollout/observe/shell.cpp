#include "rollout/observe/shell.h"

#include "embedded/slurm_sh.h"

namespace confc::rollout {

std::string_view slurm_shell_functions() { return embedded::slurm_sh; }

}  // namespace confc::rollout
