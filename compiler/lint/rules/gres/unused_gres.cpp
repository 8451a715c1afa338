#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"

namespace confc::lint {
namespace {

void check_surplus(const Context& context, const NodeGres& kind, const std::string& name,
                   NodeFindings& findings) {
  const std::vector<const GresLine*> lines = lines_named(context, kind, name);
  const GresResource* resource = kind.find(name);
  if (lines.empty() || !gres_lines_are_known(context, kind, name)) return;
  const NodeGroup& group = context.cluster.groups[kind.group];
  const GresLine& last = *lines.back();
  // A line for all nodes is meant for those that have the resource.
  if (last.record->head.name != "NodeName" && std::ranges::count(kind.declared, name, &GresItem::name) == 0)
    return;
  const bool items_are_sound = std::ranges::all_of(kind.declared, [&](const GresItem& item) {
    return std::ranges::count(context.cluster.gres().types, item.name) > 0 &&
           item.type.find(':') == std::string::npos;
  });
  if (group.record->damaged || !items_are_sound || !parse_gres(group.settings.text("Gres"))) return;

  std::uint64_t described = 0;
  for (const GresLine* line : lines) described += line->count;
  const std::uint64_t declared = resource != nullptr ? resource->count : 0;
  if (described > declared) {
    findings.add(
        kind.nodes,
        gres_finding(last.record->head.span(), {},
                     fmt::format("gres.conf gives {} {} and slurm.conf declares {}, so the rest is unused",
                                 described, name, declared),
                     "Make Gres= on the NodeName line agree."));
  } else if (resource != nullptr && described == declared && !last.type.empty() &&
             resource->matches.front().type.empty() && !is_shared_gres(name)) {
    findings.add(
        kind.nodes,
        gres_finding(last.find("Type")->span(), {},
                     fmt::format("the type `{}` is dropped, because Gres= names none", last.type),
                     fmt::format("Write `Gres={}:{}:COUNT` to let jobs ask for it.", name, last.type)));
  }
}

void check_unused_gres(const Context& context, Report& report) {
  NodeFindings findings;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    for (const std::string& name : context.cluster.gres().types) check_surplus(context, kind, name, findings);
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule unused_gres_rule{
    .name = "unused-gres",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "gres.conf describes more than slurm.conf declares.",
    .explanation =
        "Gres= decides what a node offers. Devices beyond its count stay idle, and a Type that it does not "
        "name is dropped, so jobs cannot ask for it.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-3]\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:4\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-3]\n",
    .check = check_unused_gres,
};

}  // namespace confc::lint
