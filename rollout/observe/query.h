#pragma once

#include <string>
#include <string_view>

#include "compiler/source/result.h"
#include "rollout/terms.h"

// Asks Slurm, through its commands on a controller.
namespace confc::rollout {

enum class Query {
  nodes,
  layout,      // nodes, partitions and reservations
  state,       // and settings and jobs
  everything,  // and what the jobs ask for
};

// The reservations that keep jobs from starting. Only one rollout runs at a time, so their names are fixed.
inline constexpr std::string_view hold_reservation = "confc_rollout";
inline constexpr std::string_view drain_reservation = "confc_drain";

// The name of the jobs that prove a change.
inline constexpr std::string_view proof_job = "confc-proof";

inline bool is_own_reservation(std::string_view name) {
  return name == hold_reservation || name == drain_reservation;
}

// How the reason of a node that a rollout has drained begins.
inline constexpr std::string_view drain_reason = "confc: run ";

inline bool drained_by_us(const LiveNode& node) {
  return node.state.drain && node.reason.starts_with(drain_reason);
}
// Neither by a rollout nor by the controller.
inline bool drained_by_hand(const LiveNode& node) {
  return node.state.drain && !drained_by_us(node) && !node.rejected();
}

// By Slurm, because a prolog, an epilog or a launch failed there.
bool drained_by_a_script(const LiveNode& node);

// Unlike the other commands, it returns at once when no controller runs.
Op ping_op();
// It may fail, as when there is none.
Op delete_reservation(std::string_view name);

// Fails unless every command succeeds and prints what it should.
Result<Snapshot> read_slurm(Hosts& hosts, const std::string& host, Query query, Seconds limit);

}  // namespace confc::rollout
