#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/source/source.h"
#include "scheduler/job/sbatch/options.h"

namespace confc {

// A batch script, as sbatch reads it.
struct JobScript {
  std::string path;
  std::vector<std::string> lines;
  std::vector<OptionWord> words;             // of the #SBATCH lines that count
  std::vector<OptionWord> later_components;  // the words from the first `hetjob` on, with : for that word
  std::vector<int> commands;                 // the lines that are neither blank nor comments
  std::vector<int> late_directives;          // #SBATCH lines that sbatch does not see
  std::vector<std::string> warnings;

  Location locate(int line) const;
};

// Whether a file is a script rather than a list of jobs.
bool looks_like_script(std::string_view text);

// It takes the bytes that sbatch would see, and warns where sbatch would refuse them.
Result<JobScript> read_script(const std::string& path, std::string_view bytes);

}  // namespace confc
