#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_ignored_operator(const Context& context, Report& report) {
  for_each_setting(context.config, [&](const Setting& setting) {
    if (setting.op == '=') return;
    report.warning(setting.key_span,
                   fmt::format("Slurm reads `{0}{1}=` as `{0}=`", setting.key->name, setting.op),
                   "Write the whole value after `=`.");
  });
}

}  // namespace

extern const Rule ignored_operator_rule{
    .name = "ignored-operator",
    .severity = Severity::warning,
    .stage = Stage::keys,
    .summary = "A setting uses `+=` or another operator, which Slurm reads as `=`.",
    .explanation =
        "Slurm's parser takes `+=`, `-=`, `*=` and `/=`, but in its configuration files each of them only "
        "assigns. The earlier value, or the default, is lost.",
    .bad = "DebugFlags+=Backfill\n",
    .good = "DebugFlags=Backfill\n",
    .check = check_ignored_operator,
};

}  // namespace confc::lint
