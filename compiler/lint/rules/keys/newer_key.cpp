#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/lint/support/unknown_keys.h"

namespace confc::lint {
namespace {

void check_newer_key(const Context& context, Report& report) {
  for (const auto& [unknown, key] : faulty_keys(context.config, KeyFault::newer)) {
    refuse(context, report, unknown->scope, unknown->pair.key_span,
           fmt::format("`{}` {}", key->name, describe_absence(key->parsed, context.release)),
           fmt::format("Delete it while the cluster runs {}.", to_string(context.release)))
        .accepted_by(key->parsed);
  }
}

}  // namespace

extern const Rule newer_key_rule{
    .name = "newer-key",
    .stage = Stage::keys,
    .summary = "A key belongs to a later release of Slurm.",
    .explanation =
        "Slurm refuses the whole file when it meets a key that it does not know yet. Name the cluster's "
        "release with `--slurm-version` or in `.confc.yaml`.",
    .bad = "PreemptParameters=youngest_first\n",
    .good =
        "SchedulerParameters=preempt_youngest_first\n"
        "NodeName=n1\n"
        "PartitionName=batch Nodes=n1\n",
    .example_release = Release::v22_05,
    .check = check_newer_key,
};

}  // namespace confc::lint
