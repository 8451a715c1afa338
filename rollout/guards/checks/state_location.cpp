#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_state_location(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!facts.versions.before) return;
  const std::string_view old_folder = facts.slurm ? facts.slurm->settings.value("StateSaveLocation")
                                                  : facts.versions.before->config->value("StateSaveLocation");
  const std::string_view new_folder = plan.after.config->value("StateSaveLocation");
  if (old_folder.empty() || join_path(old_folder, "job_state") == join_path(new_folder, "job_state")) return;
  objections.refuse(
      fmt::format("StateSaveLocation moves from {} to {}, and slurmctld would forget every job", old_folder,
                  new_folder),
      "Stop slurmctld, move the folder, leave a symlink to it in the old place, and start slurmctld again.");
}

}  // namespace

extern const Guard state_location_guard{
    .name = "state-location",
    .override_flag = "--allow-state-move",
    .override_help = "Change StateSaveLocation",
    .check = check_state_location,
};

}  // namespace confc::rollout
