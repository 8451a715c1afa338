#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_include_not_served(const Context& context, Report& report) {
  if (!context.cluster.flags.configless) return;
  const ReleaseSet serving = ReleaseSet::since(Release::v22_05);
  for (const Section* section : context.config.sections()) {
    for (const Include& include : section->includes) {
      if (section->scope == Scope::slurmdbd) continue;
      const std::string problem =
          fmt::format("the controller does not serve `{}` to configless nodes", include.path);
      if (include.path.find('/') != std::string::npos) {
        report.warning(
            include.span, problem + ", because its path holds a `/`",
            "Keep the file beside slurm.conf and include it by name alone, or install it on every node.");
      } else if (!serving.contains(context.release)) {
        report.warning(include.span, problem, "Merge it into the file that includes it.")
            .accepted_by(serving);
      }
    }
  }
}

}  // namespace

extern const Rule include_not_served_rule{
    .name = "include-not-served",
    .severity = Severity::warning,
    .summary = "A configless controller will not send an included file to its nodes.",
    .explanation =
        "With `enable_configless`, slurmctld serves included files from 22.05 on, and only those named "
        "without a folder. A node that lacks any other cannot read its configuration.",
    .bad =
        "SlurmctldParameters=enable_configless\nInclude /etc/slurm/limits.conf\n--- "
        "limits.conf\nMaxJobCount=20000\n",
    .good =
        "SlurmctldParameters=enable_configless\nInclude limits.conf\n--- limits.conf\nMaxJobCount=20000\n",
    .check = check_include_not_served,
};

}  // namespace confc::lint
