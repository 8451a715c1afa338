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
  // The words of the #SBATCH lines that count, for each component of a heterogeneous job.
  std::vector<std::vector<OptionWord>> components = std::vector<std::vector<OptionWord>>(1);
  std::vector<OptionWord> pbs_words;
  std::vector<OptionWord> bsub_words;
  std::vector<int> commands;         // the lines that are neither blank nor comments
  std::vector<int> late_directives;  // #SBATCH lines that sbatch does not see

  Location locate(int line) const;
};

// Whether a file is a script rather than a list of jobs.
bool looks_like_script(std::string_view text);

// It takes the bytes that sbatch would see, and fails where sbatch would refuse them.
Result<JobScript> read_script(const std::string& path, std::string_view bytes);

}  // namespace confc
