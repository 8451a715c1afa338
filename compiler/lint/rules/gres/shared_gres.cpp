#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"

namespace confc::lint {
namespace {

// Shares take the type of their GPU, whatever Gres= calls them.
std::optional<Finding> shared_type_fault(const Context& context, const NodeGres& kind,
                                         const GresResource& shares) {
  const std::vector<GresDevice>& devices = shares.devices;
  for (const GresMatch& match : shares.matches) {
    if (match.type.empty() || devices.empty() || devices.front().type.empty() ||
        std::ranges::count(devices, match.type, &GresDevice::type) > 0)
      continue;
    return gres_finding(declared_gres_span(context, kind),
                        devices.size() > 1 || context.release >= Release::v23_11 ? invalidates_node : Stops{},
                        fmt::format("`{}:{}` has a type that no GPU has", shares.name, match.type),
                        "Use the type of the GPU, or none.");
  }
  return std::nullopt;
}

std::optional<Finding> shared_gres_fault(const Context& context, const NodeGres& kind,
                                         const GresResource& shares) {
  Span span = declared_gres_span(context, kind);
  const Stops stops = gres_stops(context, kind);
  if (kind.find("gpu") == nullptr) {
    return gres_finding(span, stops, fmt::format("Gres= has `{}` but no GPU to share", shares.name),
                        "Declare the GPUs too, as in `gpu:2`.");
  }
  if (!gres_lines_are_known(context, kind, shares.name) || !gres_lines_are_known(context, kind, "gpu"))
    return std::nullopt;

  std::uint64_t described = 0;
  std::size_t without_file = 0;
  for (const GresMatch& match : shares.matches) {
    const GresLine* line = match.line ? &context.cluster.gres().lines[*match.line] : nullptr;
    if (line == nullptr || line->files.empty()) ++without_file;
    if (line == nullptr) continue;
    described += match.count;
    span = line->record->head.span();
  }
  if (described > 0 && described < shares.count) {
    return gres_finding(
        span, stops,
        fmt::format("slurm.conf declares {} {} and gres.conf gives {}", shares.count, shares.name, described),
        "Make the two agree. Count is the total for the line, not for each file.");
  }
  if (without_file > 1 && context.config.gres.root) {
    return gres_finding(
        span, stops,
        fmt::format("`{}` has several types, but no File says which GPU each belongs to", shares.name),
        "Give each type a line with Type, File and Count.");
  }

  // The files of detected GPUs are not known, and gres-count reports GPUs without a file.
  if (std::ranges::any_of(shares.devices, [](const GresDevice& device) { return device.file.empty(); }))
    return std::nullopt;
  std::uint64_t placed = 0;
  for (const GresDevice& device : shares.devices) placed += device.count;
  if (placed >= shares.count) return shared_type_fault(context, kind, shares);
  return gres_finding(
      span, invalidates_node,
      fmt::format("only {} of {} {} belong to a GPU", placed, shares.count, shares.name),
      "Name only files of the node's GPUs, each once, with a Count that divides evenly among them.");
}

void check_shared_gres(const Context& context, Report& report) {
  if (!is_listed_gres(context, "gpu")) return;
  NodeFindings findings;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    if (context.cluster.groups[kind.group].record->damaged) continue;
    for (const GresResource& resource : kind.resources) {
      if (resource.name != "mps" && (resource.name != "shard" || context.release < Release::v22_05)) continue;
      if (auto fault = shared_gres_fault(context, kind, resource))
        findings.add(kind.nodes, std::move(*fault));
    }
    if (kind.find("mps") != nullptr && kind.find("shard") != nullptr) {
      findings.add(kind.nodes,
                   gres_finding(declared_gres_span(context, kind), {},
                                "GPUs are shared by both MPS and shards", "Use one of the two on a node."));
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule shared_gres_rule{
    .name = "shared-gres",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "MPS or shards do not add up over a node's GPUs.",
    .explanation =
        "Shares need GPUs. gres.conf may leave them out, give one Count to spread over all GPUs, or give a "
        "Count for the File of each GPU. What it does give must reach the count in Gres=, and a Count over "
        "several files must divide evenly.",
    .bad =
        "SelectType=select/cons_tres\n"
        "GresTypes=gpu,shard\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2,shard:8\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n"
        "Name=shard Count=4\n",
    .good =
        "SelectType=select/cons_tres\n"
        "GresTypes=gpu,shard\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2,shard:8\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n"
        "Name=shard Count=8\n",
    .check = check_shared_gres,
};

}  // namespace confc::lint
