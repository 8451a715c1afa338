#pragma once

#include <deque>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/input.h"
#include "scheduler/job/jobs.h"

namespace confc::cli {

// The jobs given to `place`, as text: what they mean depends on the release.
class JobList {
 public:
  static Result<JobList> read(const Arguments& arguments, Console& console);

  // Where plugstack.conf loads SPANK plugins, options that Slurm lacks reject no job.
  void allow_plugin_options(const Input& input);

  std::size_t size() const { return entries_.size() + (words_.empty() ? 0 : 1); }
  GivenJob job(std::size_t index, Release release) const;
  // Lines that repeat are read once, and so are the scripts that they name.
  std::vector<GivenJob> jobs(std::size_t first, std::size_t end, Release release) const;

 private:
  struct JobText {
    std::size_t file = 0;
    int line = 0;  // 0 when the text is a whole script
    std::string text;
  };

  Result<void> add_file(const std::string& path, bool is_script, Console& console);

  std::vector<std::string> files_;
  std::deque<JobText> entries_;
  std::vector<std::string> words_;
  bool has_plugins_ = false;
};

}  // namespace confc::cli
