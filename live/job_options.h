#pragma once

#include <string>

#include "live/record.h"

namespace confc::live {

// The sbatch options that ask for the counts and flags in a job's record. Never empty. Slurm prints its own
// estimates where an option was not given, and these are left out as far as they can be told apart.
std::string sbatch_options_of(const ScontrolRecord& record);

}  // namespace confc::live
