#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/slips.h"
#include "compiler/model/edits.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Safe only when each pair is a setting of its own, and only blanks part them.
Fix break_line(const Config& config, Scope scope, const syntax::Line& line) {
  Fix fix{.description = "put each setting on its own line", .safe = line.strays.empty()};
  const std::string newline(newline_of(config, line));
  for (std::size_t i = 1; i < line.pairs.size(); ++i) {
    const Span gap{line.span.file, line.pairs[i - 1].value_span.end, line.pairs[i].key_span.begin};
    const Key* key = find_key(scope, line.pairs[i].key);
    fix.safe = fix.safe && key != nullptr && trim(config.text(gap)).empty();
    fix.edits.push_back({gap, newline});
    if (key != nullptr && key->opens) break;
  }
  return fix;
}

void check_one_setting_a_line(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    const syntax::Line* reported = nullptr;
    for (const Span pair : section->crowded) {
      const syntax::Line* line = line_at(context.config, pair);
      if (line == reported || !line->strays.empty()) continue;
      reported = line;
      if (report_needless_backslash(context.config, *line, pair, readers_of(section->scope), report))
        continue;
      const Fix fix = break_line(context.config, section->scope, *line);
      report
          .error(pair, readers_of(section->scope),
                 fmt::format("nothing may follow the value of `{}` on its line", line->pairs.front().key),
                 fix.safe
                     ? "Put each setting on a line of its own."
                     : "Part the items of one value with commas, and put each setting on a line of its own.")
          .with_fix(fix);
    }
  }
}

}  // namespace

extern const Rule one_setting_a_line_rule{
    .name = "one-setting-a-line",
    .stage = Stage::text,
    .summary = "Two top-level settings share a line.",
    .explanation =
        "Only lines that begin with `NodeName`, `PartitionName` or the like take several settings. "
        "After any other key, Slurm refuses the rest of the line.",
    .bad = "KillWait=30 MinJobAge=300\n",
    .good = "KillWait=30\nMinJobAge=300\n",
    .check = check_one_setting_a_line,
};

}  // namespace confc::lint
