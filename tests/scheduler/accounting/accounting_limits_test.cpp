#include <array>

#include <gmock/gmock.h>

#include "scheduler/explain/policy_obstacle.h"
#include "tests/scheduler/policy_desk.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using test::Campus;
using testing::ElementsAre;

TEST(AccountingLimits, EachHasSlurmsReason) {
  const std::string job = "--uid=ann -p gpu -n2 --gres=gpu:1 -t 60";
  for (const auto& [field, of_qos, of_account] : std::vector<std::array<std::string, 3>>{
           {"GrpJobs=1", "QOSGrpJobsLimit", "AssocGrpJobsLimit"},
           {"GrpSubmitJobs=1", "rejected: QOSGrpSubmitJobsLimit", "rejected: AssocGrpSubmitJobsLimit"},
           {"GrpTRES=cpu=3", "QOSGrpCpuLimit", "AssocGrpCpuLimit"},
           {"GrpTRES=mem=3000", "QOSGrpMemLimit", "AssocGrpMemLimit"},
           {"GrpTRES=gres/gpu=1", "QOSGrpGRES", "AssocGrpGRES"},
           {"GrpTRES=billing=3", "QOSGrpBilling", "AssocGrpBilling"},
           {"GrpTRESRunMins=cpu=200", "QOSGrpCPURunMinutesLimit", "AssocGrpCPURunMinutesLimit"},
           {"GrpTRESMins=cpu=200", "QOSGrpCPUMinutesLimit", "AssocGrpCPUMinutesLimit"},
           {"GrpWall=59", "QOSGrpWallLimit", "AssocGrpWallLimit"},
           {"MaxTRESPerJob=cpu=1", "QOSMaxCpuPerJobLimit", "AssocMaxCpuPerJobLimit"},
           {"MaxTRESPerNode=mem=1000", "QOSMaxMemoryPerNode", "AssocMaxMemPerNode"},
           {"MaxTRESMinsPerJob=gres/gpu=59", "QOSMaxGRESMinutesPerJob", "AssocMaxGRESMinutesPerJob"},
           {"MaxWall=59", "QOSMaxWallDurationPerJobLimit", "AssocMaxWallDurationPerJobLimit"},
           {"MaxJobs=1", "", "AssocMaxJobsLimit"},
           {"MaxSubmitJobs=1", "", "rejected: AssocMaxSubmitJobLimit"},
           {"MaxJobsPU=1", "QOSMaxJobsPerUserLimit", ""},
           {"MaxJobsPA=1", "MaxJobsPerAccount", ""},
           {"MaxSubmitJobsPU=1", "rejected: QOSMaxSubmitJobPerUserLimit", ""},
           {"MaxSubmitJobsPA=1", "rejected: MaxSubmitJobsPerAccount", ""},
           {"MaxTRESPerUser=cpu=3", "QOSMaxCpuPerUserLimit", ""},
           {"MaxTRESPerAccount=gres/gpu=1", "MaxGRESPerAccount", ""},
           {"MaxTRESRunMinsPerUser=cpu=200", "MaxCpuRunMinsPerUser", ""},
           {"MaxTRESRunMinsPerAccount=node=100", "MaxNodeRunMinsPerAccount", ""},
           {"MinTRESPerJob=cpu=3", "QOSMinCpuNotSatisfied", ""}}) {
    if (!of_qos.empty()) {
      EXPECT_EQ((Campus{.enforce = "safe", .normal = field}.place({job, job}).back()), of_qos);
    }
    if (!of_account.empty()) {
      EXPECT_EQ((Campus{.enforce = "safe", .science = field}.place({job, job}).back()), of_account);
    }
    EXPECT_THAT((Campus{.enforce = "qos", .normal = of_qos.empty() ? "" : field}.place({job, job})),
                ElementsAre("g1", "g1"));
  }
}

TEST(AccountingLimits, GrpIsSharedAndMaxIsForEachUser) {
  const std::vector<std::string> jobs{"--uid=ann", "--uid=bob", "--uid=ann", "--uid=cy"};
  EXPECT_THAT(Campus{.science = "GrpJobs=1"}.place(jobs),
              ElementsAre("n1", "AssocGrpJobsLimit", "AssocGrpJobsLimit", "n1"));
  EXPECT_THAT(Campus{.science = "MaxJobs=1"}.place(jobs), ElementsAre("n1", "n1", "AssocMaxJobsLimit", "n1"));
  EXPECT_THAT((Campus{.science = "MaxJobs=1", .ann = "MaxJobs=2"}.place(jobs)), testing::Each("n1"));
}

