#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/file_system.h"

namespace confc::lint {
namespace {

void check_include_elsewhere(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    for (const Include& include : section->includes) {
      if (include.outcome != Include::Outcome::read_from_copy) continue;
      const std::string name = file_name_of(include.path);
      report.warning(
          include.span,
          fmt::format("Slurm reads `{}`, but confc checked the `{}` beside slurm.conf", include.path, name),
          fmt::format("If that is the file, write `Include {}`. If slurm.conf is installed in `{}`, say so "
                      "with --config-dir.",
                      name, folder_of(include.path)));
    }
  }
}

}  // namespace

extern const Rule include_elsewhere_rule{
    .name = "include-elsewhere",
    .severity = Severity::warning,
    .stage = Stage::text,
    .summary =
        "An include names a path outside the install folder, and a file beside slurm.conf stood in for it.",
    .explanation =
        "A repository is not the cluster, so confc cannot tell whether that path holds the same file there. "
        "If it does not exist, no daemon starts.",
    .bad = "Include /srv/old/limits.conf\n--- limits.conf\nMaxJobCount=20000\n",
    .good = "Include /etc/slurm/limits.conf\n--- limits.conf\nMaxJobCount=20000\n",
    .check = check_include_elsewhere,
};

}  // namespace confc::lint
