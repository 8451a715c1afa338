#include "rollout/guards/guard.h"
#include "rollout/observe/mismatch.h"

namespace confc::rollout {
namespace {

void check_live_changes(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const Versions& versions = facts.versions;
  if (!facts.slurm || !versions.before || versions.before_is_guess || !plan.reloads_controller()) return;
  // From 23.11 these flags hold for a restart too.
  const bool flags_hold = plan.method == Method::reconfigure || plan.after.release() >= Release::v23_11;
  const bool keeps_partitions = flags_hold && plan.after.flags.keep_partition_info;
  const bool keeps_states = flags_hold && plan.after.flags.keep_partition_state;
  const auto* release = plan.find<ReleaseHolds>();
  std::vector<Mismatch> undone = undone_changes(*versions.before, plan.after, *facts.slurm);
  std::erase_if(undone, [&](const Mismatch& change) {
    if (change.about != Mismatch::About::partition) return false;
    if (change.key != "State") return keeps_partitions;
    return keeps_states || (release != nullptr && release->partitions.contains(change.name) &&
                            release->partitions.at(change.name) == change.shown);
  });
  for (const std::string& line : describe_mismatches(undone)) {
    objections.warn("the rollout undoes a change made with scontrol: " + line,
                    "To keep it, write it into the new files.");
  }
}

}  // namespace

extern const Guard live_changes_guard{
    .name = "live-changes",
    .asks_slurm = true,
    .check = check_live_changes,
};

}  // namespace confc::rollout