TEST(AccountingLimits, TheFirstThatIsSetWinsEvenWhenItIsHigher) {
  const std::vector<std::string> jobs{"--uid=ann -n2", "--uid=ann -n4"};
  const std::string low = "MaxTRESPerJob=cpu=1";
  const std::string high = "MaxTRESPerJob=cpu=2";
  EXPECT_THAT((Campus{.normal = high, .science = low}.place(jobs)),
              ElementsAre("n1", "QOSMaxCpuPerJobLimit"));
  EXPECT_THAT((Campus{.normal = low, .of_partition = high}.place(jobs)),
              ElementsAre("n1", "QOSMaxCpuPerJobLimit"));
  EXPECT_THAT((Campus{.normal = low + ":Flags=OverPartQOS", .of_partition = high}.place(jobs)),
              testing::Each("QOSMaxCpuPerJobLimit"));
  // That goes for each TRES by itself.
  EXPECT_THAT((Campus{.normal = "MaxTRESPerJob=node=1", .science = high}.place(jobs)),
              ElementsAre("n1", "AssocMaxCpuPerJobLimit"));
  EXPECT_THAT((Campus{.normal = "LimitFactor=2", .science = high}.place(jobs)), ElementsAre("n1", "n1"));
}

TEST(AccountingLimits, DenyOnLimitRejectsOnlyWhatCouldNeverRun) {
  EXPECT_THAT((Campus{.normal = "Flags=DenyOnLimit", .science = "GrpTRES=cpu=4"}.place(
                  {"--uid=ann -n5", "--uid=ann -n4", "--uid=ann -n4"})),
              ElementsAre("rejected: AssocGrpCpuLimit", "n1", "AssocGrpCpuLimit"));
  const Campus paired{.normal = "MaxTRESPerUser=cpu=2:Flags=DenyOnLimit", .of_partition = "GrpTRES=cpu=8"};
  EXPECT_THAT(paired.place({"--uid=ann -n4"}, Release::v24_11), ElementsAre("QOSMaxCpuPerUserLimit"));
  EXPECT_THAT(paired.place({"--uid=ann -n4"}), ElementsAre("rejected: QOSMaxCpuPerUserLimit"));
}

TEST(AccountingLimits, GiveAJobWithoutOneItsTimeLimit) {
  EXPECT_EQ(test::Desk(Campus{.normal = "MaxWall=90"}.files()).placement("--uid=ann").time_limit, 90U);
  EXPECT_EQ(test::Desk(Campus{.normal = "MaxTRESMinsPerJob=cpu=100:Flags=DenyOnLimit"}.files())
                .placement("--uid=ann -n4")
                .time_limit,
            25U);
  EXPECT_THAT(Campus{.normal = "MaxWall=900"}.place({"--uid=ann"}), ElementsAre("PartitionTimeLimit"));
  EXPECT_THAT(Campus{.normal = "MaxWall=900:Flags=PartitionTimeLimit"}.place({"--uid=ann"}),
              ElementsAre("n1"));
  EXPECT_THAT(Campus{.normal = "MaxTRESMinsPerJob=cpu=9000"}.place({"--uid=ann"}),
              ElementsAre("QOSMaxCpuMinutesPerJobLimit"));
}

TEST(AccountingLimits, NodesAreCountedOnceAndShared) {
  EXPECT_THAT(Campus{.science = "GrpTRES=node=2"}.place(
                  {"--uid=ann -w n3", "--uid=bob", "--uid=ann -N1-4", "--uid=ann -N3", "--uid=bob -c8"}),
              ElementsAre("n3", "n3", "n[3-4]", "AssocGrpNodeLimit", "AssocGrpNodeLimit"));
}

TEST(AccountingLimits, AnyGpuPassesALimitOnOneTypeButCountsAgainstIt) {
  EXPECT_THAT(Campus{.normal = "MaxTRESPerUser=gres/gpu:a100=1"}.place(
                  {"--uid=ann -p gpu -G2", "--uid=ann -p gpu -G a100:1"}),
              ElementsAre("g1", "QOSMaxGRESPerUser"));
}

