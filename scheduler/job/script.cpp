#include "scheduler/job/script.h"

#include <algorithm>
#include <utility>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "scheduler/job/lines.h"

namespace confc {
namespace {

constexpr std::string_view directive = "#SBATCH";

// Placement needs only the options, so these faults of the file are warnings here.
std::vector<std::string> script_file_warnings(std::string_view bytes) {
  std::vector<std::string> warnings;
  if (!bytes.starts_with("#!")) warnings.emplace_back("sbatch refuses a script that does not begin with #!");
  if (bytes.find("\r\n") != std::string_view::npos) {
    warnings.emplace_back("sbatch refuses a script with Windows line ends; dos2unix converts it");
  }
  return warnings;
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
  while (const auto line = reader.next()) {
    if (line->starts_with(directive) || (reader.number() == 1 && line->starts_with("#!"))) return true;
    if (!trim(*line).empty() && !trim(*line).starts_with('#')) break;
  }
  return false;
}

Result<JobScript> read_script(const std::string& path, std::string_view bytes) {
  const Result<std::string> text = decode_text(bytes, path);
  if (!text) return fail(text.error());
  if (trim(*text).empty()) return fail(Error{.cause = "the script is empty", .file = path});
  JobScript script{.path = path, .warnings = script_file_warnings(bytes)};
  LineReader reader(*text);
  while (const auto line = reader.next()) {
    script.lines.emplace_back(*line);
    const std::string_view content = trim(*line);
    if (!content.starts_with(directive)) {
      if (!content.empty() && !content.starts_with('#')) script.commands.push_back(reader.number());
    } else if (!script.commands.empty() || !line->starts_with(directive)) {
      script.late_directives.push_back(reader.number());
    } else if (auto words = split_words(content.substr(directive.size()), Comments::anywhere); !words) {
      return fail(Error{.cause = words.error().cause, .file = path, .line = reader.number()});
    } else {
      for (std::string& word : *words) {
        if (iequals(word, "hetjob") || iequals(word, "packjob")) {
          script.later_components.push_back({":", reader.number()});
        } else {
          auto& list = script.later_components.empty() ? script.words : script.later_components;
          list.push_back({std::move(word), reader.number()});
        }
      }
    }
  }
  if (!script.later_components.empty())
    script.warnings.emplace_back("only the first component of a heterogeneous job is placed");
  return script;
}

}  // namespace confc
