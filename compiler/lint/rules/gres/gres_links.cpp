#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Whether slurmctld tracks the devices one by one. Otherwise it only counts them, and never reads Links.
bool tracks_devices(const Context& context, const NodeGres& kind, const GresResource& resource) {
  if (context.release >= Release::v23_11 && resource.name == "gpu" &&
      (kind.find("shard") || kind.find("mps")))
    return true;
  return std::ranges::any_of(resource.matches, [&](const GresMatch& match) {
    return !match.type.empty() ||
           (match.line && context.cluster.gres().lines[*match.line].cores_setting() != nullptr);
  });
}

void check_gres_links(const Context& context, Report& report) {
  if (!gres_is_read(context)) return;
  for (const GresLine& line : context.cluster.gres().lines) {
    const Setting* links = line.find("Links");
    if (links == nullptr || !line.links.empty()) continue;
    report.warning(links->value_span, fmt::format("Slurm ignores `Links={}`", links->value),
                   "Give a number for each device of the node, with -1 for this one.");
  }

  NodeFindings findings;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    for (const GresResource& resource : kind.resources) {
      const bool is_short =
          std::ranges::any_of(resource.matches, [](const GresMatch& match) { return !match.line; });
      if (is_shared_gres(resource.name) || (is_short && kind.auto_detect.empty())) continue;
      for (const GresMatch& match : resource.matches) {
        const GresLine* line = match.line ? &context.cluster.gres().lines[*match.line] : nullptr;
        if (line == nullptr || line->links.empty() || line->links.size() == resource.count) continue;
        const bool is_invalid = line->links.size() > resource.count && context.release >= Release::v22_05 &&
                                !line->files.empty() && tracks_devices(context, kind, resource);
        findings.add(kind.nodes,
                     gres_finding(line->find("Links")->value_span, is_invalid ? invalidates_node : Stops{},
                                  fmt::format("Links has {} for {}", counted(line->links.size(), "number"),
                                              counted(resource.count, "device")),
                                  "Give one for each device that Gres= declares."));
        if (line->links.size() > resource.count) break;
      }
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule gres_links_rule{
    .name = "gres-links",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A device's Links do not match the devices of its node.",
    .explanation =
        "Links has one number for each device of the node: the count of connections to it, or -1 for the "
        "device itself. Slurm ignores a list without exactly one -1. With more numbers than devices, a node "
        "whose lines have Type or Cores registers as invalid.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia0 Links=1,1\n"
        "Name=gpu File=/dev/nvidia1 Links=1,1\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia0 Links=-1,1\n"
        "Name=gpu File=/dev/nvidia1 Links=1,-1\n",
    .check = check_gres_links,
};

}  // namespace confc::lint