TEST(AccountingLimits, RelativeOnesAreSharesOfThePartition) {
  EXPECT_THAT(
      Campus{.of_partition = "Flags=Relative:MaxTRESPerUser=cpu=25"}.place({"--uid=ann -n8", "--uid=ann"}),
      ElementsAre("n1", "QOSMaxCpuPerUserLimit"));
}

TEST(AccountingLimits, AJobThatOneHoldsKeepsNoNodesFromOthers) {
  const std::vector<std::string> jobs{"--uid=ann -N3 --exclusive", "--uid=ann -N2 --exclusive", "--uid=cy"};
  EXPECT_THAT(Campus{.science = "GrpTRES=node=4"}.place(jobs),
              ElementsAre("n[1-3]", "AssocGrpNodeLimit", "n4"));
  EXPECT_THAT(
      (Campus{.settings = "SchedulerParameters=assoc_limit_stop", .science = "GrpTRES=node=4"}.place(jobs)),
      ElementsAre("n[1-3]", "AssocGrpNodeLimit", "Priority"));
  EXPECT_THAT(Campus{.science = "MinPrioThresh=5"}.place(jobs), ElementsAre("n[1-3]", "Resources", "n4"));
}

TEST(AccountingLimits, AJobHeldForItsLayoutStartsOnceOthersChangeThat) {
  EXPECT_THAT(
      Campus{.science = "MaxTRESPerNode=cpu=4"}.place({"--uid=ann -n8", "--uid=cy -N4 --ntasks-per-node=4"}),
      ElementsAre("n[1-2]", "n[1-4]"));
}

TEST(AccountingLimits, PastUsageCountsAgainstABudget) {
  const Cluster cluster = test::cluster_of(Campus{.science = "GrpTRESMins=cpu=1000"}.files());
  const auto is_held_after = [&](double minutes) {
    Scheduler scheduler(cluster,
                        {.association_usage = {{{"physics", "bob"}, {.tres_minutes = {{"cpu", minutes}}}}}});
    const JobRequest request = parse_sbatch("--uid=ann -t 60", newest_release)->request;
    return limit_holding(scheduler, scheduler.admit(request)->candidates.front()).has_value();
  };
  EXPECT_FALSE(is_held_after(999));
  EXPECT_TRUE(is_held_after(1000));
}

TEST(AccountingLimits, AreExplainedWithTheirPlaceAndTheJobsThatCount) {
  test::Desk desk(Campus{.normal = "MaxWall=60", .science = "GrpTRES=cpu=6"}.files());
  for (const char* job : {"--uid=bob -n4", "--uid=cy -n4", "--uid=ann"}) desk.submit(job);
  const auto holding = limit_holding(desk.scheduler, desk.admit("--uid=ann -n2"));
  ASSERT_TRUE(holding);
  EXPECT_EQ(holding->text.sentence,
            "account science has GrpTRES=cpu=6 (accounts.cfg:6); it uses 5 CPUs, and this job needs 2 CPUs");
  EXPECT_THAT(jobs_counted(desk.placer.engine(), *holding), ElementsAre(0, 2));
  EXPECT_EQ(lasting_obstacle(desk.scheduler, desk.admit("--uid=ann -n2")), std::nullopt);
  EXPECT_EQ(lasting_obstacle(desk.scheduler, desk.admit("--uid=ann -t 90")),
            "QOS normal has MaxWall=1:00:00 (accounts.cfg:1), and this job needs 1:30:00");
}

TEST(AccountingLimits, ARejectionKeepsTheNumbersOfItsMoment) {
  test::Desk desk(
      Campus{.normal = "Flags=DenyOnLimit:MaxSubmitJobsPU=1", .science = "MaxTRESPerJob=cpu=1"}.files());
  desk.submit("--uid=ann -n2");
  desk.submit("--uid=ann");
  EXPECT_EQ(desk.placer.placements(0).back().rejection_detail,
            "account science has MaxTRESPerJob=cpu=1 (accounts.cfg:6), and this job needs 2 CPUs");
}

