#include <algorithm>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_empty_configuration(const Context& context, Report& report) {
  if (!context.config.slurm.root) return;
  const FileId root = *context.config.slurm.root;
  const bool blank =
      std::ranges::all_of(context.config.files[root].document.lines, [](const syntax::Line& line) {
        return line.pairs.empty() && line.strays.empty() && line.include.empty();
      });
  if (!blank) return;
  report.error({root, 0, 0}, stops_both, "the file is empty: it holds no settings",
               "slurm.conf needs at least ClusterName, SlurmctldHost and the nodes.");
}

}  // namespace

extern const Rule empty_configuration_rule{
    .name = "empty-configuration",
    .stage = Stage::text,
    .summary = "slurm.conf holds no settings.",
    .explanation = "An empty slurm.conf is usually what a failed copy or a failed template left behind.",
    .bad = "--- slurm.conf\n# Managed by Ansible\n",
    .good = "--- slurm.conf\nClusterName=demo\nSlurmctldHost=ctl1\n",
    .check = check_empty_configuration,
};

}  // namespace confc::lint
