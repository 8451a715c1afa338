#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/glob.h"

namespace confc::lint {
namespace {

// A pattern that matches nothing here may be meant for files that each node has of its own.
void check_stack_includes(const Context& context, Report& report) {
  if (!context.config.plugin_files || context.config.slurm.settings.find("PlugStackConfig") != nullptr)
    return;
  for (const StackLine& line : context.config.plugin_files->stack) {
    if (line.outcome != StackLine::Outcome::read) continue;
    const StackWord& pattern = line.words[1];
    const bool is_plain = pattern.text.find('/') == std::string::npos && !is_glob(pattern.text);
    if (is_plain && context.release >= Release::v22_05) continue;
    report.warning(
        pattern.span,
        fmt::format("the controller does not serve `{}` to configless nodes, which then run jobs "
                    "without those plugins",
                    pattern.text),
        "Move their lines into plugstack.conf, or install the files on every node and include them "
        "by an absolute path.");
  }
}

// From 23.11 the controller serves scripts that are named without a folder, but expands no pattern.
void check_served_scripts(const Context& context, Report& report) {
  if (context.release < Release::v23_11) return;
  for (const std::string_view key : {"Prolog", "Epilog"}) {
    for (const Setting* script : context.config.slurm.settings.find_all(key)) {
      if (script->value.starts_with('/') ||
          (!is_glob(script->value) && script->value.find('/') == std::string::npos))
        continue;
      report.warning(
          script->value_span,
          fmt::format("the controller does not serve `{}` to configless nodes", script->value),
          "Name one script beside slurm.conf, or install them on every node under an absolute path.");
    }
  }
}

void check_include_not_served(const Context& context, Report& report) {
  if (!context.cluster.flags.configless) return;
  check_stack_includes(context, report);
  check_served_scripts(context, report);
  const ReleaseSet serving = ReleaseSet::since(Release::v22_05);
  for (const Section* section : context.config.sections()) {
    for (const Include& include : section->includes) {
      if (section->scope == Scope::slurmdbd || section->scope == Scope::burst_buffer) continue;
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
        "without a folder. A node that lacks any other cannot read its configuration. What a pattern of "
        "plugstack.conf matches is not served either, and a node passes over its absence in silence.",
    .bad =
        "SlurmctldParameters=enable_configless\nInclude /etc/slurm/limits.conf\n--- "
        "limits.conf\nMaxJobCount=20000\n",
    .good =
        "SlurmctldParameters=enable_configless\nInclude limits.conf\n--- limits.conf\nMaxJobCount=20000\n",
    .check = check_include_not_served,
};

}  // namespace confc::lint
