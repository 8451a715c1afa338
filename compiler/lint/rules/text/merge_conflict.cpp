#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

// ", included from slurm.conf:10"
std::string included_from(const Config& config, FileId file) {
  for (const Section* section : config.sections()) {
    for (const Include& include : section->includes) {
      if (include.file != file) continue;
      const Location at = config.locate(include.span);
      return fmt::format(", included from {}:{}", at.file, at.line);
    }
  }
  return {};
}

void check_merge_conflict(const Context& context, Report& report) {
  const Config& config = context.config;
  for (const ConfigFile& file : config.files) {
    const syntax::Line* first = nullptr;
    for (const syntax::Line& line : file.document.lines) {
      const std::string_view text = config.text(line.span);
      if (first == nullptr && text.starts_with("<<<<<<<")) first = &line;
      if (first == nullptr || !text.starts_with(">>>>>>>")) continue;
      report
          .error({line.span.file, first->span.begin, line.span.end}, readers_of(file.scope),
                 fmt::format("unresolved merge conflict on lines {} to {}{}",
                             file.source.line_of(first->span.begin), file.source.line_of(line.span.begin),
                             included_from(config, line.span.file)),
                 "Keep one side, and delete the three marker lines.")
          .explains = Explains::its_lines;
      first = nullptr;
    }
  }
}

}  // namespace

extern const Rule merge_conflict_rule{
    .name = "merge-conflict",
    .stage = Stage::text,
    .summary = "A file holds the markers of an unresolved merge.",
    .explanation =
        "The markers are syntax errors for the daemons and for every Slurm command. Nothing else is "
        "reported between them, as the two sides were never meant to stand together.",
    .bad = "<<<<<<< ours\nKillWait=30\n=======\nKillWait=60\n>>>>>>> theirs\n",
    .good = "KillWait=60\n",
    .check = check_merge_conflict,
};

}  // namespace confc::lint
