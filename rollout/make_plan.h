#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Gathers the facts. A change of accounts or reservations alone needs no host but the controllers.
Result<FleetFacts> gather_for_plan(Hosts& hosts, const Intent& intent, const Site& site);

// Drafts the plan and lets the guards judge it. It reads and changes nothing.
Plan make_plan(const FleetFacts& facts, const Intent& intent);

}  // namespace confc::rollout
