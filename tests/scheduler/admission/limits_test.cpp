#include <gmock/gmock.h>

#include "tests/scheduler/desk.h"
#include "tests/scheduler/simulated.h"
#include "tests/scheduler/user_policies.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

const std::string cores = "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n";
const std::string apart =
    "NodeName=a[1-2] CPUs=1\nNodeName=b[1-2] CPUs=1\nPartitionName=a Nodes=a[1-2] Default=YES\n"
    "PartitionName=b Nodes=b[1-2]\n";

std::vector<SimTime> starts_under_limits(const std::string& conf, std::string_view jobs) {
  return Simulated(conf, jobs, {.limits = limits_with_users()}).starts();
}

TEST(Limits, TheSameResourcesAreJudgedAnewForEachOwnerAndMoment) {
  test::Desk desk(cores + plain_nodes(9), newest_release, limits_with_users());
  EXPECT_EQ(desk.submit("--uid=ann"), "n1:0");
  EXPECT_EQ(desk.submit("--uid=ann"), "AccountingPolicy");
  EXPECT_THAT(desk.why("--uid=ann"), ElementsAre("ann runs a job already"));
  EXPECT_EQ(desk.submit("--uid=ann"), "AssocMaxSubmitJobLimit");
  EXPECT_EQ(desk.submit("--uid=bob"), "n2:0");
  EXPECT_EQ(desk.admit("--uid=bob").demand, desk.admit("--uid=cat").demand);

  EXPECT_THAT(
      starts_under_limits(plain_nodes(9),
                          "runs=10 --uid=ann -a 1-3\nat=5 runs=10 --uid=ann\nat=15 runs=10 --uid=ann\n"),
      ElementsAre(0, 10, 20, never, 30));
}

TEST(Limits, AreAskedAgainForEachTaskOfAnArray) {
  test::Desk desk(cores + plain_nodes(9), newest_release, limits_with_users());
  const Placement rest = desk.placement("--uid=ann -a 1-3");
  EXPECT_EQ(desk.text(rest), "AccountingPolicy");
  EXPECT_EQ(rest.task_count, 2U);
}

TEST(Limits, AnEndLiftsThemInPartitionsThatShareNoNodeWithIt) {
  const std::string fifo = "SchedulerType=sched/builtin\nLicenses=solver\n" + apart;
  EXPECT_THAT(starts_under_limits(fifo, "runs=50 --uid=ann\nruns=5 -p b --uid=ann\n"), ElementsAre(0, 50));
  EXPECT_THAT(Simulated(fifo, "runs=50 -L solver\nruns=5 -p b -L solver\n").starts(), ElementsAre(0, 50));
}

TEST(Limits, AJobGivesUpItsClaimWhenALimitComesToHoldIt) {
  test::Desk desk(cores + apart, newest_release, limits_with_users());
  desk.submit("-n 1");
  EXPECT_EQ(desk.submit("-N 2 --uid=ann"), "Resources");
  EXPECT_EQ(desk.submit("-n 1"), "Priority");
  desk.submit("-p b --uid=ann");
  EXPECT_EQ(desk.text(desk.placer.placements(1).back()), "AccountingPolicy");
  EXPECT_EQ(desk.text(desk.placer.placements(2).back()), "a2:0");
}

TEST(Limits, BackfillNeitherStartsNorPlansAJobThatIsHeld) {
  // The third job would be backfilled but for its limit. Were the fourth planned, the last would wait.
  EXPECT_THAT(
      starts_under_limits(plain_nodes(4),
                          "runs=600 -N2 -t 10 --uid=ann\nruns=60 -N3 -x n4 -t 1\nruns=60 -t 1 --uid=ann\n"
                          "runs=60 -N4 -t 1 --uid=ann\nruns=1200 -w n4 -t 20\n"),
      ElementsAre(0, 600, 660, 1200, 0));
}

TEST(Limits, TimeAloneCanLiftOne) {
  EXPECT_THAT(starts_under_limits(plain_nodes(1), "runs=10 -A night\nruns=10 -A day\n"), ElementsAre(500, 0));
}

}  // namespace
}  // namespace confc::scheduling
