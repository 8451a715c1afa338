#include <gmock/gmock.h>

#include "scheduler/accounting/cluster_policy.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;

// One node of two CPUs, for ann and bob. The strings are added to the lines of those names.
struct SharedNode {
  std::string settings{};
  std::string normal{};
  std::string ann{};
  std::string enforce = "limits";

  std::string files() const {
    return "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageEnforce=" + enforce +
           "\nPriorityType=priority/multifactor\n" + settings +
           "\nNodeName=n1 CPUs=2\nPartitionName=p Nodes=ALL Default=YES\n--- accounts.cfg\nQOS - 'normal'" +
           normal +
           "\nCluster - 'demo':QOS='normal'\nParent - 'root'\nAccount - 'lab'\nParent - 'lab'\n"
           "User - 'ann':DefaultAccount='lab'" +
           ann + "\nUser - 'bob':DefaultAccount='lab'\n";
  }
};

constexpr std::int64_t monday_noon = 1'798'459'200;  // 2026-12-28

TEST(PolicyOverTime, UsageLowersFairShareAtTheNextCalculation) {
  const auto starts = [](int first_runs, const std::string& normal = "") {
    return Simulated(SharedNode{"PriorityWeightFairshare=1000", normal}.files(),
                     "runs=" + std::to_string(first_runs) +
                         " -n2 --uid=ann\nat=1 runs=10 -n2 --uid=ann\nat=2 runs=10 -n2 --uid=bob\n")
        .starts();
  };
  EXPECT_THAT(starts(200), ElementsAre(0, 200, 210));
  EXPECT_THAT(starts(400), ElementsAre(0, 410, 400));
  EXPECT_THAT(starts(400, ":UsageFactor=0"), ElementsAre(0, 400, 410));
}

TEST(PolicyOverTime, UsageHalvesInItsHalfLifeHoweverTimeIsStepped) {
  const Cluster cluster = test::cluster_of(SharedNode{"PriorityDecayHalfLife=60"}.files());
  const auto usage_after = [&](SimTime step) {
    Scheduler scheduler(cluster, StartingState{.association_usage = {{{"lab", "ann"}, {.raw = 8000}}}});
    ClusterPolicy& policy = scheduler.policy();
    const AssociationRules& bob = *policy.accounts.find_association("lab", "bob");
    policy.usage.bill(bob, 2, {});
    for (SimTime now = step; now <= 7200; now += step) policy.advance(now);
    return std::vector{policy.usage.billed()[policy.accounts.find_association("lab", "ann")->id].booked,
                       policy.usage.billed()[bob.id].booked};
  };
  // Each of 24 periods adds 600, which fades from the beginning of that period.
  for (const SimTime step : {100, 300, 1800, 7200})
    EXPECT_THAT(usage_after(step), ElementsAre(DoubleNear(2000, 0.01), DoubleNear(7567.8, 0.1))) << step;
}

TEST(PolicyOverTime, ABudgetEndsRunningJobsUnlessEnforcementIsSafe) {
  const std::string jobs = "runs=3000 -t 50 --uid=ann\nat=2000 runs=10 -t 1 --uid=ann\n";
  const SharedNode plain{.settings = "PriorityDecayHalfLife=0\nPriorityUsageResetPeriod=DAILY",
                         .ann = ":GrpTRESMins=cpu=18"};
  EXPECT_THAT(Simulated(plain.files(), jobs, {.start = {.time = monday_noon}}).fates(),
              ElementsAre("timeout 0-1200 n1", "completed 43200-43210 n1"));
  SharedNode safe = plain;
  safe.enforce = "safe";
  EXPECT_THAT(Simulated(safe.files(), jobs, {.start = {.time = monday_noon}}).fates(),
              ElementsAre("pending AssocGrpCPUMinutesLimit", "completed 2000-2010 n1"));
}

TEST(PolicyOverTime, ResetsFallOnTheCalendar) {
  const auto first_reset = [](const std::string& period) {
    const Cluster cluster = test::cluster_of(SharedNode{"PriorityUsageResetPeriod=" + period}.files());
    return UsageClock(cluster, {.time = monday_noon + 40 * 86400, .utc_offset = 3600}).next_reset() / 3600;
  };
  // From Saturday 6 February 2027, at 13:00.
  EXPECT_EQ(first_reset("WEEKLY"), 11);
  EXPECT_EQ(first_reset("MONTHLY"), 11 + 22 * 24);
  EXPECT_EQ(first_reset("QUARTERLY"), 11 + 53 * 24);
  EXPECT_EQ(first_reset("YEARLY"), 11 + 328 * 24);
  EXPECT_EQ(first_reset("NONE"), never / 3600);
}

