#include <string>

#include <gmock/gmock.h>

#include "compiler/schema/value.h"
#include "live/snapshot.h"

namespace confc::live {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

const std::string job_header = "JOBID;;;;;;;;;;;;;;;;;;\n";

LiveNode node_with(const std::string& fields) { return read_nodes("NodeName=n1 " + fields + "\n")->at(0); }

LiveJob job_in(const std::string& state, const std::string& reason = "None") {
  return read_jobs(job_header + "7;7;bob;x;" + state + ";" + reason + ";main;;;;;;;;1;N/A;N/A;5:00;\n", ";")
      ->at(0);
}

TEST(Jobs, ANameCannotForgeARow) {
  const auto jobs = read_jobs(job_header +
                                  "squeue: warning: "
                                  "slow\n7;7_[1-5];bob;a|b\n8|8|eve;PENDING;Priority;main,b;;n2;;(null);"
                                  "physics;high;;12;N/A;N/A;UNLIMITED;\n",
                              ";");
  ASSERT_EQ(jobs->size(), 1U);
  const LiveJob& job = jobs->front();
  EXPECT_EQ(job.shown_id + job.user + job.name + job.required_nodes + job.reservation + job.account + job.qos,
            "7_[1-5]boba|b\n8|8|even2physicshigh");
  EXPECT_THAT(job.partitions, ElementsAre("main", "b"));
  EXPECT_EQ(job.submit_time, 12U);
  EXPECT_EQ(job.time_limit, unlimited);
}

TEST(Jobs, OneThatRunsIsNotHeldByTheLossOfItsReservation) {
  EXPECT_TRUE(job_in("RESV_DEL_HOLD").stuck());
  EXPECT_TRUE(read_jobs(job_header + "7;7;bob;x;RESV_DEL_HOLD;None;main;n1;;;;;;;1;2;9;5:00;\n", ";")
                  ->at(0)
                  .running());
}

TEST(Jobs, TheWaitingTasksOfAnArrayAreCounted) {
  const auto tasks = [](const char* id) { return LiveJob{.shown_id = id}.tasks(); };
  EXPECT_EQ(tasks("7_3"), 1U);
  EXPECT_EQ(tasks("7_[1-9:2,12%4]"), 6U);
  for (const char* cut : {"7_[1,3,...]", "7_[1-30", "7_[9-1]"}) EXPECT_EQ(tasks(cut), std::nullopt) << cut;
}

TEST(Jobs, RequestsAreReadInTheSpellingOfEveryRelease) {
  std::vector<LiveJob> jobs{{.id = "7"}, {.id = "8"}};
  ASSERT_TRUE(add_requests(jobs,
                           "JOBID;;;;;;;;\n7;2-3;4;1;64001M;gres:gpu:a100:2,gres:nic;N/A;a|b;\n"
                           "8;1;1;1;0;N/A;cpu=2,gres/gpu=4;(null);\n9;1;1;1;0;;;;\n",
                           ";"));
  EXPECT_THAT(jobs[0].request,
              FieldsAre(2, 3, 4, 1, 64001, ElementsAre(FieldsAre("gpu", "a100", 2), FieldsAre("nic", "", 1)),
                        IsEmpty(), "a|b"));
  EXPECT_EQ(jobs[1].request.memory, std::nullopt);
  EXPECT_THAT(jobs[1].request.gres_per_job, ElementsAre(FieldsAre("gpu", "", 4)));
}

TEST(Jobs, AreStuckWhoeverHoldsThem) {
  for (const char* reason : {"JobHeldUser", "launch failed requeued held", "DependencyNeverSatisfied"})
    EXPECT_TRUE(job_in("PENDING", reason).stuck()) << reason;
  EXPECT_TRUE(job_in("SPECIAL_EXIT", "job requeued in special exit state").stuck());
  EXPECT_FALSE(job_in("PENDING", "Priority").stuck());
  EXPECT_FALSE(job_in("RUNNING", "JobHeldAdmin").stuck());
  EXPECT_TRUE(job_in("EXPEDITING").pending());
}

TEST(Jobs, AStateOfALaterReleaseCountsAsRunning) {
  EXPECT_TRUE(job_in("MIGRATING").running());
  EXPECT_FALSE(job_in("TIMEOUT").running());
}

TEST(Readers, TakeNoGarbageForAnEmptyList) {
  EXPECT_THAT(*read_jobs(job_header, ";"), IsEmpty());
  EXPECT_THAT(*read_reservations("No reservations in the system\n"), IsEmpty());
  for (const std::string text :
       {"", "\n", "Segmentation fault\n", "NodeName=n1 CPUTot=2\n", "NodeName=n1 State=ID"}) {
    EXPECT_FALSE(read_nodes(text)) << text;
    EXPECT_FALSE(read_partitions(text)) << text;
    EXPECT_FALSE(read_reservations(text)) << text;
    EXPECT_FALSE(read_settings(text)) << text;
    EXPECT_FALSE(read_jobs(text, ";")) << text;
  }
  EXPECT_FALSE(read_jobs(job_header + "7;7;bob;x;RUNNING;\n", ";"));
  EXPECT_FALSE(read_jobs(job_header + "7", ";"));
}

TEST(Reservations, ANameMayHoldSpaces) {
  EXPECT_EQ(read_reservations("ReservationName=spring class StartTime=1 Nodes=n1\n")->at(0).name,
            "spring class");
}

TEST(Nodes, FreeTextHoldsNoKeys) {
  const LiveNode node = node_with("State=IDLE Comment=BIOS Version=2.1 Reason=Low battery");
  EXPECT_EQ(node.version, "");
  EXPECT_EQ(node.reason, "");
  EXPECT_EQ(node_with("State=DOWN Reason=wrong Version=3 [root@1]").version, "");
}

TEST(Nodes, AReasonKeepsItsOwnBrackets) {
  for (const std::string reason : {"DIMM [A1] is bad", "ask [bob@example.org]", "see [", "plain"}) {
    const LiveNode node = node_with("State=DOWN Reason=" + reason + " [ann@corp@1700000000] Comment=x [y@2]");
    EXPECT_EQ(node.reason, reason);
    EXPECT_EQ(node.reason_by, "ann@corp");
    EXPECT_EQ(node_with("State=DOWN Reason=" + reason + " Comment=(null)").reason, reason);
  }
}

TEST(Nodes, KnowTheStatesOfEveryRelease) {
  for (const std::string state : {"IDLE+CLOUD+POWER", "ALLOCATED#+CLOUD", "MIXED+CLOUD+POWERING_UP"})
    EXPECT_TRUE(node_with("State=" + state).powered_down()) << state;
  EXPECT_FALSE(node_with("State=MIXED+CLOUD+POWER_DOWN").powered_down()) << "it only waits for its jobs";
  EXPECT_TRUE(node_with("State=IDLE+DYNAMIC").state.stands_in);
  EXPECT_FALSE(node_with("State=IDLE+DYNAMIC_NORM").state.stands_in);
  EXPECT_TRUE(node_with("State=IDLE+EXTERNAL").down());
}

TEST(Nodes, OnlyTheControllersPhrasesAreARejection) {
  const auto rejected = [](const std::string& reason) {
    return node_with("State=IDLE+DRAIN Reason=" + reason).rejected();
  };
  EXPECT_TRUE(rejected("Low RealMemory (reported:1 < 100.00% of configured:2) [slurm@1]"));
  EXPECT_TRUE(rejected("gres/gpu count reported lower than configured (1 < 2) [slurm@1]"));
  EXPECT_FALSE(rejected("Low disk space [root@1]"));
  EXPECT_FALSE(rejected("gres/gpu 3 has ECC errors [root@1]"));
}

TEST(Ping, TheFirstControllerThatAnswersIsInCharge) {
  EXPECT_THAT(
      read_ping(
          "Slurmctld(primary) at a is DOWN\nSlurmctld(backup1) at b is UP\nSlurmctld(backup2) at c is UP\n"),
      ElementsAre("b", "c"));
  EXPECT_THAT(read_ping("sh: 1: scontrol: not found\n"), IsEmpty());
}

}  // namespace
}  // namespace confc::live
