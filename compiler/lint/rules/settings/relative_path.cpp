#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/file_system.h"

namespace confc::lint {
namespace {

constexpr std::array<std::string_view, 16> absolute_keys{"Prolog",
                                                         "Epilog",
                                                         "PrologSlurmctld",
                                                         "EpilogSlurmctld",
                                                         "TaskProlog",
                                                         "TaskEpilog",
                                                         "ResvProlog",
                                                         "ResvEpilog",
                                                         "SlurmctldPrimaryOnProg",
                                                         "SlurmctldPrimaryOffProg",
                                                         "HealthCheckProgram",
                                                         "SuspendProgram",
                                                         "ResumeProgram",
                                                         "ResumeFailProgram",
                                                         "StateSaveLocation",
                                                         "SlurmdSpoolDir"};

// Such as var/spool/slurmctld, or ~/state and $HOME/state, which no shell expands here.
bool lies_in_a_subfolder(std::string_view path) {
  const std::string parent = folder_of(join_path(".", path));
  return parent != "." && !parent.ends_with("..");
}

bool starts_from_slurm_conf(std::string_view key, Release release) {
  if (key == "Prolog" || key == "Epilog") return release >= Release::v23_11;
  return (key == "TaskProlog" || key == "TaskEpilog") && release >= Release::v25_11;
}

void check_relative_path(const Context& context, Report& report) {
  const Section& slurm = context.config.slurm;
  for_each_used_setting(context, [&](const Setting& setting) {
    if (setting.key->scope != Scope::slurm || setting.key->type != ValueType::path ||
        setting.value.starts_with('/'))
      return;
    if (std::ranges::count(absolute_keys, setting.name) == 0) return;
    const auto is_named = [&](const Record& record) {
      return record.scope == Scope::power_action && record.head.value == setting.value;
    };
    if (setting.name.ends_with("Program") && std::ranges::any_of(slurm.records, is_named)) return;
    if (starts_from_slurm_conf(setting.name, context.release)) return;
    const bool is_state = setting.name == "StateSaveLocation";
    if (setting.value.empty() && !is_state) return;
    const std::string message = fmt::format("`{}` is not an absolute path", setting.name);
    const std::string remedy = "Write the whole path, beginning with `/`.";
    if (setting.value.empty()) {
      report.error(setting.value_span, stops_slurmctld, message, remedy);
    } else if (is_state && lies_in_a_subfolder(setting.value)) {
      report.error(setting.value_span, stops_slurmctld, message + ", and slurmctld does not make its parents",
                   remedy);
    } else if (setting.name.ends_with("logSlurmctld") && context.release >= Release::v23_02) {
      report.error(setting.value_span, stops_slurmctld, message, remedy)
          .accepted_by(ReleaseSet::before(Release::v23_02));
    } else {
      report.warning(setting.value_span, message, remedy);
    }
  });
}

}  // namespace

extern const Rule relative_path_rule{
    .name = "relative-path",
    .summary = "A daemon's program or folder is not given by an absolute path.",
    .explanation =
        "Slurm does not search PATH for these programs, and a daemon's working folder depends on how it was "
        "started. A prolog that cannot be run drains its node, and a power program that cannot be run turns "
        "power saving off. A StateSaveLocation such as `var/spool/slurmctld` or `~/state` stops slurmctld, "
        "unless "
        "it happens to be started where the parent folder exists. Prolog and Epilog may be relative to "
        "slurm.conf from 23.11, and TaskProlog and TaskEpilog from 25.11.",
    .bad = "HealthCheckProgram=nhc\n",
    .good = "HealthCheckProgram=/usr/sbin/nhc\n",
    .check = check_relative_path,
};

}  // namespace confc::lint
