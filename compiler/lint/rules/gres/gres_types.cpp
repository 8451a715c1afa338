#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Slurm adds up the name in words of four bytes.
std::uint32_t gres_name_hash(std::string_view name) {
  std::uint32_t hash = 0;
  for (std::size_t i = 0; i < name.size(); ++i)
    hash += std::uint32_t{static_cast<unsigned char>(name[i])} << (i % 4 * 8);
  return hash;
}

void check_gres_types(const Context& context, Report& report) {
  const Setting* setting = context.config.slurm.settings.find("GresTypes");
  if (setting == nullptr) return;
  const Span span = setting->value_span;
  const std::vector<std::string>& types = context.cluster.gres().types;
  const auto shared = std::ranges::find_if(types, [&](const std::string& name) {
    return name == "mps" || (name == "shard" && context.release >= Release::v22_05);
  });
  if (shared != types.end() && std::ranges::count(types, "gpu") == 0) {
    report
        .error(span, stops_both, fmt::format("`{}` is a share of a GPU, but GresTypes lacks `gpu`", *shared),
               "Add `gpu`.")
        .with_fix({"Add `gpu`", {replace_value(*setting, "gpu," + setting->value)}, true});
  } else if (shared != types.end() && !context.config.slurm.incomplete &&
             context.cluster.plugins.select != SelectPlugin::cons_tres) {
    report.error(span, stops_slurmctld, fmt::format("`{}` works only with select/cons_tres", *shared),
                 "Set `SelectType=select/cons_tres`.");
  }

  std::map<std::uint32_t, std::string_view> by_hash;
  for (const std::string_view name : split(setting->value)) {
    const auto [first, is_new] = by_hash.emplace(gres_name_hash(name), name);
    if (is_new) continue;
    if (first->second == name) {
      report.warning(span, fmt::format("GresTypes lists `{}` twice", name), "List it once.")
          .with_fix({"List each name once", {replace_value(*setting, join(types))}, true});
    } else {
      report.error(span, stops_both, fmt::format("Slurm cannot tell `{}` from `{}`", name, first->second),
                   "Rename one of them.");
    }
    return;
  }
}

}  // namespace

extern const Rule gres_types_rule{
    .name = "gres-types",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "GresTypes lists a resource that cannot work here.",
    .explanation =
        "MPS and shards are shares of a GPU, so they need `gpu` in GresTypes and select/cons_tres. Slurm "
        "also tells resources apart by a short hash of their names, and stops when two collide.",
    .bad =
        "SelectType=select/cons_tres\n"
        "GresTypes=mps\n",
    .good =
        "SelectType=select/cons_tres\n"
        "GresTypes=gpu,mps\n",
    .check = check_gres_types,
};

}  // namespace confc::lint
