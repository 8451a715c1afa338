#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "scheduler/job/jobs.h"

namespace confc::cli {

// The jobs given to `place`, as text: what they mean depends on the release.
class JobList {
 public:
  static Result<JobList> read(const Arguments& arguments, Console& console);

  std::size_t size() const { return entries_.size() + (words_.empty() ? 0 : 1); }
  GivenJob job(std::size_t index, Release release) const;

 private:
  struct JobText {
    std::size_t file = 0;
    int line = 0;  // 0 when the text is a whole script
    std::string text;
  };

  Result<void> add_file(const std::string& path, bool is_script, Console& console);

  std::vector<std::string> files_;
  std::vector<JobText> entries_;
  std::vector<std::string> words_;
};

}  // namespace confc::cli
