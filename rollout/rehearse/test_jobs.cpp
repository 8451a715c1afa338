#include "rollout/rehearse/test_jobs.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/jobs.h"
#include "scheduler/job/lines.h"
#include "scheduler/job/sbatch/options.h"

namespace confc::rollout {
namespace {

// The options of a line that JobReader has accepted, without a simulation's times, the program or a command.
std::vector<std::string> sbatch_options(std::string_view line, Release release) {
  std::vector<std::string> words = split_words(line).value_or(std::vector<std::string>{});
  const auto first = std::ranges::find_if(words, [](const std::string& word) {
    return word.starts_with('-') || word.find('=') == std::string::npos;
  });
  words.erase(words.begin(), first);
  const std::string program = words.empty() || words[0].starts_with('-') ? "" : file_name_of(words[0]);
  const bool interactive = program == "srun" || program == "salloc";
  if (interactive || program == "sbatch") words.erase(words.begin());
  std::vector<OptionWord> typed;
  for (const std::string& word : words) typed.push_back({word});
  const auto given = read_options(typed, interactive ? Program::srun : Program::sbatch, release);
  if (given) words.resize(words.size() - given->operands.size());
  return words;
}

}  // namespace

Result<SiteJobs> read_site_jobs(const FileSystem& files, const workspace::Project& project, Release release) {
  SiteJobs jobs{.user = project.test_user};
  const std::string& path = project.typical_jobs;
  if (path.empty()) return jobs;
  const auto text = files.read(path);
  if (!text) return fail(text.error());
  const JobReader reader(files, release);
  LineReader lines(*text);
  while (const auto line = lines.next()) {
    if (!is_job_line(*line)) continue;
    const GivenJob given = reader.from_line(path, lines.number(), *line);
    if (!given.submission) return fail(given.submission.error());
    TestJob job{.label = fmt::format("{}:{} ({})", file_name_of(path), lines.number(), trim(*line)),
                .options = sbatch_options(*line, release),
                .partitions = given.submission->request.leader().partitions};
    if (given.script) job.script = join(given.script->lines, "\n") + "\n";
    jobs.typical.push_back(std::move(job));
  }
  return jobs;
}

}  // namespace confc::rollout
