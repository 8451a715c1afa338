#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

std::string gres_types_remedy(const Context& context, std::string_view name) {
  if (const std::size_t equals = name.find('='); equals != std::string_view::npos) {
    return fmt::format("Did you mean `{}:{}`?", name.substr(0, equals), name.substr(equals + 1));
  }
  const std::vector<std::string_view> types(context.cluster.gres().types.begin(),
                                            context.cluster.gres().types.end());
  const std::string_view near = nearest(name, types);
  if (!near.empty()) return fmt::format("GresTypes has `{}`. Spell the two alike.", near);
  return fmt::format("Add `{}` to GresTypes.", name);
}

void check_unlisted_gres(const Context& context, Report& report) {
  if (!context.config.slurm.root || context.config.slurm.incomplete) return;
  std::set<std::string> reported;
  const auto warn = [&](Span span, const std::string& name) {
    if (!reported.insert(name).second) return;
    report.warning(span, fmt::format("`{}` is not in GresTypes, so Slurm ignores it", name),
                   gres_types_remedy(context, name));
  };
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    for (const GresItem& item : kind.declared) {
      if (std::ranges::count(context.cluster.gres().types, item.name) > 0) continue;
      warn(declared_gres_span(context, kind), item.name);
    }
  }
  for (const GresLine& line : context.cluster.gres().lines) {
    if (!line.name.empty() && !is_listed_gres(context, line.name))
      warn(line.find("Name")->value_span, line.name);
  }
}

}  // namespace

extern const Rule unlisted_gres_rule{
    .name = "unlisted-gres",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A generic resource is not in GresTypes.",
    .explanation =
        "Slurm drops every resource that GresTypes does not list, from Gres= and from gres.conf alike, and "
        "jobs that ask for it are refused. Letter case counts.",
    .bad =
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .check = check_unlisted_gres,
};

}  // namespace confc::lint
