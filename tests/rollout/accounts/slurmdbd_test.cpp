#include <gmock/gmock.h>

#include "rollout/plan/saved.h"
#include "tests/rollout/accounts/samples.h"

namespace confc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string slurmdbd_path = "/etc/slurm/slurmdbd.conf";
const std::string on_the_host = "DbdHost=db\nStoragePass=hunter2\nStorageType=accounting_storage/mysql\n";
const std::string in_git = edited(on_the_host, "hunter2", "(on-host)");

FakeFleet fleet_with_slurmdbd() {
  FakeFleet fleet = accounted_fleet();
  fleet.hosts["db"].disk = "db";
  fleet.files("db")[slurmdbd_path] = on_the_host;
  fleet.start("db", "slurmdbd");
  fleet.events.clear();
  return fleet;
}

rollout::Intent slurmdbd_intent(const std::string& text, const std::string& conf = accounted_conf()) {
  rollout::Intent intent = intent_for(conf);
  intent.slurmdbd.files = {{"slurmdbd.conf", text}};
  return intent;
}

TEST(SlurmdbdRollout, ThePlaceholderOrNoLineAtAllStandsForTheHostsPassword) {
  FakeFleet fleet = fleet_with_slurmdbd();
  for (const std::string& text : {on_the_host, in_git, edited(in_git, "StoragePass=(on-host)\n", "")})
    EXPECT_THAT(plan_for(fleet, slurmdbd_intent(text)).waves, IsEmpty()) << text;
  fleet.files("db")[slurmdbd_path] = "DbdHost=db\n";
  EXPECT_THAT(refusals(plan_for(fleet, slurmdbd_intent(in_git))), ElementsAre("slurmdbd-host"));
}

TEST(SlurmdbdRollout, ItGoesToItsOwnHostAndRestartsBetweenTheControllersStopAndStart) {
  FakeFleet fleet = fleet_with_slurmdbd();
  const rollout::Intent intent =
      slurmdbd_intent(in_git + "DebugLevel=debug\n", accounted_conf("MaxJobCount=9000\n"));
  const rollout::Plan plan = plan_for(fleet, intent);
  EXPECT_THAT(
      main_steps(plan.waves),
      ElementsAre("stop slurmctld ctl", "stop slurmd n[1-2]", "stop slurmdbd db", "switch ctl,db,n[1-2]",
                  "start slurmdbd db", "start slurmctld ctl", "start slurmd n[1-2]"));
  EXPECT_THAT(encode_plan(save_plan(facts_for(fleet, intent), plan)), Not(HasSubstr("hunter2")));
  EXPECT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
  EXPECT_EQ(fleet.files("db")[slurmdbd_path], on_the_host + "DebugLevel=debug\n");
  EXPECT_EQ(fleet.files("db")[conf_path], "");
  EXPECT_FALSE(fleet.files("ctl").contains(slurmdbd_path));
  for (const auto& [name, text] : fleet.hosts["ctl"].journal) EXPECT_THAT(text, Not(HasSubstr("hunter2")));
}

TEST(SlurmdbdRollout, ARollbackTakesTheOldPasswordFromTheBackup) {
  FakeFleet fleet = fleet_with_slurmdbd();
  carry_out(fleet, plan_for(fleet, slurmdbd_intent(edited(on_the_host, "hunter2", "swordfish"))));
  EXPECT_THAT(fleet.events, ElementsAre("stop slurmdbd db", "switch db", "start slurmdbd db"));
  for (const auto& [name, text] : fleet.hosts["ctl"].journal) EXPECT_THAT(text, Not(HasSubstr("swordfish")));
  carry_out(fleet, plan_for(fleet, intent_to_roll_back(fleet).value()));
  EXPECT_EQ(fleet.files("db")[slurmdbd_path], on_the_host);
}

TEST(SlurmdbdRollout, AFaultAtAnyOpLeavesSlurmdbdRunning) {
  const std::string text = in_git + "DebugLevel=debug\n";
  for (const Fault fault : {Fault::fail, Fault::crash, Fault::cut_after}) {
    for (int at = 0, ops = 1; at < ops; ++at) {
      FakeFleet fleet = fleet_with_slurmdbd();
      const rollout::Plan plan = plan_for(fleet, slurmdbd_intent(text));
      ops = 0;
      fleet.saboteur = [&](const std::string& host, const remote::Op&) {
        return host == "db" && ops++ == at ? fault : Fault::none;
      };
      const rollout::Outcome outcome = carry_out(fleet, plan);
      EXPECT_TRUE(fleet.hosts["db"].units["slurmdbd"].running) << at;
      if (outcome.status == rollout::Run::Status::applied) continue;
      EXPECT_EQ(carry_out(fleet, plan_for(fleet, slurmdbd_intent(text))).status,
                rollout::Run::Status::applied);
      EXPECT_EQ(fleet.files("db")[slurmdbd_path], on_the_host + "DebugLevel=debug\n");
    }
  }
}

TEST(SlurmdbdRollout, AnotherDatabaseAndEarlierPurgingAreRefused) {
  FakeFleet fleet = fleet_with_slurmdbd();
  EXPECT_THAT(refusals(plan_for(fleet, slurmdbd_intent(in_git + "StorageLoc=other\n"))),
              ElementsAre("database-move"));
  EXPECT_THAT(refusals(plan_for(fleet, slurmdbd_intent(in_git + "PurgeUsageAfter=12months\n"))),
              ElementsAre("usage-loss"));
  EXPECT_THAT(
      refusals(plan_for(fleet, slurmdbd_intent(in_git + "StorageLoc=slurm_acct_db\nPurgeEventAfter=1\n"))),
      IsEmpty());
}

}  // namespace
}  // namespace confc::test
