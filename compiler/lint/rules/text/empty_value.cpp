#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/slips.h"

namespace confc::lint {
namespace {

void report_empty_value(const ConfigFile& file, const syntax::Line& line, const syntax::Pair& pair,
                        const Key& next, Report& report) {
  const Span empty{pair.key_span.file, pair.key_span.begin, pair.value_span.begin};
  const bool is_first = &pair == &line.pairs.front();
  const bool opens_line = is_first && scope_within(file.scope, line) != file.scope;
  Finding& finding = report.warning(
      {empty.file, empty.begin, pair.value_span.end},
      fmt::format("`{}=` is empty, so it takes the next word, `{}=...`, as its value", pair.key, next.name),
      opens_line ? "Give it a value." : fmt::format("Give it a value, or delete `{}=`.", pair.key));
  const bool loses_line = next.scope == file.scope;
  finding.explains =
      (loses_line || opens_line) && !file.is_extra() ? Explains::its_lines_and_meaning : Explains::its_lines;
  // A secret or a name that came out empty must be filled in, not dropped.
  const Key* key = find_key(is_first ? file.scope : scope_within(file.scope, line), pair.key);
  if (!opens_line && is_first == loses_line)
    finding.with_fix({fmt::format("delete {}=", pair.key), {{empty, ""}}, !is_first && !key->secret});
}

void check_empty_value(const Context& context, Report& report) {
  for (const ConfigFile& file : context.config.files) {
    for (const syntax::Line& line : file.document.lines) {
      for (const syntax::Pair& pair : line.pairs) {
        if (const Key* next = swallowed_key(context.config, file.scope, line, pair))
          report_empty_value(file, line, pair, *next, report);
      }
    }
  }
}

}  // namespace

extern const Rule empty_value_rule{
    .name = "empty-value",
    .stage = Stage::text,
    .summary = "A key without a value swallows the setting that follows it.",
    .explanation =
        "Slurm allows spaces after `=`, so it takes the next word as the value, and that setting is lost. It "
        "happens when a template's variable is empty. The finding is an error when Slurm then refuses the "
        "value.",
    .bad = "NodeName=n[1-4] CPUs=8 Features= RealMemory=16000\n",
    .good = "NodeName=n[1-4] CPUs=8 RealMemory=16000\n",
    .check = check_empty_value,
};

}  // namespace confc::lint
