#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_power_action(const Context& context, Report& report) {
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::power_action || record.damaged) continue;
    const Setting* location = record.settings.find("Location");
    const Setting* program = record.settings.find("Program");
    if (location == nullptr) {
      report.error(record.head.span(), stops_both, "the power action has no `Location`",
                   "Add `Location=slurmctld` or `Location=slurmd`.");
    } else if (program == nullptr || program->value.empty()) {
      report.error(record.head.span(), stops_both, "the power action has no `Program`",
                   "Add `Program=PATH`.");
    } else if (!program->value.starts_with('/')) {
      report.error(program->value_span, iequals(location->value, "slurmd") ? stops_slurmd : stops_slurmctld,
                   "the power action's `Program` is not an absolute path", "Begin it with `/`.");
    }
  }
}

}  // namespace

extern const Rule power_action_rule{
    .name = "power-action",
    .summary = "A PowerAction line is incomplete.",
    .explanation =
        "It needs a Location, which is the daemon that runs it, and a Program with an absolute path.",
    .bad = "PowerAction=cycle Program=/usr/local/sbin/cycle\n",
    .good = "PowerAction=cycle Program=/usr/local/sbin/cycle Location=slurmctld\n",
    .check = check_power_action,
};

}  // namespace confc::lint
