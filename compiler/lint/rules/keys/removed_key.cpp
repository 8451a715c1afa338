#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/retired.h"
#include "compiler/lint/support/settings.h"
#include "compiler/lint/support/unknown_keys.h"

namespace confc::lint {
namespace {

void report_removed(const Context& context, Report& report, const Key& key, std::string_view value,
                    Span pair) {
  const ReleaseSet accepting{key.parsed.bits & ~key.refused.bits};
  // A key that even 20.11 refuses was removed in 20.11 or the release before it.
  std::string message =
      accepting.empty() && !key.parsed.empty()
          ? fmt::format("`{}` was removed in {} or before", key.name, to_string(oldest_release))
          : fmt::format("`{}` {}", key.name, describe_absence(accepting, context.release));
  Finding& finding = refuse(context, report, key.scope, pair, std::move(message), "");
  mend_retired(context.config, key, value, pair, finding.accepted_by(accepting));
}

void check_removed_key(const Context& context, Report& report) {
  for (const auto& [unknown, key] : faulty_keys(context.config, KeyFault::removed)) {
    const syntax::Pair& pair = unknown->pair;
    report_removed(context, report, *key, pair.value,
                   {pair.key_span.file, pair.key_span.begin, pair.value_span.end});
  }
  for_each_used_setting(context, [&](const Setting& setting) {
    if (!setting.key->refused.contains(context.release) || is_tolerated(setting, context.release)) return;
    report_removed(context, report, *setting.key, setting.value, setting.span());
  });
}

}  // namespace

extern const Rule removed_key_rule{
    .name = "removed-key",
    .stage = Stage::keys,
    .summary = "A key has been removed from Slurm.",
    .explanation =
        "The daemons do not start while the key is there, whatever its value. `--fix` deletes a key that "
        "had no effect, and rewrites one that has an exact successor.",
    .bad = "AccountingStoreJobComment=YES\n",
    .good = "AccountingStoreFlags=job_comment\n",
    .check = check_removed_key,
};

}  // namespace confc::lint
