#include "rollout/needs/needs.h"

namespace confc::rollout {

void ask_for_needs(Hosts& /*hosts*/, const Intent& /*intent*/, FleetFacts& /*facts*/) {}

UnmetNeeds unmet_needs(const FleetFacts& /*facts*/, const Plan& /*plan*/) { return {}; }

}  // namespace confc::rollout
