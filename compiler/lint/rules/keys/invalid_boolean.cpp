#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/edits.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

std::string meant_boolean(std::string_view value) {
  const std::string word = to_lower(value);
  if (std::ranges::count(split("on,y,enable,enabled"), word) > 0) return "YES";
  if (std::ranges::count(split("off,n,disable,disabled"), word) > 0) return "NO";
  return {};
}

void check_invalid_boolean(const Context& context, Report& report) {
  for_each_setting(context.config, [&](const Setting& setting) {
    if (setting.key->type != ValueType::boolean || parse_boolean(setting.value)) return;
    const std::string meant = meant_boolean(setting.value);
    Finding& finding = refuse_malformed(
        context, report, setting, meant.empty() ? "Write `YES` or `NO`." : fmt::format("Write `{}`.", meant));
    if (!meant.empty()) finding.with_fix({"write " + meant, {replace_value(setting, meant)}, true});
  });
}

}  // namespace

extern const Rule invalid_boolean_rule{
    .name = "invalid-boolean",
    .stage = Stage::values,
    .summary = "A value is neither yes nor no.",
    .explanation =
        "Slurm takes YES, TRUE, UP and 1, and NO, FALSE, DOWN and 0, in any case. It does not take ON, OFF, "
        "Y or N.",
    .bad = "DisableRootJobs=on\n",
    .good = "DisableRootJobs=YES\n",
    .check = check_invalid_boolean,
};

}  // namespace confc::lint
