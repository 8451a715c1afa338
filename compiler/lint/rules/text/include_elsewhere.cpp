#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/file_system.h"

namespace confc::lint {
namespace {

// The end of the included path that names the file which was read: queues/a.conf for /opt/etc/queues/a.conf.
std::string stand_in_name(const Config& config, const Include& include) {
  for (std::size_t at = 0; (at = include.path.find('/', at)) != std::string::npos;) {
    std::string tail = include.path.substr(++at);
    if (!tail.starts_with('/') && join_path(config.folder, tail) == config.files[*include.file].source.path())
      return tail;
  }
  return file_name_of(include.path);
}

void check_include_elsewhere(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    for (const Include& include : section->includes) {
      if (include.outcome != Include::Outcome::read_from_copy) continue;
      const std::string name = stand_in_name(context.config, include);
      const std::string folder =
          folder_of(include.path.substr(0, include.path.size() - name.size()) + "slurm.conf");
      report.warning(
          include.span,
          fmt::format("Slurm reads `{}`, but confc checked the `{}` beside slurm.conf", include.path, name),
          fmt::format(
              "If slurm.conf is installed in `{0}`, say so with `--config-dir {0}`. Otherwise, if that "
              "is the file, write `Include {1}`.",
              folder, name));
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
