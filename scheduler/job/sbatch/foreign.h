#pragma once

#include <span>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/source/result.h"
#include "scheduler/job/sbatch/options.h"

// sbatch also reads the directives of two other schedulers. These functions give the options of its own that
// it takes them for, as far as they bear on placement, and fail where it refuses the script.
namespace confc {

// GPUs and a constraint are added to those of `earlier`, the #SBATCH lines.
Result<std::vector<OptionWord>> options_from_pbs(std::span<const OptionWord> words,
                                                 const GivenOptions& earlier, Release release);
Result<std::vector<OptionWord>> options_from_bsub(std::span<const OptionWord> words);

}  // namespace confc
