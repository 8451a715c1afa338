#include <string_view>

#include <fmt/core.h>

#include "compiler/lint/retired.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/settings.h"

namespace confc::lint {
namespace {

void report_obsolete(const Context& context, Report& report, const Setting& setting,
                     std::string_view problem) {
  const Key& key = *setting.key;
  Finding& finding = report.warning(setting.span(), fmt::format("`{}` {}", key.name, problem), "");
  mend_retired(context.config, key, setting.value, setting.span(),
               finding.accepted_by(working_releases(key)));
  // A deprecated key still works, so deleting it changes what Slurm does.
  if (key.deprecated.contains(context.release) && key.replacement.empty()) finding.fix->safe = false;
}

void check_obsolete_key(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    for (const Setting& setting : section->settings.all) {
      const Key& key = *setting.key;
      if (key.ignored.contains(context.release) || is_tolerated(setting, context.release)) {
        report_obsolete(context, report, setting, "is obsolete, and Slurm ignores it");
      } else if (key.deprecated.contains(context.release)) {
        report_obsolete(context, report, setting, "is deprecated");
      }
    }
  }
}

}  // namespace

extern const Rule obsolete_key_rule{
    .name = "obsolete-key",
    .severity = Severity::warning,
    .stage = Stage::keys,
    .summary = "Slurm ignores a key, or asks for its successor.",
    .explanation =
        "The daemons start, but the line does nothing or draws a complaint at each start, and a later "
        "release may refuse it. `--fix` deletes or rewrites it where that changes nothing.",
    .bad = "FastSchedule=1\n",
    .good = "KillWait=30\n",
    .check = check_obsolete_key,
};

}  // namespace confc::lint
