#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::array<std::string_view, 6> cpu_bindings{"none", "socket", "ldom", "core", "thread", "off"};

bool is_cpu_bind(std::string_view value, Release release) {
  int bindings = 0;
  for (const std::string_view item : split(value, ",;")) {
    std::string word = to_lower(item);
    if (word == "v" || word == "verbose") continue;
    if (word.ends_with('s') && word != "nones" && word != "offs") word.pop_back();
    const bool known = std::ranges::count(cpu_bindings, word) > 0 || iequals(item, "no") ||
                       (word == "board" && release < Release::v22_05);
    if (!known || ++bindings > 1) return false;
  }
  return true;
}

void check_invalid_cpu_bind(const Context& context, Report& report) {
  for (const auto& settings : {settings_in_use(context.cluster.groups, "CpuBind"),
                               settings_in_use(context.cluster.partitions, "CpuBind")}) {
    for (const Setting* setting : settings) {
      if (is_cpu_bind(setting->value, context.release)) continue;
      Finding& finding =
          report.warning(setting->value_span, fmt::format("Slurm ignores `CpuBind={}`", setting->value),
                         suggest_word(setting->value, cpu_bindings));
      if (is_cpu_bind(setting->value, oldest_release))
        finding.accepted_by(ReleaseSet::before(Release::v22_05));
    }
  }
}

}  // namespace

extern const Rule invalid_cpu_bind_rule{
    .name = "invalid-cpu-bind",
    .severity = Severity::warning,
    .stage = Stage::values,
    .summary = "CpuBind on a node or partition is not a way to bind tasks.",
    .explanation =
        "CpuBind takes one of none, socket, ldom, core, thread or off, and may add verbose. Slurm logs an "
        "error and ignores anything else.",
    .bad = "NodeName=n1 RealMemory=16000 CpuBind=cpu\n",
    .good = "NodeName=n1 RealMemory=16000 CpuBind=core\n",
    .check = check_invalid_cpu_bind,
};

}  // namespace confc::lint
