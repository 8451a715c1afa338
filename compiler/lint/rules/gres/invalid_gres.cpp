#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// In `gpu:8:2` the 8 is probably a misplaced count, while in `gpu:3090:2` the number names a model.
bool looks_like_gres_count(std::string_view field) { return parse_decimal(field).value_or(100) <= 64; }

void check_gres_item(const Context& context, const Setting& setting, std::string_view text, Report& report) {
  const auto parsed = parse_gres(text);
  if (!parsed) {
    report.warning(setting.value_span, fmt::format("{}, so Slurm drops the item", parsed.error().cause),
                   "End it with a count such as 2 or 4G, also after a type that begins with a digit.");
    return;
  }
  const GresItem& item = parsed->front();
  const std::vector<std::string_view> types = split(item.type, ":");
  if (!types.empty() && looks_like_gres_count(types.front()) &&
      std::ranges::count(context.cluster.gres().lines, item.type, &GresLine::type) == 0) {
    const std::string meant = types.size() > 1 ? fmt::format("{}:{}:{}", item.name, types[1], types[0])
                                               : fmt::format("{}:{}", item.name, types[0]);
    report.warning(
        setting.value_span,
        fmt::format("`{}` means {} {} whose type is `{}`", text, item.count, item.name, types.front()),
        fmt::format("The count comes last. Did you mean `{}`?", meant));
  } else if (item.name == "gpu" && types.empty() && item.count > 256) {
    report.warning(setting.value_span, fmt::format("`{}` means {} GPUs", text, item.count),
                   fmt::format("If that is the model, add a count: `{}:1`.", text));
  }
}

void check_invalid_gres(const Context& context, Report& report) {
  std::set<std::string_view> checked;
  for (const Setting* setting : settings_in_use(context.cluster.groups, "Gres")) {
    for (const std::string_view item : split(setting->value)) {
      if (checked.insert(item).second) check_gres_item(context, *setting, item, report);
    }
  }
}

}  // namespace

extern const Rule invalid_gres_rule{
    .name = "invalid-gres",
    .severity = Severity::warning,
    .stage = Stage::values,
    .summary = "A node's Gres does not say what it seems to.",
    .explanation =
        "Each item is `name[:type][:no_consume][:count]`. Slurm drops an item whose count it cannot read, "
        "reads a last field that begins with a digit as the count, and takes every other field for a type.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:8:1\n"
        "--- gres.conf\n"
        "AutoDetect=rsmi\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:8\n"
        "--- gres.conf\n"
        "AutoDetect=rsmi\n",
    .check = check_invalid_gres,
};

}  // namespace confc::lint
