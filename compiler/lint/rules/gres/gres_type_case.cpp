#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_gres_type_case(const Context& context, Report& report) {
  NodeFindings findings;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    for (const GresResource& resource : kind.resources) {
      if (is_shared_gres(resource.name)) continue;
      // With MPS or shards, slurmd splits a line of several GPUs into one record for each.
      const bool is_split =
          resource.name == "gpu" && (is_listed_gres(context, "shard") || is_listed_gres(context, "mps"));
      const bool has_several = resource.matches.size() > 1 || (is_split && resource.count > 1);
      for (const GresMatch& match : resource.matches) {
        const GresLine* line = match.line ? &context.cluster.gres().lines[*match.line] : nullptr;
        if (line == nullptr || match.type.empty() || line->type == match.type) continue;
        const bool is_invalid = !line->files.empty() && (context.release >= Release::v23_11 || has_several);
        Finding finding = gres_finding(
            line->find("Type")->value_span, is_invalid ? invalidates_node : Stops{},
            fmt::format("gres.conf has the type `{}` and slurm.conf has `{}`", line->type, match.type),
            "Spell the two alike: letter case counts.");
        if (is_invalid && !has_several) finding.accepted_by(ReleaseSet::before(Release::v23_11));
        findings.add(kind.nodes, std::move(finding));
      }
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule gres_type_case_rule{
    .name = "gres-type-case",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A Type differs from Gres= only in letter case.",
    .explanation =
        "slurmd matches types without regard to case, but slurmctld does not. From 23.11 the node registers "
        "as invalid. Before that it does so when several lines describe the resource, and otherwise jobs "
        "that ask for the type may not start.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:A100:2\n"
        "--- gres.conf\n"
        "Name=gpu Type=a100 File=/dev/nvidia[0-1]\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:a100:2\n"
        "--- gres.conf\n"
        "Name=gpu Type=a100 File=/dev/nvidia[0-1]\n",
    .check = check_gres_type_case,
};

}  // namespace confc::lint
