#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"

namespace confc::lint {
namespace {

// Each GPU in turn takes the lowest of its cores that are still free.
bool has_cores_to_restrict(const GresResource& gpus, std::uint64_t each) {
  std::set<std::uint32_t> taken;
  return std::ranges::all_of(gpus.devices, [&](const GresDevice& gpu) {
    std::uint64_t count = 0;
    for (const std::uint32_t core : gpu.cores) {
      if (count < each && taken.insert(core).second) ++count;
    }
    return gpu.cores.empty() || count == each;
  });
}

std::optional<Finding> restricted_cores_fault(const Context& context, const NodeGres& kind, Span span,
                                              std::uint64_t each) {
  const GresResource* gpus = kind.find("gpu");
  if (gpus == nullptr) {
    return gres_finding(span, invalidates_node, "RestrictedCoresPerGPU is set, but there is no GPU",
                        "Set it only for nodes with GPUs.");
  }
  if (!context.config.gres.root || !kind.auto_detect.empty() || !gres_lines_are_known(context, kind, "gpu"))
    return std::nullopt;
  const std::vector<const GresLine*> lines = lines_named(context, kind, "gpu");
  if (!lines.empty() && std::ranges::none_of(lines, &GresLine::cores_setting)) {
    const bool is_tracked =
        !gpus->matches.front().type.empty() || kind.find("shard") != nullptr || kind.find("mps") != nullptr;
    return gres_finding(span, is_tracked ? Stops{} : invalidates_node,
                        "RestrictedCoresPerGPU is set, but the GPUs have no Cores",
                        "Give each GPU its Cores in gres.conf, or use AutoDetect.");
  }
  if (has_cores_to_restrict(*gpus, each)) return std::nullopt;
  return gres_finding(span, invalidates_node,
                      fmt::format("there are too few cores to keep {} for each GPU", each),
                      "Lower RestrictedCoresPerGPU.");
}

void check_restricted_cores(const Context& context, Report& report) {
  if (context.config.slurm.incomplete) return;
  NodeFindings findings;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    const NodeGroup& group = context.cluster.groups[kind.group];
    const std::uint64_t each = group.settings.number("RestrictedCoresPerGPU").value_or(0);
    if (each == 0 || group.record->damaged) continue;
    if (auto fault = restricted_cores_fault(context, kind,
                                            group.settings.find("RestrictedCoresPerGPU")->span(), each)) {
      findings.add(kind.nodes, std::move(*fault));
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule restricted_cores_rule{
    .name = "restricted-cores",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "RestrictedCoresPerGPU asks for cores that a node's GPUs do not have.",
    .explanation =
        "Each GPU keeps that many cores of its own Cores from jobs without GPUs. A node registers as invalid "
        "when it has no GPU, when gres.conf gives neither Cores nor Type, or when there are too few cores to "
        "go round.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g1 Sockets=2 CoresPerSocket=4 RealMemory=64000 Gres=gpu:2 RestrictedCoresPerGPU=3\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1] Cores=0-3\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g1 Sockets=2 CoresPerSocket=4 RealMemory=64000 Gres=gpu:2 RestrictedCoresPerGPU=2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1] Cores=0-3\n",
    .check = check_restricted_cores,
};

}  // namespace confc::lint
