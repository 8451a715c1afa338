#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// What slurmd will report. The controller drops a name in the wrong letter case.
std::uint64_t reported_gres(const Context& context, const GresResource& resource, bool with_files) {
  std::uint64_t count = 0;
  for (const GresMatch& match : resource.matches) {
    const GresLine* line = match.line ? &context.cluster.gres().lines[*match.line] : nullptr;
    const bool dropped =
        line != nullptr ? line->name != resource.name || (with_files && line->files.empty()) : with_files;
    if (!dropped) count += match.count;
  }
  return count;
}

Finding shortfall(const Context& context, const NodeGres& kind, const GresResource& resource,
                  std::uint64_t reported) {
  Finding finding = gres_finding(declared_gres_span(context, kind), invalidates_node,
                                 fmt::format("slurm.conf declares {} {} and gres.conf gives {}",
                                             resource.count, resource.name, reported),
                                 "Make the two agree, or use AutoDetect.");
  const auto missing =
      std::ranges::find_if(resource.matches, [](const GresMatch& match) { return !match.line; });
  const std::vector<const GresLine*> lines = lines_named(context, kind, resource.name);
  if (lines.empty())
    finding.remedy = "Give these nodes a line in gres.conf with `Name=gpu` and File, or use AutoDetect.";
  for (const GresLine* line : lines) {
    if (line->name != resource.name) {
      finding.span = line->find("Name")->value_span;
      finding.remedy = fmt::format("Write `{}`: letter case counts.", resource.name);
      finding.with_fix({fmt::format("Write `{}`", resource.name),
                        {replace_value(*line->find("Name"), resource.name)},
                        true});
    } else if (line->files.empty()) {
      finding.span = line->record->head.span();
      finding.remedy =
          "A GPU counts only with its device: add `File=/dev/nvidia0` or the like, or use AutoDetect.";
    } else if (missing != resource.matches.end() && !missing->type.empty() &&
               !iequals(line->type, missing->type)) {
      finding.remedy = fmt::format("gres.conf lacks {} with `Type={}`.", missing->count, missing->type);
    }
  }
  return finding;
}

bool mixes_typed_and_untyped(const NodeGres& kind, std::string_view name) {
  bool typed = false;
  bool untyped = false;
  for (const GresItem& item : kind.declared) {
    if (item.name == name) (item.type.empty() ? untyped : typed) |= item.count > 0;
  }
  return typed && untyped;
}

void check_resource_count(const Context& context, const NodeGres& kind, const GresResource& resource,
                          NodeFindings& findings) {
  const Span declared = declared_gres_span(context, kind);
  const bool is_gpu = resource.name == "gpu";
  if (mixes_typed_and_untyped(kind, resource.name)) {
    findings.add(kind.nodes,
                 gres_finding(declared, gres_stops(context, kind),
                              fmt::format("some `{}` items have a type and others do not", resource.name),
                              "Give all of them a type, or none."));
    return;
  }
  if (!context.config.gres.root || (is_gpu && !kind.auto_detect.empty()) || is_shared_gres(resource.name) ||
      !gres_lines_are_known(context, kind, resource.name)) {
    return;
  }
  if (const std::uint64_t reported = reported_gres(context, resource, is_gpu); reported < resource.count) {
    findings.add(kind.nodes, shortfall(context, kind, resource, reported));
  } else if (const std::uint64_t files = reported_gres(context, resource, true);
             files > 0 && files < resource.count) {
    findings.add(kind.nodes,
                 gres_finding(declared, {},
                              fmt::format("slurm.conf declares {} {} and gres.conf has files for {}",
                                          resource.count, resource.name, files),
                              "Make the two agree."));
  }
}

void check_gres_count(const Context& context, Report& report) {
  NodeFindings findings;
  bool noted = false;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    for (const GresResource& resource : kind.resources)
      check_resource_count(context, kind, resource, findings);
    if (!context.config.gres.root && kind.find("gpu") != nullptr && !std::exchange(noted, true)) {
      report.note(declared_gres_span(context, kind),
                  "there is no gres.conf here, and a node without one reports no GPU",
                  "Keep gres.conf beside slurm.conf, so that it is checked too.");
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule gres_count_rule{
    .name = "gres-count",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "gres.conf describes less than slurm.conf declares.",
    .explanation =
        "slurmd reports only the GPUs that have a File in gres.conf or that AutoDetect finds. With fewer "
        "than Gres= declares, of any one type, the node registers as invalid. Other resources are taken on "
        "trust. When there is no gres.conf beside slurm.conf, the nodes may have their own, so that is only "
        "a note.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:3\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .check = check_gres_count,
};

}  // namespace confc::lint
