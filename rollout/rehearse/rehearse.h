#pragma once

#include "rollout/intent.h"
#include "rollout/observe/facts.h"
#include "rollout/rehearse/rehearsal.h"

namespace confc::rollout {

// Starts sealed copies of slurmctld on the controller, and compares them. It changes nothing there.
Rehearsal rehearse(Hosts& hosts, const Intent& intent, const FleetFacts& facts);

}  // namespace confc::rollout
