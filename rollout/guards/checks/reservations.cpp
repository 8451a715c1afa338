#include <algorithm>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

// What the change does to a reservation; empty for nothing.
std::string reservation_harm(const LiveReservation& reservation, const Cluster& after, const Snapshot& live) {
  const std::string_view partition = reservation.partition;
  if (!partition.empty() && after.find_partition(partition) == nullptr) {
    return fmt::format("would be deleted with its partition {}", partition);
  }
  if (reservation.follows_nodes) return {};
  std::vector<std::string> lost = names_in(reservation.nodes);
  const std::size_t count = lost.size();
  std::erase_if(lost, [&](const std::string& name) {
    return after.find_node(name) || live.node(name) == nullptr || live.node(name)->state.dynamic;
  });
  if (lost.empty()) return {};
  return fmt::format("{} {}", lost.size() == count ? "would be deleted with" : "would lose",
                     fold_host_set(lost));
}

void check_reservations(const Facts& facts, const Plan& plan, Objections& objections) {
  if (!facts.slurm || !plan.reloads_controller()) return;
  for (const LiveReservation& reservation : facts.slurm->reservations) {
    const std::string harm = reservation_harm(reservation, plan.after, *facts.slurm);
    if (harm.empty() || is_own_reservation(reservation.name)) continue;
    const auto jobs = std::ranges::count_if(facts.slurm->jobs, [&](const LiveJob& job) {
      return job.reservation == reservation.name && (job.running() || job.pending());
    });
    objections.refuse(
        printable(fmt::format("reservation {}{} {}", reservation.name,
                              jobs == 0 ? "" : fmt::format(", which has {},", counted(jobs, "job")), harm)),
        "Move it first with `scontrol update`, or delete it. A rollback does not bring it back.");
  }
}

}  // namespace

extern const Guard reservations_guard{
    .name = "reservations",
    .override_flag = "--allow-reservation-loss",
    .override_help = "Remove the nodes or the partition of a reservation",
    .asks_slurm = true,
    .check = check_reservations,
};

}  // namespace confc::rollout
