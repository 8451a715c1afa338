#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_unusable_feature(const Context& context, Report& report) {
  for (const Setting* setting : settings_in_use(context.cluster.groups, "Features")) {
    if (setting->value.empty()) {
      report.warning(setting->span(), "the list of features is empty, which Slurm logs as an error",
                     "Leave the key out, and move the node above any DEFAULT line that sets features.");
    }
    for (const std::string_view feature : split(setting->value)) {
      if (feature.find_first_of(" &|*[]()") == std::string_view::npos) continue;
      report.warning(setting->value_span, fmt::format("no job can ask for the feature `{}`", feature),
                     "Part features with commas, and name them with letters, digits, `_`, `-` and `.`.");
      break;
    }
  }
}

}  // namespace

extern const Rule unusable_feature_rule{
    .name = "unusable-feature",
    .severity = Severity::warning,
    .stage = Stage::values,
    .summary = "A node has a feature that jobs cannot ask for.",
    .explanation =
        "Features are parted by commas. `--constraint` reads spaces and the characters `&|*[]()` as its own "
        "syntax, so a feature that holds one can never be matched. Slurm also logs an error for an empty "
        "list.",
    .bad = "NodeName=n1 RealMemory=16000 Features=\"ib avx\"\n",
    .good = "NodeName=n1 RealMemory=16000 Features=ib,avx\n",
    .check = check_unusable_feature,
};

}  // namespace confc::lint
