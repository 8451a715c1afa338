#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_queue(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!plan.stranded.empty()) {
    objections.warn(counted(plan.stranded.size(), "pending job") + " could never start under the new files",
                    "Change them with scontrol update, or tell their owners.");
  }
  if (!facts.slurm) return;
  // From 26.05 such a job is held instead, and so counts as stranded.
  for (const auto& [license, count] : plan.hazards.lowered_licenses) {
    if (count != 0 || plan.after.release() >= Release::v26_05) continue;
    const auto jobs = std::ranges::count_if(facts.slurm->jobs, [&](const LiveJob& job) {
      return job.pending() && diff::license_counts(job.licenses).contains(license);
    });
    if (jobs == 0) continue;
    objections.warn(
        printable(
            fmt::format("{} would start without the license {}", counted(jobs, "pending job"), license)),
        "Slurm drops a license that is gone from the requests. Hold or cancel the jobs that need it.");
  }
  for (const std::string& partition : plan.hazards.removed_partitions) {
    const auto names_it = [&](const LiveJob& job) {
      return !job.running() && !job.pending() && std::ranges::count(job.partitions, partition) != 0;
    };
    if (std::ranges::any_of(facts.slurm->jobs, names_it)) {
      objections.warn(fmt::format("the controller still remembers ended jobs of partition {}", partition),
                      "Some releases crash on those when it is gone. They are forgotten after MinJobAge.");
    }
  }
}

}  // namespace

extern const Guard queue_guard{
    .name = "queue",
    .asks_slurm = true,
    .check = check_queue,
};

}  // namespace confc::rollout
