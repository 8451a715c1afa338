#include <algorithm>

#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// When the file ends right after an Include's path, Slurm reads on into what longer, earlier lines left in
// its buffer. It refuses the line if a blank and then a word stand there.
bool earlier_text_shows_through(const Config& config, const ConfigFile& file) {
  std::string buffer;
  for (const syntax::Line& line : file.document.lines) {
    const std::string_view text = config.text(line.span);
    buffer.replace(0, text.size() + 1, std::string(text) + '\0');
    if (!line.comments.empty()) buffer[line.comments.front().begin - line.span.begin] = '\0';
  }
  const Span last = file.document.lines.back().span;
  const auto blank = std::find_if(buffer.begin() + (last.end - last.begin), buffer.end(), is_space);
  return !std::all_of(blank, std::find(blank, buffer.end(), '\0'), is_space);
}

void check_include_without_newline(const Context& context, Report& report) {
  for (const ConfigFile& file : context.config.files) {
    if (file.document.lines.empty()) continue;
    const syntax::Line& last = file.document.lines.back();
    const Span path = last.include_span;
    if (last.include.empty() || path.end != last.span.end ||
        !earlier_text_shows_through(context.config, file))
      continue;
    report
        .warning(path, "the file ends in an Include with no newline, which can make Slurm refuse it",
                 "End the line with a newline; `--fix` does.")
        .with_fix({"add a newline", {{{path.file, path.end, path.end}, "\n"}}, true});
  }
}

}  // namespace

extern const Rule include_without_newline_rule{
    .name = "include-without-newline",
    .severity = Severity::warning,
    .stage = Stage::text,
    .summary = "The last line is an Include that no newline ends.",
    .explanation =
        "Slurm then reads on into what earlier, longer lines left in memory, and reports a parse error "
        "that quotes one of them. Any other last line may lack its newline.",
    .bad =
        "--- limits.conf\nMaxJobCount=20000\n--- slurm.conf\nNodeName=gpu[1-4] Sockets=2 CoresPerSocket=4 "
        "RealMemory=16000\nInclude limits.conf",
    .good = "Include limits.conf\n--- limits.conf\nMaxJobCount=20000\n",
    .check = check_include_without_newline,
};

}  // namespace confc::lint
