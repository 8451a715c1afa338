#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/retired.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/edits.h"

namespace confc::lint {
namespace {

void report_obsolete(const Context& context, Report& report, const Setting& setting, bool is_overridden) {
  const Key& key = *setting.key;
  const bool still_works = key.deprecated.contains(context.release);
  if (!still_works && !key.ignored.contains(context.release) && !is_tolerated(setting, context.release))
    return;
  const std::string message =
      fmt::format("`{}` is {}", key.name, still_works ? "deprecated" : "obsolete, and Slurm ignores it");
  Finding& finding = report.warning(setting.span(), message, "Delete it.").accepted_by(working_releases(key));
  if (is_overridden) {
    finding.with_fix({"delete it", {remove_pair(context.config, setting.span())}, true});
  } else if (!still_works || !key.replacement.empty()) {
    mend_retired(context.config, key, setting.value, setting.span(), finding);
  }
}

void check_obsolete_key(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    std::set<const Key*> seen;
    const std::vector<Setting>& settings = section->settings.all;
    for (std::size_t i = settings.size(); i-- > 0;) {
      report_obsolete(context, report, settings[i], !seen.insert(settings[i].key).second);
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
