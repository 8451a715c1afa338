#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/file_system.h"

namespace confc::lint {
namespace {

// The temporary folder that holds a path; empty for any other.
std::string_view temporary_root(std::string_view path) {
  const std::string folder = join_path("/", path) + "/";
  for (const std::string_view root : {"/tmp/", "/var/tmp/", "/dev/shm/", "/run/", "/var/run/"}) {
    if (path.starts_with('/') && folder.starts_with(root)) return root.substr(0, root.size() - 1);
  }
  return {};
}

void check_temporary_state(const Context& context, Report& report) {
  const TopLevel top(context);
  if (const std::string_view root = temporary_root(top.value("StateSaveLocation")); !root.empty()) {
    report.warning(top.where("StateSaveLocation"),
                   root.ends_with("run")
                       ? fmt::format("a reboot empties `{}`, which loses every job", root)
                       : fmt::format("any user can write to `{}`, and clearing it loses every job", root),
                   fmt::format("Use a lasting folder that `{}` owns, such as /var/spool/slurmctld.",
                               top.find("SlurmUser") != nullptr ? top.value("SlurmUser") : "root"));
  }
  if (const std::string_view root = temporary_root(top.value("SlurmdSpoolDir")); root.ends_with("tmp")) {
    report.note(top.where("SlurmdSpoolDir"),
                fmt::format("a clean-up of `{}` deletes the scripts of running jobs", root),
                "Use a folder such as /var/spool/slurmd.");
  }
}

}  // namespace

extern const Rule temporary_state_rule{
    .name = "temporary-state",
    .severity = Severity::warning,
    .summary = "The controller keeps its state in a temporary folder.",
    .explanation =
        "StateSaveLocation holds every job. A reboot or a clean-up empties /tmp, /var/tmp, /run and "
        "/dev/shm, and the jobs are then lost.",
    .bad = "StateSaveLocation=/tmp\n",
    .good = "StateSaveLocation=/var/spool/slurmctld\n",
    .check = check_temporary_state,
};

}  // namespace confc::lint
