#pragma once

#include <span>

#include "scheduler/reservations/reservation_rules.h"

namespace confc::scheduling {

// Whether its TRES or TRESPerNode names a GRES.
bool reserves_devices(const SiteRules& site, const accounting::Reservation& source);

// To Slurm, a reservation of gres/gpu has nothing to do with a job or a reservation that asks for gpu:a100.
bool spells_gres_alike(const Policy& policy, const ReservationRules& reservation,
                       const std::vector<GresRequest>& gres);

// What such a reservation asks for beside the GRES. A count of 0 was not given.
struct ReservedSize {
  Bits pool;
  bool takes_all = false;  // every node of the pool
  Count nodes = 0;
  Count cores = 0;
};

// Gives it the nodes, cores and devices that a job would get, with a task on each core and every core beside
// a device. False, with nothing given, if `rivals` leave too little.
bool give_devices(const SiteRules& site, const ReservedSize& size,
                  std::span<const ReservationRules* const> rivals, ReservationRules& rules);

}  // namespace confc::scheduling
