#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "live/reservation.h"
#include "rollout/accounts/command.h"
#include "rollout/accounts/schedule.h"

// Slurm does not show a reservation as it was asked for: it picks nodes, fills in a partition, and moves the
// start of one that repeats. So a declared one is compared by what it asks for.
namespace confc::rollout {

struct LiveReservations {
  std::vector<live::ShownReservation> all;  // without those that a rollout makes for itself
  WallTime now = 0;
  std::string default_partition;

  const live::ShownReservation* find(std::string_view name) const;
  // As one would declare them.
  accounting::Reservations settings() const;
};

// Each of `declared` as it should be shown: one that exists has its live settings, but for those in which it
// really differs. One that is over, and gone, is left out.
accounting::Reservations reconciled(const LiveReservations& live, const accounting::Reservations& declared);

// Those of `names` that are not as `wanted` has them. What `wanted` lacks should not exist.
std::set<std::string> differing_reservations(const LiveReservations& live, const std::set<std::string>& names,
                                             const accounting::Reservations& wanted);

// Whether scontrol cannot make that change to a reservation, so that it is deleted and created again.
bool needs_recreating(const accounting::Reservation& before, const accounting::Reservation& after,
                      WallTime now);

// Deletions come first, since they may free the nodes that the others need.
AccountsCommands reservation_commands(const LiveReservations& live, const std::set<std::string>& names,
                                      const accounting::Reservations& wanted);

}  // namespace confc::rollout
