#include "scheduler/job/jobs.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/lines.h"
#include "scheduler/job/sbatch/foreign.h"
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

void append_options(GivenOptions& options, const GivenOptions& more) {
  options.all.insert(options.all.end(), more.all.begin(), more.all.end());
  options.of_plugins.insert(options.of_plugins.end(), more.of_plugins.begin(), more.of_plugins.end());
}

// What a component has of the one before it.
GivenOptions inherited(const GivenOptions& earlier, const GivenOptions& own) {
  GivenOptions options;
  for (const GivenOption& given : earlier.all) {
    if (passes_to_next_component(*given.option)) options.all.push_back(given);
  }
  append_options(options, own);
  return options;
}

// sbatch reads its whole command line before any component, so the first inherits from all of that.
Result<Submission> join_components(std::vector<GivenOptions> components,
                                   const std::vector<GivenOptions>& command_line, Release release) {
  const bool has_memory = components.front().find("mem-per-cpu") || components.front().find("mem-per-gpu");
  for (std::size_t at = command_line.size(); at > 1; --at) {
    for (const GivenOption& given : command_line[at - 1].all | std::views::reverse) {
      if (has_memory && given.option->name == "mem") continue;
      if (passes_to_next_component(*given.option) && !components.front().find(given.option->name))
        components.front().all.push_back(given);
    }
  }
  Result<Submission> whole = build_submission(components.front(), release);
  for (std::size_t at = 1; whole && at < components.size(); ++at) {
    components[at] = inherited(components[at - 1], components[at]);
    Result<Submission> part = build_submission(components[at], release);
    if (!part) return part;
    JobRequest& request = part->request;
    if (request.array || whole->request.array)
      return fail(Error{.cause = "Invalid job array specification",
                        .remedy = "A heterogeneous job cannot be an array."});
    whole->request.components.push_back(std::move(request.leader()));
    whole->request.later_terms.push_back(
        {request.time_limit, request.time_min, request.owner, request.reservation});
    whole->request.hold |= request.hold;
    std::ranges::move(part->warnings, std::back_inserter(whole->warnings));
    std::ranges::move(part->unmodelled, std::back_inserter(whole->unmodelled));
  }
  return whole;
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
  words.reserve(texts.size());
  for (std::size_t at = names_program ? 1 : 0; at < texts.size(); ++at)
    words.push_back({std::move(texts[at])});
  std::vector<GivenOptions> components;
  do {
    auto given =
        read_options(std::span(words).subspan(components.empty() ? 0 : 1), program, release_, has_plugins_);
    if (!given) return fail(given.error());
    words = std::move(given->operands);
    components.push_back(std::move(*given));
    // srun has a command in each component.
    if (program == Program::srun)
      words.erase(words.begin(), std::ranges::find(words, ":", &OptionWord::text));
  } while (!words.empty() && words[0].text == ":");

  const std::string operand = words.empty() ? "" : words[0].text;
  std::string warning;
  if (!operand.empty()) {
    const std::string path = join_path(folder, operand);
    if (files_.type(path) == FileType::regular) {
      auto script =
          files_.read(path).and_then([&](const std::string& bytes) { return read_script(path, bytes); });
      if (!script) return fail(script.error());
      job.script = std::make_shared<const JobScript>(std::move(*script));
      return submit_script(*job.script, std::move(components));
    }
    if (!names_program) return fail(fmt::format("'{}' is neither an option nor a script", operand));
    warning = fmt::format("there is no script {} here, so only the options count", operand);
  }
  auto submission = components.size() == 1 ? build_submission(components.front(), release_)
                                           : join_components(components, components, release_);
  if (submission && !warning.empty()) submission->warnings.push_back(std::move(warning));
  return submission;
}

// #BSUB lines, or else #PBS lines, outrank #SBATCH lines.
Result<GivenOptions> JobReader::directives(const JobScript& script, std::size_t component,
                                           bool ignores_pbs) const {
  Result<GivenOptions> given = GivenOptions();
  if (component < script.components.size())
    given = read_options(script.components[component], Program::sbatch, release_, has_plugins_);
  if (!given) return given;
  if (!given->operands.empty()) {
    const OptionWord& stray = given->operands[0];
    return fail(Error{.cause = fmt::format("'{}' is not an option", stray.text), .line = stray.line});
  }
  if (ignores_pbs || given->find("ignore-pbs")) return given;
  auto foreign = (script.bsub_words.empty() ? options_from_pbs(script.pbs_words, *given, release_)
                                            : options_from_bsub(script.bsub_words))
                     .and_then([&](const std::vector<OptionWord>& words) {
                       return read_options(words, Program::sbatch, release_);
                     });
  if (!foreign) return foreign;
  append_options(*given, *foreign);
  return given;
}

Result<Submission> JobReader::submit_script(const JobScript& script,
                                            std::vector<GivenOptions> overrides) const {
  const auto in_script = [&](Error error) {
    if (error.line != 0) error.file = script.path;
    return error;
  };
  overrides.resize(std::max(overrides.size(), script.components.size()));
  std::vector<GivenOptions> components;
  bool ignores_pbs = false;
  for (const GivenOptions& own : overrides) {
    ignores_pbs = ignores_pbs || own.find("ignore-pbs") ||
                  (!components.empty() && components.back().find("ignore-pbs"));
    auto given = directives(script, components.size(), ignores_pbs);
    if (!given) return fail(in_script(given.error()));
    append_options(*given, own);
    components.push_back(std::move(*given));
  }
  auto submission = join_components(std::move(components), overrides, release_).map_error(in_script);
  if (submission && submission->request.name.empty()) submission->request.name = file_name_of(script.path);
  return submission;
}

}  // namespace confc