TEST(PolicyOverTime, DecayGivesABudgetBackUnlessTheQosHasNoDecay) {
  const auto second = [](const std::string& flags) {
    return Simulated(SharedNode{"PriorityDecayHalfLife=60", ":GrpWall=30" + flags, "", "safe"}.files(),
                     "runs=1200 -t 20 --uid=ann\nat=1300 runs=10 -t 25 --uid=bob\n")
        .fates()[1];
  };
  EXPECT_EQ(second(""), "completed 6900-6910 n1");
  EXPECT_EQ(second(":Flags=NoDecay"), "pending QOSGrpWallLimit");
}

TEST(PolicyOverTime, RunMinutesShrinkAtEachCalculation) {
  const Simulated run(SharedNode{.ann = ":GrpTRESRunMins=cpu=60"}.files(),
                      "runs=3000 -t 50 --uid=ann\nruns=10 -t 22 --uid=ann\n");
  EXPECT_THAT(run.starts(), ElementsAre(0, 900));
  EXPECT_THAT(run.outcome.holds,
              ElementsAre(FieldsAre("AssocGrpCPURunMinutesLimit", testing::HasSubstr("ann"), 900, 1)));
}

TEST(PolicyOverTime, OnlySoManyJobsAccrueAge) {
  const std::string jobs =
      "runs=1000 -n2 --uid=bob\nat=1 runs=600 -n2 --uid=ann\nat=2 runs=10 -n2 --uid=ann\nat=3 runs=10 -n2 "
      "--uid=bob\n";
  const auto starts = [&](SharedNode node) {
    node.settings += "\nPriorityWeightAge=100000\nPriorityMaxAge=60";
    return Simulated(node.files(), jobs).starts();
  };
  EXPECT_THAT(starts({}), ElementsAre(0, 1000, 1600, 1610));
  EXPECT_THAT(starts({.normal = ":MaxJobsAccruePU=1"}), ElementsAre(0, 1000, 1610, 1600));
  EXPECT_THAT(starts({.ann = ":MaxJobsAccrue=1"}), ElementsAre(0, 1000, 1610, 1600));
  EXPECT_THAT(starts({.settings = "PriorityFlags=ACCRUE_ALWAYS", .ann = ":MaxJobsAccrue=1"}),
              ElementsAre(0, 1000, 1600, 1610));
}

TEST(PolicyOverTime, AQosFallsBehindOnlyWhileItsPreemptorWaits) {
  const SharedNode node{
      .settings = "PreemptType=preempt/qos\nPreemptMode=CANCEL\nSchedulerType=sched/builtin",
      .normal = "\nQOS - 'low'\nQOS - 'urgent':Preempt='low'"};
  const std::string jobs = "runs=100 -n2 --uid=ann\nruns=10 -n2 --uid=ann -q low\n";
  EXPECT_THAT(Simulated(node.files(), jobs + "runs=10 -n2 --uid=bob\n").starts(), ElementsAre(0, 100, 110));
  EXPECT_THAT(Simulated(node.files(), jobs + "runs=10 -n2 --uid=bob -q urgent\n").starts(),
              ElementsAre(0, 110, 100));
}

TEST(PolicyOverTime, JobsThatALimitHoldsUseUpNoTestOfBackfill) {
  const Simulated run(SharedNode{"SchedulerParameters=bf_max_job_test=2", "", ":MaxJobs=1"}.files(),
                      "runs=600 -t 10 --uid=ann\nat=1 runs=10 -t 20 --uid=ann\nat=1 runs=10 -t 20 --uid=ann\n"
                      "at=2 runs=10 -n2 -t 5 --uid=bob\nat=3 runs=10 -t 5 --uid=bob\n");
  EXPECT_THAT(run.starts(), ElementsAre(0, 600, 610, 620, 30));
  EXPECT_THAT(run.outcome.holds,
              ElementsAre(FieldsAre("AssocMaxJobsLimit", testing::HasSubstr("ann"), 1208, 2)));
}

}  // namespace
}  // namespace confc::scheduling
