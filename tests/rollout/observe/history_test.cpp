#include <gmock/gmock.h>

#include "tests/rollout/fake/drive.h"

namespace confc::test {

TEST(Rollback, ReachesEveryHostThatTheChangeHasReachedSince) {
  FakeFleet fleet(fleet_conf());
  const std::string changed = fleet_conf("n[1-3]", "KillWait=44\n");
  const auto restored_hosts = [&] {
    std::vector<std::string> names;
    const rollout::Plan plan = plan_for(fleet, *intent_to_roll_back(fleet));
    for (const rollout::HostPlan& host : plan.hosts) {
      if (host.changes_files()) names.push_back(host.name);
    }
    return names;
  };
  carry_out(fleet, plan_for(fleet, changed, {.nodes = "n1"}));
  EXPECT_THAT(restored_hosts(), testing::ElementsAre("ctl", "n1"));
  carry_out(fleet, plan_for(fleet, changed, {.nodes = "n2"}));
  EXPECT_THAT(restored_hosts(), testing::ElementsAre("ctl", "n1", "n2"));
  carry_out(fleet, plan_for(fleet, changed));
  EXPECT_THAT(restored_hosts(), testing::ElementsAre("ctl", "n1", "n2", "n3"));
}

}  // namespace confc::test
