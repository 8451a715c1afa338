#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

bool lacks_file(const Config& config, std::string_view name) {
  return !plugin_file_id(config, name) &&
         std::ranges::none_of(config.plugin_files->unreadable,
                              [&](const Error& error) { return file_name_of(error.file) == name; });
}

void report_missing(const Context& context, std::string_view key, const PluginFile& kind, Report& report) {
  const TopLevel top(context);
  const std::string harm = !kind.harm.empty()        ? fmt::format("{} fails", kind.harm)
                           : !kind.readers.slurmd    ? "slurmctld does not start"
                           : !kind.readers.slurmctld ? "slurmd does not start"
                                                     : "the daemons do not start";
  Finding& finding = report.warning(
      top.where(key), fmt::format("this `{}` needs {}, which is not beside slurm.conf", key, kind.name),
      fmt::format("Add it here, or make sure that the hosts have it. Without it {}.", harm));
  // Many sites keep their scripts apart from their settings.
  if (kind.format == FileFormat::lua) finding.severity = Severity::note;
}

void check_missing_file(const Context& context, Report& report) {
  const Config& config = context.config;
  if (!config.plugin_files) return;
  for (const PluginFile& kind : all_plugin_files()) {
    if (!kind.required || use_of(config, kind) != PluginUse::loaded || !lacks_file(config, kind.name))
      continue;
    if (kind.name == "cli_filter.lua" && config.option("CliFilterParameters", "cli_filter_lua_path"))
      continue;
    report_missing(context, loading_key(config, kind), kind, report);
  }
  const std::string_view profiler = TopLevel(context).plugin("AcctGatherProfileType");
  if ((profiler == "hdf5" || profiler == "influxdb") && lacks_file(config, "acct_gather.conf"))
    report_missing(context, "AcctGatherProfileType", *find_plugin_file("acct_gather.conf"), report);
}

}  // namespace

extern const Rule missing_file_rule{
    .name = "missing-file",
    .severity = Severity::warning,
    .summary = "A plugin needs a file that is not beside slurm.conf.",
    .explanation =
        "The plugin does not start without its file. This is no error, since the hosts may get the file in "
        "another way, and for a Lua script it is only a note.",
    .bad = "NodeFeaturesPlugins=node_features/helpers\n",
    .good =
        "NodeFeaturesPlugins=node_features/helpers\n"
        "--- helpers.conf\n"
        "Feature=nps1,nps4 Helper=/usr/local/sbin/nps Flags=rebootless\n",
    .check = check_missing_file,
};

}  // namespace confc::lint
