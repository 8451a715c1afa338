#include "scheduler/job/script.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/source/text.h"
#include "scheduler/job/lines.h"

namespace confc {
namespace {

constexpr std::string_view directive = "#SBATCH";

// sbatch looks for #PBS and #BSUB lines up to this many that are no comments.
constexpr std::size_t foreign_reach = 100;

std::optional<Error> refusal_of(std::string_view bytes) {
  const auto at = [&](std::size_t offset, std::string cause, std::string remedy) {
    const auto line = 1 + static_cast<int>(std::ranges::count(bytes.substr(0, offset), '\n'));
    return Error{
        .cause = "sbatch refuses a script " + std::move(cause), .line = line, .remedy = std::move(remedy)};
  };
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    return at(0, "in UTF-16", "Save it as UTF-8 without a byte-order mark.");
  if (bytes.starts_with("\xef\xbb\xbf"))
    return at(0, "with a byte-order mark before #!", "Save it as UTF-8 without one.");
  if (trim(bytes).starts_with("#!") && !bytes.starts_with("#!"))
    return at(0, "with a blank before #!", "Make #! its first two characters.");
  if (!bytes.starts_with("#!"))
    return at(0, "that does not begin with #!", "Begin it with a line such as #!/bin/bash.");
  if (const std::size_t null = bytes.find('\0'); null != std::string_view::npos)
    return at(null, "with a NUL character", "");
  if (const std::size_t end = bytes.find("\r\n"); end != std::string_view::npos)
    return at(end, "with Windows line ends", "dos2unix converts it.");
  return std::nullopt;
}

// What follows the mark of a directive; empty for any other line.
std::optional<std::string_view> after_mark(std::string_view line, std::string_view mark) {
  return line.starts_with(mark) ? std::optional(line.substr(mark.size())) : std::nullopt;
}

Result<void> add_words(std::string_view text, int line, std::vector<OptionWord>& words) {
  auto texts = split_words(text, Comments::anywhere);
  if (!texts) return fail(Error{.cause = texts.error().cause, .line = line});
  for (std::string& word : *texts) words.push_back({std::move(word), line});
  return {};
}

Result<void> add_directive(std::string_view text, int line, JobScript& script) {
  const std::vector<std::string_view> words = split(text, " \t");
  if (!words.empty() && (iequals(words[0], "hetjob") || iequals(words[0], "packjob"))) {
    script.components.emplace_back();
    text = trim(text).substr(words[0].size());
  }
  return add_words(text, line, script.components.back());
}

Result<void> add_line(std::string_view line, std::size_t other_lines, JobScript& script) {
  script.lines.emplace_back(line);
  const auto number = static_cast<int>(script.lines.size());
  const std::string_view content = trim(line);
  if (const auto rest = after_mark(line, "#PBS"); rest && other_lines <= foreign_reach)
    return add_words(*rest, number, script.pbs_words);
  if (const auto rest = after_mark(line, "#BSUB"); rest && other_lines <= foreign_reach)
    return add_words(*rest, number, script.bsub_words);
  for (const std::string_view mark : {directive, std::string_view("#SLURM")}) {
    if (const auto rest = after_mark(line, mark); rest && script.commands.empty())
      return add_directive(*rest, number, script);
  }
  if (content.starts_with(directive)) script.late_directives.push_back(number);
  if (!content.empty() && !content.starts_with('#')) script.commands.push_back(number);
  return {};
}

}  // namespace

Location JobScript::locate(int line) const {
  const auto index = static_cast<std::size_t>(line - 1);
  std::string text = index < lines.size() ? lines[index] : "";
  const int width = std::max(1, static_cast<int>(text.size()));
  return {.file = path, .line = line, .width = width, .text = std::move(text)};
}

bool looks_like_script(std::string_view text) {
  LineReader reader(text);
  bool is_first = true;
  while (const auto line = reader.next()) {
    if (line->starts_with(directive) || line->starts_with("#PBS -") || line->starts_with("#BSUB -"))
      return true;
    if (is_first && trim(*line).starts_with("#!")) return true;
    is_first = is_first && trim(*line).empty();
    if (!trim(*line).empty() && !trim(*line).starts_with('#')) break;
  }
  return false;
}

Result<JobScript> read_script(const std::string& path, std::string_view bytes) {
  if (trim(bytes).empty()) return fail(Error{.cause = "the script is empty", .file = path});
  if (std::optional<Error> refusal = refusal_of(bytes)) {
    refusal->file = path;
    return fail(*refusal);
  }
  JobScript script{.path = path};
  std::size_t other_lines = 0;
  if (bytes.ends_with('\n')) bytes.remove_suffix(1);
  for (const std::string_view line : split_fields(bytes, '\n')) {
    if (auto added = add_line(line, other_lines, script); !added) {
      added.error().file = path;
      return fail(added.error());
    }
    if (!line.starts_with('#')) ++other_lines;
  }
  return script;
}

}  // namespace confc
