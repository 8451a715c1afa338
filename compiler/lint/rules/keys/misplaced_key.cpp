#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/lint/support/slips.h"
#include "compiler/lint/support/unknown_keys.h"
#include "compiler/model/edits.h"
#include "compiler/schema/describe.h"

namespace confc::lint {
namespace {

std::string remedy_for_place(const FaultyKey& faulty, Release release) {
  const Scope here = faulty.unknown->scope;
  const Scope home = faulty.key->scope;
  if (file_scope(here) != file_scope(home)) {
    const std::string_view meant = meant_key(*faulty.unknown, release);
    if (meant.empty()) return "Move it there.";
    return fmt::format("In {} the key is `{}`.", file_name(here), meant);
  }
  if (here == file_scope(here))
    return "Move it there, or end the line above with `\\` if this one continues it.";
  return home == file_scope(home) ? "Begin a new line with it." : "Move it there.";
}

void check_misplaced_key(const Context& context, Report& report) {
  for (const FaultyKey& faulty : faulty_keys(context.config, KeyFault::misplaced)) {
    const auto& [pair, scope] = *faulty.unknown;
    const Key& key = *faulty.key;
    const bool needs_own_line = key.scope == file_scope(scope);
    const syntax::Line& line = *line_at(context.config, pair.key_span);
    if (needs_own_line &&
        report_needless_backslash(context.config, line, pair.key_span, readers_of(scope), report))
      continue;
    Finding& finding =
        refuse(context, report, scope, pair.key_span,
               fmt::format("`{}` belongs {}", key.name,
                           needs_own_line ? "on a line of its own" : describe_place(key.scope)),
               remedy_for_place(faulty, context.release));
    if (key.opens && key.scope == Scope::slurm && needs_own_line) {
      const Span before{pair.key_span.file, pair.key_span.begin - 1, pair.key_span.begin};
      finding.with_fix({"begin a new line",
                        {{before, std::string(newline_of(context.config, line))}},
                        context.config.text(before) == " " && key.name != line.pairs.back().key});
    }
  }
}

}  // namespace

extern const Rule misplaced_key_rule{
    .name = "misplaced-key",
    .stage = Stage::keys,
    .summary = "A key stands in the wrong file, or on the wrong kind of line.",
    .explanation =
        "Each of Slurm's files has its own keys, and so has each kind of line, such as NodeName or "
        "PartitionName. Slurm refuses a key anywhere else. A line that goes on below must end with a "
        "backslash.",
    .bad =
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "StorageType=accounting_storage/mysql\n"
        "SlurmctldPidFile=/run/acct.pid\n",
    .good =
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "StorageType=accounting_storage/mysql\n"
        "PidFile=/run/acct.pid\n",
    .check = check_misplaced_key,
};

}  // namespace confc::lint
