#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/job/sbatch/option_table.h"

namespace confc {

// A word of a command line or of a script's #SBATCH lines.
struct OptionWord {
  std::string text;
  int line = 0;  // in the script; 0 on a command line
};

struct GivenOption {
  const JobOption* option = nullptr;
  std::string value;
  int line = 0;
};

struct GivenOptions {
  std::vector<GivenOption> all;         // in order
  std::vector<OptionWord> operands;     // from the first word that is no option
  std::vector<std::string> of_plugins;  // the names of those that only a SPANK plugin can have added

  const GivenOption* find(std::string_view name) const;  // the last, which is the one that counts
};

// Reads short, long and abbreviated options as the program does. With SPANK plugins, any long option that
// Slurm itself does not have may be theirs.
Result<GivenOptions> read_options(std::span<const OptionWord> words, Program program, Release release,
                                  bool has_plugins = false);

}  // namespace confc
