#include "rollout/make_plan.h"

#include "rollout/guards/guard.h"

namespace confc::rollout {

Plan make_plan(const FleetFacts& facts, const Intent& intent) {
  Plan plan = draft_plan(facts, intent);
  run_guards(facts, plan);
  return plan;
}

}  // namespace confc::rollout
