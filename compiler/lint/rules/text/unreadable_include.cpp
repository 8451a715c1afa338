#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void report_unread_include(const Include& include, Scope scope, Report& report) {
  const std::string& path = include.path;
  Finding& finding = report.error(include.span, readers_of(scope),
                                  fmt::format("cannot include `{}`: {}", path, include.problem),
                                  "Correct the path, or put the file beside slurm.conf or in a folder that "
                                  "`include_paths` in .confc.yaml lists.");
  if (include.outcome != Include::Outcome::unreadable) {
    finding.remedy = "Include each file once, from one place.";
  } else if (path.find('*') != std::string::npos) {
    finding.remedy = "Slurm does not expand `*`. Write one Include line for each file.";
  } else if (path.size() > 2 && path.starts_with('"') && path.ends_with('"')) {
    finding.remedy = "Slurm takes the quotes as part of the name. Remove them.";
    const Span at = include.span;
    finding.with_fix({"remove the quotes",
                      {{{at.file, at.begin, at.begin + 1}, ""}, {{at.file, at.end - 1, at.end}, ""}},
                      at.end - at.begin == path.size()});
  }
}

void check_unreadable_include(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    for (const Include& include : section->includes) {
      if (!include.file) report_unread_include(include, section->scope, report);
    }
  }
}

}  // namespace

extern const Rule unreadable_include_rule{
    .name = "unreadable-include",
    .stage = Stage::text,
    .summary = "An included file is missing, is no text file, or includes itself.",
    .explanation =
        "Slurm waits a minute for a missing file and then gives up. A relative path starts from the folder "
        "of slurm.conf, and until 22.05 from that of the including file. confc follows includes 32 deep.",
    .bad = "Include limits.conf\n",
    .good = "Include limits.conf\n--- limits.conf\nMaxJobCount=20000\n",
    .check = check_unreadable_include,
};

}  // namespace confc::lint
