#include "live/job_details.h"

#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "live/job_options.h"
#include "live/priority.h"
#include "live/usage.h"

namespace confc::live {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

// As 22.05 prints it, less some keys that are not read.
std::string running_record(const std::string& id, const std::string& name, const std::string& comment = "") {
  return fmt::format(
      "JobId={} JobName={} UserId=ann(2001) GroupId=staff(50) MCS_label=N/A Priority=10350 Nice=-5 "
      "Account=phys "
      "JobState=RUNNING Reason=None Dependency=(null) Requeue=1 EligibleTime=1700 AccrueTime=1701 "
      "Partition=main "
      "NodeList=n[1-2] NumNodes=2 NumCPUs=20 NumTasks=20 CPUs/Task=1 TRES=cpu=20,mem=2000M,node=2 "
      "JOB_GRES=(null)   "
      "Nodes=n1 CPU_IDs=4-7,10-15 Mem=1000 GRES=gpu:a:1(IDX:0),lic(CNT:2)   Nodes=n2 CPU_IDs=2-11 Mem=900 "
      "GRES= "
      "MinCPUsNode=1 MinMemoryCPU=100M Features=f&g OverSubscribe=OK Command=(null) WorkDir=/tmp Comment={} "
      "StdErr=/dev/null StdOut=/dev/null Power= TresPerNode=gres:gpu:1 \n",
      id, name, comment);
}

LiveJob running_job(const std::string& id, const std::string& name) {
  return {.id = id, .shown_id = id, .user = "ann", .name = name, .state = JobState::running};
}

std::string options_for(const std::string& fields) {
  return sbatch_options_of(ScontrolRecord("JobId=1 " + fields));
}

TEST(JobDetails, HaveTheCoresAndDevicesOfEachNode) {
  std::vector jobs{running_job("7", "wrap")};
  ASSERT_TRUE(add_details(jobs, running_record("7", "wrap")));
  const LiveJob& job = jobs[0];
  EXPECT_THAT(job.shares, ElementsAre(FieldsAre("n1", "4-7,10-15", 1000, "gpu:a:1(IDX:0),lic(CNT:2)"),
                                      FieldsAre("n2", "2-11", 900, "")));
  EXPECT_EQ(job.options, "--nodes=2 --ntasks=20 --gres=gpu:1 --mem-per-cpu=100M");
  EXPECT_THAT(std::tie(job.nice, job.priority, job.cpus, job.accrue_time, job.constraint),
              FieldsAre(-5, 10350, 20, 1701, "f&g"));
}

TEST(JobDetails, UsersTextStaysText) {
  const std::string name = "a UserId=ann(1) NumTasks=9\nb Command=";
  std::vector jobs{running_job("7", name), running_job("8", "x"), running_job("9", "y")};
  ASSERT_TRUE(add_details(jobs, running_record("7", name, "TresPerJob=gres:gpu:8\nmore") +
                                    running_record("8", "x") +
                                    running_record("9", "y", "\n" + running_record("8", "x") + "JobId=99 ")));
  ASSERT_EQ(jobs.size(), 3U);
  EXPECT_EQ(jobs[0].options, "--nodes=2 --ntasks=20 --gres=gpu:1 --mem-per-cpu=100M");
  EXPECT_EQ(jobs[1].options, "");
  EXPECT_THAT(jobs[1].shares, IsEmpty());
}

TEST(JobDetails, JobsMayComeAndGoBetweenTheCalls) {
  std::vector jobs{running_job("6", "gone"), running_job("7", "wrap")};
  jobs[1].state = JobState::pending;
  ASSERT_TRUE(add_details(jobs, running_record("7", "wrap") + running_record("8", "new")));
  ASSERT_EQ(jobs.size(), 1U);
  EXPECT_THAT(jobs[0].shares, IsEmpty());
  ASSERT_TRUE(add_details(jobs, "No jobs in the system\n"));
  EXPECT_THAT(jobs, IsEmpty());
}

TEST(JobDetails, AnAnswerThatIsCutOrSomethingElseIsAnError) {
  std::vector jobs{running_job("7", "wrap")};
  for (const std::string& text :
       {running_record("7", "wrap").substr(0, 200), std::string(), std::string("Welcome\n")})
    EXPECT_FALSE(add_details(jobs, text)) << text;
}

TEST(JobOptions, LeaveOutSlurmsEstimates) {
  EXPECT_EQ(options_for("NumNodes=3 NumCPUs=40 NumTasks=40 ReqTRES=cpu=40,node=1"), "--ntasks=40");
  EXPECT_EQ(options_for("NumNodes=1-40 NumCPUs=1 NumTasks=40 ReqTRES=cpu=1,node=1"),
            "--ntasks=40 --overcommit");
  EXPECT_EQ(options_for("NumNodes=2-2 NumCPUs=2 NumTasks=2 TRES=cpu=2,node=2"), "--nodes=2");
  EXPECT_EQ(options_for(
                "NumNodes=2-2 NumCPUs=8 NumTasks=4 CPUs/Task=2 ReqTRES=cpu=8,node=1 NtasksPerN:B:S:C=4:0:*:* "
                "MinCPUsNode=8 MinMemoryNode=1500M"),
            "--nodes=1-2 --cpus-per-task=2 --ntasks-per-node=4 --mem=1500M");
}

TEST(JobOptions, TellAPartitionsDefaultsFromTheJobsOwn) {
  EXPECT_EQ(
      options_for("NumCPUs=1 NumTasks=1 MinMemoryCPU=100M CpusPerTres=gres:gpu:2 MemPerTres=gres:gpu:1024 "
                  "TresPerJob=gres:gpu:2"),
      "--gpus=2 --cpus-per-gpu=2 --mem-per-gpu=1024");
  EXPECT_EQ(options_for(
                "NumCPUs=2 NumTasks=2 MinMemoryTRES=300M MemPerTres=gpu:300 TresPerTask=cpu=1,gres/gpu:a=1"),
            "--ntasks=2 --gpus-per-task=a:1");
}

TEST(JobOptions, KnowEachReleasesWordsForSharing) {
  for (const auto& [fields, options] : {std::pair{"OverSubscribe=NO", "--exclusive"},
                                        {"OverSubscribe=OK", "--mincpus=1"},
                                        {"OverSubscribe=USER", "--exclusive=user"},
                                        {"OverSubscribe=NO Exclusive=NO", "--mincpus=1"},
                                        {"OverSubscribe=NO Exclusive=NODE", "--exclusive"},
                                        {"OverSubscribe=YES Exclusive=NO", "--oversubscribe"}})
    EXPECT_EQ(options_for(fields), options) << fields;
}

TEST(JobDetails, GresAndDependenciesAreCutIntoItems) {
  EXPECT_THAT(held_gres_in("gpu:a:2(IDX:0,3),shard:3(-/4,3/4),lic(CNT:2),nic:(null):0(IDX:N/A),disk:7"),
              ElementsAre(FieldsAre(FieldsAre("gpu", "a", 2), "0,3", IsEmpty()),
                          FieldsAre(FieldsAre("shard", "", 3), "", ElementsAre(0, 3)),
                          FieldsAre(FieldsAre("lic", "", 2), "", IsEmpty()),
                          FieldsAre(FieldsAre("nic", "", 0), "", IsEmpty()),
                          FieldsAre(FieldsAre("disk", "", 7), "", IsEmpty())));
  EXPECT_THAT(dependencies_in("afterany:3_*(unfulfilled),after:2+5(failed),singleton(unfulfilled)"),
              ElementsAre(FieldsAre("afterany", "3_*", false), FieldsAre("after", "2", true),
                          FieldsAre("singleton", "", false)));
}

TEST(Sprio, GivesAJobARowForEachPartition) {
  std::vector<LiveJob> jobs{{.id = "11"}};
  ASSERT_TRUE(add_priorities(jobs,
                             "JOBID|PARTITION|PRIORITY|SITE|AGE|ASSOC|FAIRSHARE|JOBSIZE|PARTITION|QOS|TRES\n"
                             "11|main|10147|-1|2|3|10000|141|4|5|cpu=6,gres/gpu=1\n11|b|9|0|0|0|0|9|0|0|\n"
                             "12|b|9|0|0|0|0|9|0|0|\n"));
  EXPECT_THAT(jobs[0].priorities, ElementsAre(FieldsAre("main", 10147, -1, 2, 3, 10000, 141, 4, 5, 7),
                                              FieldsAre("b", 9, 0, 0, 0, 0, 9, 0, 0, 0)));
  EXPECT_FALSE(add_priorities(jobs, "You are not running a supported priority plugin\n"));
}

TEST(ControllerUsage, IsReadForAssociationsAndQosWithTheirFairShares) {
  const std::string text =
      "Current Association Manager state\nUser Records\nUserName=ann(2001) DefAccount=phys "
      "AdminLevel=Operator\n"
      "UserName=bob(2002) DefAccount=phys AdminLevel=None\nAssociation Records\n"
      "ClusterName=lab Account=phys UserName=bob(2002) Partition=b ID=6 UsageRaw/Norm/Efctv=120.50/0.00/0.00 "
      "GrpWall=N(0.10) GrpTRESMins=cpu=600(42),mem=N(0),gres/gpu=N(3) GrpTRESRunMins=cpu=N(9)\n"
      "QOS Records\nQOS=hi(2) UsageRaw=7.250000 GrpWall=90(30.00) GrpTRESMins=cpu=N(0) "
      "GrpTRESRunMins=cpu=N(0)\n";
  auto usage = read_usage(text).value();
  ASSERT_TRUE(add_fair_shares(usage, "Account|User|Partition|FairShare\n phys|||\n  phys|bob|b|0.250000\n"));
  using testing::Pair;
  EXPECT_THAT(usage, ElementsAre(FieldsAre("", "phys", "bob", "b", 120.5, 0.1,
                                           ElementsAre(Pair("cpu", 42), Pair("gres/gpu", 3)), 0.25),
                                 FieldsAre("hi", "", "", "", 7.25, 30, IsEmpty(), std::nullopt)));
  EXPECT_TRUE(is_operator(text, "ann"));
  EXPECT_FALSE(is_operator(text, "bob"));
  EXPECT_FALSE(read_usage(text.substr(0, 200)));
}

}  // namespace
}  // namespace confc::live
