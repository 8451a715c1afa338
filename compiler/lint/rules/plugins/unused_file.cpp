#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_unused_file(const Context& context, Report& report) {
  const Config& config = context.config;
  for (const PluginFile& kind : all_plugin_files()) {
    const auto id = plugin_file_id(config, kind.name);
    if (!id || use_of(config, kind) != PluginUse::absent || trim(config.files[*id].source.bytes()).empty())
      continue;
    if (context.release < kind.since) {
      report
          .note({*id, 0, 0}, fmt::format("Slurm reads {} only from {}", kind.name, to_string(kind.since)),
                "It has no effect until the cluster is upgraded.")
          .accepted_by(ReleaseSet::since(kind.since));
    } else {
      report.note({*id, 0, 0}, fmt::format("no plugin that slurm.conf loads reads {}", kind.name),
                  fmt::format("Set {}, or delete the file.", loading_setting(config, kind)));
    }
  }
}

}  // namespace

extern const Rule unused_file_rule{
    .name = "unused-file",
    .severity = Severity::note,
    .summary = "Slurm does not read a file that lies beside slurm.conf.",
    .explanation =
        "job_submit.lua, job_container.conf and their like take effect only when slurm.conf names their "
        "plugin, and only in a release that has it.",
    .bad = "--- job_container.conf\nBasePath=/local/jobs\n",
    .good =
        "NamespaceType=namespace/tmpfs\nPrologFlags=Contain\n--- job_container.conf\nBasePath=/local/jobs\n",
    .check = check_unused_file,
};

}  // namespace confc::lint
