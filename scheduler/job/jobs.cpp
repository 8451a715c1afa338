#include "scheduler/job/jobs.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/lines.h"
#include "scheduler/job/sbatch/option_values.h"

namespace confc {
namespace {

// Takes at=, runs= and cancel= off the front.
Result<Timing> take_timing(std::vector<std::string>& words) {
  Timing timing;
  auto word = words.begin();
  for (; word != words.end() && !word->starts_with('-') && word->find('=') != std::string::npos; ++word) {
    const std::string key = to_lower(word->substr(0, word->find('=')));
    if (key != "at" && key != "runs" && key != "cancel") {
      return fail(Error{.cause = fmt::format("'{}' is not an option", *word),
                        .remedy = "A line may begin with at=, runs= and cancel=."});
    }
    const auto seconds = parse_count(word->substr(key.size() + 1));
    if (!seconds) return fail(fmt::format("'{}' needs a whole number of seconds", *word));
    if (key == "at") timing.at = *seconds;
    if (key == "runs") timing.runs = *seconds;
    if (key == "cancel") timing.cancel = *seconds;
  }
  words.erase(words.begin(), word);
  if (timing.cancel && *timing.cancel < timing.at) {
    return fail(Error{.cause = "the job is cancelled before it is submitted",
                      .remedy = "Both at= and cancel= count from the start of the workload."});
  }
  return timing;
}

void name_origin(GivenJob& job) {
  if (job.submission || !job.submission.error().file.empty() || job.origin.file.empty()) return;
  job.submission.error().file = job.origin.file;
  job.submission.error().line = job.origin.line;
}

Location whole_line(const std::string& file, int number, std::string_view text) {
  return {.file = file,
          .line = number,
          .width = std::max(1, static_cast<int>(text.size())),
          .text = std::string(text)};
}

// `words` begin with the : before the second component. As these are not placed, a fault in one only ends
// the list.
void add_components(JobRequest& request, std::vector<OptionWord> words, Program program, Release release) {
  while (!words.empty() && words.front().text == ":") {
    auto given = read_options(std::span(words).subspan(1), program, release);
    if (!given) return;
    auto component = build_submission(*given, release);
    if (!component) return;
    request.components.push_back(std::move(component->request.leader()));
    words = std::move(given->operands);
  }
}

}  // namespace

bool is_job_line(std::string_view line) { return !trim(line).empty() && !trim(line).starts_with('#'); }

GivenJob JobReader::from_line(const std::string& file, int number, std::string_view line) const {
  GivenJob job{.origin = whole_line(file, number, line)};
  auto words = split_words(line);
  const Result<Timing> timing = words ? take_timing(*words) : fail(words.error());
  if (timing) {
    job.timing = *timing;
    job.submission = submit(std::move(*words), folder_of(file), job);
  } else {
    job.submission = fail(timing.error());
  }
  name_origin(job);
  return job;
}

GivenJob JobReader::from_script(const std::string& path, std::string_view bytes) const {
  auto script = read_script(path, bytes);
  GivenJob job{.origin = whole_line(path, 1, script ? script->lines.front() : "")};
  if (script) job.script = std::make_shared<const JobScript>(std::move(*script));
  job.submission = job.script ? submit_script(*job.script, {}) : fail(script.error());
  name_origin(job);
  return job;
}

GivenJob JobReader::from_words(const std::vector<std::string>& words) const {
  GivenJob job{.origin = whole_line("", 1, join(words, " "))};
  job.submission = submit(words, ".", job);
  return job;
}

Result<Submission> JobReader::submit(std::vector<std::string> texts, const std::string& folder,
                                     GivenJob& job) const {
  const std::string first = texts.empty() || texts[0].starts_with('-') ? "" : file_name_of(texts[0]);
  const Program program = first == "srun" || first == "salloc" ? Program::srun : Program::sbatch;
  const bool names_program = program == Program::srun || first == "sbatch";
  std::vector<OptionWord> words;
  for (std::size_t at = names_program ? 1 : 0; at < texts.size(); ++at)
    words.push_back({std::move(texts[at])});
  const auto given = read_options(words, program, release_);
  if (!given) return fail(given.error());

  const std::string operand = given->operands.empty() ? "" : given->operands[0].text;
  std::string warning;
  if (operand == ":") {
    warning = "only the first component of a heterogeneous job is placed";
  } else if (!operand.empty() && program == Program::sbatch) {
    const std::string path = join_path(folder, operand);
    if (files_.type(path) == FileType::regular) {
      auto script =
          files_.read(path).and_then([&](const std::string& bytes) { return read_script(path, bytes); });
      if (!script) return fail(script.error());
      job.script = std::make_shared<const JobScript>(std::move(*script));
      return submit_script(*job.script, *given);
    }
    if (!names_program) return fail(fmt::format("'{}' is neither an option nor a script", operand));
    warning = fmt::format("there is no script {} here, so only the options count", operand);
  }
  auto submission = build_submission(*given, release_);
  if (submission && operand == ":") add_components(submission->request, given->operands, program, release_);
  if (submission && !warning.empty()) submission->warnings.push_back(std::move(warning));
  return submission;
}

Result<Submission> JobReader::submit_script(const JobScript& script, const GivenOptions& overrides) const {
  auto submission = read_options(script.words, Program::sbatch, release_).and_then([&](GivenOptions given) {
    if (!given.operands.empty()) {
      const OptionWord& stray = given.operands[0];
      return Result<Submission>(
          fail(Error{.cause = fmt::format("'{}' is not an option", stray.text), .line = stray.line}));
    }
    given.all.insert(given.all.end(), overrides.all.begin(), overrides.all.end());
    return build_submission(given, release_);
  });
  if (!submission) {
    if (submission.error().line != 0) submission.error().file = script.path;
    return submission;
  }
  add_components(submission->request, script.later_components, Program::sbatch, release_);
  if (submission->request.name.empty()) submission->request.name = file_name_of(script.path);
  submission->warnings.insert(submission->warnings.end(), script.warnings.begin(), script.warnings.end());
  return submission;
}

}  // namespace confc
