#include "cli/jobs/job_list.h"

#include <string_view>
#include <unordered_map>

#include "cli/disk.h"
#include "cli/jobs/stream.h"
#include "scheduler/job/lines.h"
#include "scheduler/job/plugin_stack.h"
#include "scheduler/workload/sacct.h"

namespace confc::cli {

Result<JobList> JobList::read(const Arguments& arguments, Console& console) {
  JobList list;
  for (const std::string_view source : {"--jobs", "SCRIPT"}) {
    for (const std::string& path : arguments.values(source)) {
      if (auto added = list.add_file(path, source == "SCRIPT", console); !added) return fail(added.error());
    }
  }
  list.words_ = arguments.rest;
  if (list.size() > 0) return list;
  if (!list.files_.empty()) return fail(Error{.cause = "the file holds no job", .file = list.files_[0]});
  return fail(Error{.cause = "there is no job to place",
                    .remedy = "Give --jobs FILE, a job script, or sbatch options after --."});
}

void JobList::allow_plugin_options(const Input& input) {
  has_plugins_ = loads_spank_plugins(*input.cluster.config, input.files.extra);
}

Result<void> JobList::add_file(const std::string& path, bool is_script, Console& console) {
  std::string text;
  std::string bytes;  // sbatch decodes no script
  auto done = stream_text(
      path, console,
      [&](std::string_view piece) -> Result<void> {
        if (text.append(piece).size() > max_file_bytes)
          return fail(Error{.cause = "the file is over 64 MiB", .file = path});
        return {};
      },
      &bytes);
  if (!done) return done;
  files_.push_back(path);
  if (looks_like_script(text)) {
    entries_.push_back({files_.size() - 1, 0, std::move(bytes)});
    return {};
  }
  if (is_script) {
    return fail(Error{.cause = "this is no job script: it begins with neither #! nor #SBATCH",
                      .file = path,
                      .remedy = "Give a list of jobs with --jobs."});
  }
  const std::size_t earlier = entries_.size();
  LineReader lines(text);
  while (const auto line = lines.next()) {
    if (!is_job_line(*line)) continue;
    if (entries_.size() == earlier && is_sacct_header(*line)) {
      return fail(Error{.cause = "this is sacct's output, not a list of sbatch options",
                        .file = path,
                        .remedy = "`confc simulate` replays it."});
    }
    entries_.push_back({files_.size() - 1, lines.number(), std::string(*line)});
  }
  return {};
}

GivenJob JobList::job(std::size_t index, Release release) const {
  const JobReader reader(disk(), release, has_plugins_);
  if (index == entries_.size()) return reader.from_words(words_);
  const auto& [file, line, text] = entries_[index];
  return line == 0 ? reader.from_script(files_[file], text) : reader.from_line(files_[file], line, text);
}

std::vector<GivenJob> JobList::jobs(std::size_t first, std::size_t end, Release release) const {
  std::vector<GivenJob> all;
  all.reserve(end - first);
  std::unordered_map<std::string_view, std::size_t> seen;
  for (std::size_t index = first; index < end; ++index) {
    const bool is_line = index < entries_.size() && entries_[index].line != 0;
    const std::size_t twin = is_line ? seen.try_emplace(entries_[index].text, index).first->second : index;
    // An error names its own line.
    if (twin == index || entries_[twin].file != entries_[index].file || !all[twin - first].submission) {
      all.push_back(job(index, release));
    } else {
      all.emplace_back(all[twin - first]).origin.line = entries_[index].line;
    }
  }
  return all;
}

}  // namespace confc::cli