TEST(AccountingLimits, OnlyTheFirstCutsATimeThatALimitGave) {
  EXPECT_THAT((Campus{.enforce = "safe", .science = "MaxWall=500:GrpWall=100"}.place({"--uid=ann"})),
              ElementsAre("AssocGrpWallLimit"));
  EXPECT_THAT((Campus{.enforce = "safe", .science = "GrpWall=100"}.place({"--uid=ann"})), ElementsAre("n1"));
  EXPECT_THAT((Campus{.normal = "Priority=1", .ann = "GrpWall=400:MaxWall=120"}.place({"--uid=ann"})),
              ElementsAre("n1"));
}

TEST(AccountingLimits, CountAJobAsSubmittedToItsFirstQosWhicheverItStartsUnder) {
  const Campus campus{.normal = "Priority=2:MaxWall=10:GrpSubmitJobs=1"};
  EXPECT_THAT(campus.place({"--uid=ann --qos=normal,high -t 30", "--uid=ann -t 5"}),
              ElementsAre("n1", "rejected: QOSGrpSubmitJobsLimit"));
}

TEST(AccountingLimits, FreeUpAsTimePasses) {
  const auto starts = [](const Campus& campus, std::string_view jobs) {
    return Simulated(campus.files(), jobs).starts();
  };
  EXPECT_THAT(starts({.science = "GrpJobs=1"}, "runs=10 --uid=ann\nruns=10 --uid=bob\nruns=10 --uid=cy\n"),
              ElementsAre(0, 10, 0));
  EXPECT_THAT(starts({.science = "MaxSubmitJobs=2"},
                     "runs=10 --uid=ann -a 1-2\nat=5 runs=1 --uid=ann\nat=15 runs=1 --uid=ann -a 1-3\nat=15 "
                     "runs=1 --uid=ann\n"),
              ElementsAre(0, 0, never, never, never, never, 15));
  // The first has 40 of its 60 minutes left at the fourth PriorityCalcPeriod.
  EXPECT_THAT(starts({.science = "GrpTRESRunMins=cpu=100"}, "--uid=ann -t 60\n--uid=bob -t 60\n"),
              ElementsAre(0, 1200));
  EXPECT_THAT(starts({.science = "GrpTRESRunMins=cpu=100"}, "--uid=ann -t 60\n--uid=bob -t 101\n"),
              ElementsAre(0, never));
  // A job that waits in two partitions no longer counts in the QOS of the one that it did not start in.
  EXPECT_THAT(
      starts({.of_partition = "GrpSubmitJobs=2"},
             "runs=50 --uid=cy -N4 --exclusive\nruns=50 --uid=ann -p cpu,gpu\nat=1 runs=5 --uid=bob\n"),
      ElementsAre(0, 0, 50));
}

TEST(LimitFactor, OfTheSecondQosLeavesAJobTheNodesThatAreCountedAlready) {
  Campus campus{.high = "LimitFactor=0.5", .science = "GrpTRES=node=1"};
  const std::vector<std::string> jobs{"--uid=ann", "--uid=ann -q high"};
  EXPECT_THAT(campus.place(jobs), ElementsAre("n1", "AssocGrpNodeLimit"));
  campus.of_partition = "MaxJobsPU=9";
  EXPECT_THAT(campus.place(jobs), ElementsAre("n1", "n1"));
}

TEST(AccountingLimits, OnSubmissionCountTheCpusBeforeMaxMemPerCpuAddsMore) {
  const test::Campus campus{.cpu = "MaxMemPerCPU=2000", .normal = "MaxTRESPerJob=cpu=2:Flags=DenyOnLimit"};
  EXPECT_THAT(campus.place({"--uid=ann -n1 --mem=8000", "--uid=ann -n2 --mem-per-cpu=4000"}),
              testing::Each("QOSMaxCpuPerJobLimit"));
}

TEST(AccountingLimits, OnSubmissionCountDefMemPerGpuOnlyFrom2505) {
  const test::Campus campus{.settings = "DefMemPerGPU=4000",
                            .normal = "MaxTRESPerJob=mem=3000:Flags=DenyOnLimit"};
  const std::vector<std::string> job{"--uid=ann -p gpu --gres=gpu:1"};
  EXPECT_THAT(campus.place(job, Release::v24_11), testing::ElementsAre("QOSMaxMemoryPerJob"));
  EXPECT_THAT(campus.place(job, Release::v26_05), testing::ElementsAre("rejected: QOSMaxMemoryPerJob"));
}

}  // namespace
}  // namespace confc::scheduling
