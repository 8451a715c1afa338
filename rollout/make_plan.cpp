#include "rollout/make_plan.h"

#include "rollout/guards/guard.h"

namespace confc::rollout {

Result<FleetFacts> gather_for_plan(Hosts& hosts, const Intent& intent, const Site& site) {
  auto facts = gather(hosts, intent, site, Reach::as_needed);
  if (facts && facts->only_controllers && changes_hosts(*facts, intent)) return gather(hosts, intent, site);
  return facts;
}

Plan make_plan(const FleetFacts& facts, const Intent& intent) {
  Plan plan = draft_plan(facts, intent);
  run_guards(facts, plan);
  return plan;
}

}  // namespace confc::rollout
