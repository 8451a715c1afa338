#pragma once

#include "rollout/observe/facts.h"

namespace confc::rollout {

// Asks every host on the roster about its files, lock, disk, services and hardware, in one round trip.
void probe_hosts(Hosts& hosts, const Intent& intent, FleetFacts& facts);

}  // namespace confc::rollout
