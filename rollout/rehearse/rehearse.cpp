#include "rollout/rehearse/rehearse.h"

namespace confc::rollout {

Rehearsal rehearse(Hosts& /*hosts*/, const Intent& /*intent*/, const FleetFacts& facts) {
  return {.outcome = Rehearsal::Outcome::rules_alone, .host = facts.site.head, .why = "none is available"};
}

}  // namespace confc::rollout
