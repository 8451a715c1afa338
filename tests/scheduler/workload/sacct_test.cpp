#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/schema/value.h"
#include "scheduler/workload/events.h"
#include "tests/scheduler/workloads.h"
#include "tests/support/cluster.h"

namespace confc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each job as "id name user partition constraint submit+runs".
std::vector<std::string> jobs_in(std::string_view text, const WorkloadOptions& options = {}) {
  const Workload workload = workload_in(text, options);
  std::vector<std::string> all;
  for (const WorkloadJob& job : workload.jobs) {
    const JobRequest request = workload.request_of(job);
    all.push_back(fmt::format("{} {} {} {} {} {}+{}", workload.texts[job.id], request.name,
                              request.owner.user, request.leader().partitions.at(0),
                              request.leader().constraint, job.submit, job.runs));
  }
  return all;
}

TEST(SacctTable, IsReadHoweverItWasSaved) {
  for (const char* text :
       {"$ sacct -o "
        "User,JobID,Submit\n\nJobID|JobName|User|Partition|Submit|Elapsed|ReqTRES\n7|a,b|ann|p|5|1:00|cpu=1,"
        "node=1",
        "JobID,JobName,User,Partition,Submit,Elapsed,ReqTRES\r\n7,\"a,b\",ann,p,5,1:00,\"cpu=1,node=1\"\r\n,,"
        ",,,,\r\n",
        "\"JobID\";\"JobName\";\"User\";\"Partition\";\"Submit\";\"Elapsed\"\n\"7\";\"a,b\";\"ann\";\"p\";"
        "\"5\";\"1:00\"\n",
        "JobID\tJobName\tUser\tPartition\tSubmit\tElapsed\t\n7\ta,b\tann\tp\t2026-03-01 10:01\t1:00\t\n",
        "JobID^^JobName^^User^^Partition^^Submit^^Elapsed\n7^^a,b^^ann^^p^^2026-03-01T10:01:00+01:00^^1:00^^"
        "\n",
        ",JobID,JobName,Submit,User,Partition,Elapsed,ReqTRES\n0,7,a,b,5,ann,p,1:00,cpu=1,node=1\n",
        "JobID JobName User Partition Submit Elapsed\n----- ------- ---- --------- ------ -------\n"
        "7         a,b  ann         p      5    1:00\n"})
    EXPECT_THAT(jobs_in(text), ElementsAre("7 a,b ann p  0+60")) << text;
  EXPECT_THAT(
      workload_error("JobID Submit Elapsed User\n----- ------ ------- ----\n7          5    1:00 bar+\n"),
      HasSubstr("w:3: the column User is too narrow"));
}

TEST(SacctTable, TextMayHoldDelimitersAndLineBreaks) {
  EXPECT_THAT(jobs_in("JobID|JobName|Submit|SubmitLine|Elapsed|User|Partition|WorkDir\n"
                      "1|a|b|1800000000|env | sort|1:00|ann|p|/x|y\n"
                      "2|c|1800000001|date\n\n# d\nenv | sort|1:00|ann|p|/x\ny\n"
                      "3|d|1800000002|a|b|c|d|e\nf|1:00|ann|p|/\n"),
              ElementsAre("1 a|b ann p  0+60", "2 c ann p  1+60", "3 d ann p  2+60"));
  EXPECT_THAT(
      jobs_in(
          "DBIndex|JobID|JobName|Submit|Elapsed|User|Partition\n6378938927314920448|1|a|b|5|1:00|ann|p\n"),
      ElementsAre("1 a|b ann p  0+60"));
}

TEST(SacctTable, KnownNamesSettleWhereADelimiterBelongs) {
  const std::string doubtful =
      "JobID|JobName|User|Partition|Constraints|Submit|Elapsed\n1|j|ann|p|a|b|5|1:00\n";
  EXPECT_THAT(workload_error(doubtful),
              HasSubstr("w:2: the record has a | too many, which may belong to JobName or to Constraints"));
  EXPECT_THAT(jobs_in(doubtful + "2|k|ann|p||5|1:00\n"), testing::Contains("1 j ann p a|b 0+60"));
  const Cluster cluster = test::cluster_of("NodeName=n1\nPartitionName=a Nodes=n1\n");
  EXPECT_THAT(jobs_in(doubtful, {.cluster = &cluster}), ElementsAre("1 j|ann p a b 0+60"));
}

TEST(SacctTable, ABrokenRowSwallowsNoOther) {
  const std::string text =
      "JobID|JobName|User|Partition|Submit|Elapsed\n1|a|ann\n2|b|ann|p|1800000000|1:00\n"
      "3|ann|p|1800000000|1:00\n4|ann|p|1800000000|1:00\n";
  EXPECT_THAT(workload_error(text), HasSubstr("w:2: the record has 3 fields"));
  const auto read = try_workload(text, {.skip_bad = true});
  EXPECT_THAT(job_ids(read.value().workload), ElementsAre("2"));
  EXPECT_EQ(read->report.bad_count, 3U);
}

TEST(SacctTable, JoinedExportsHaveEachJobOnce) {
  const auto read = try_workload(
      "JobID|State|Submit|Elapsed\n1|RUNNING|5|1:00\n2_[1-2]|PENDING|6|0:00\n"
      "JobID|Submit|Elapsed\n1|5|3:00\n2_1|6|1:00\n1|900|1:00\n");
  ASSERT_THAT(job_ids(read.value().workload), ElementsAre("2_2", "1", "2_1", "1"));
  EXPECT_EQ(read->workload.jobs[1].runs, 180);
  EXPECT_EQ(read->report.repeated, 2U);
}

TEST(SacctRows, ARunningJobRunsOn) {
  const auto read = try_workload(
      "JobID|State|Submit|Start|End|Elapsed|Timelimit|NCPUS|Reservation\n1|RUNNING|100|110|Unknown|5:00|60:"
      "00|1|course\n");
  const Workload& workload = read.value().workload;
  EXPECT_EQ(workload.jobs[0].runs, never);
  EXPECT_EQ(workload.jobs[0].real_start, 10);
  EXPECT_EQ(workload.epoch, 100);
  EXPECT_EQ(workload.counts_until, 310);
  EXPECT_EQ(workload.kinds[0].reservation, "course");
  EXPECT_THAT(read->report.warnings.at(0).text, HasSubstr("still running"));
}

TEST(SacctRows, ComponentsMakeOneJobInAnyOrder) {
  const Workload workload =
      workload_in("JobID|Submit|Elapsed|NCPUS\n5+1|9|2:00|8\n4|9|1:00|1\n5+0|9|1:00|2\n");
  ASSERT_THAT(job_ids(workload), ElementsAre("5+0", "4"));
  EXPECT_EQ(workload.jobs[0].runs, 120);
  EXPECT_EQ(workload.request_of(workload.jobs[0]).components.at(1).tasks, 8U);
  EXPECT_EQ(workload.texts[workload.parts.at(0).id], "5+1");
}

TEST(SacctRows, WholeNodesThatNothingElseExplainsMeanExclusive) {
  const Cluster cluster = test::cluster_of(
      "SelectType=select/cons_tres\nNodeName=n1 Sockets=1 CoresPerSocket=4 ThreadsPerCore=2\n"
      "PartitionName=p Nodes=n1\nPartitionName=whole Nodes=n1 OverSubscribe=EXCLUSIVE\n");
  const Workload workload = workload_in(
      "JobID|Submit|Elapsed|Partition|ReqCPUS|AllocTRES\n1|5|1:00|p|1|cpu=8,gres/"
      "tmp=10G\n2|5|1:00|p|7|cpu=8\n3|5|1:00|whole|1|cpu=8\n",
      {.cluster = &cluster});
  EXPECT_EQ(workload.resources_of(0).sharing, SharingOption::exclusive);
  EXPECT_EQ(workload.resources_of(0).gres.at(0).count, std::uint64_t{10} << 30);
  EXPECT_EQ(workload.resources_of(1).sharing, SharingOption::unset);
  EXPECT_EQ(workload.resources_of(2).sharing, SharingOption::unset);
}

TEST(SacctRows, JobsFromBeforeTheWindowStartAsTheyDidAndDoNotCount) {
  const auto with_numbers = [](int second) {
    return fmt::format(
        "JobID|Submit|Start|End\n1|0|5000|90100\n{}|100|95000|96000\n{}|90100|90100|90200\n{}|99000|99000|"
        "99900\n",
        second, second + 1, second + 2);
  };
  const Workload cut = workload_in(with_numbers(900));
  EXPECT_EQ(cut.counts_from, 90100);
  EXPECT_EQ(cut.jobs[0].begin, 5000);
  EXPECT_EQ(cut.jobs[1].begin, 90100);
  EXPECT_EQ(workload_in(with_numbers(900), {.warm_up = 60}).counts_from, 90160);
  EXPECT_EQ(workload_in(with_numbers(900), {.warm_up = 0}).jobs[0].begin, 0);
  EXPECT_EQ(workload_in(with_numbers(2)).counts_from, 0);
}

TEST(SacctJson, IsReadInItsOldAndItsNewForm) {
  const Workload workload = workload_in(R"({"meta": {"jobs": [1]}, "jobs": [
    {"job_id": 3, "name": "a]\"}", "user": "ann", "state": {"current": "COMPLETED"}, "array": {"job_id": 0, "task_id": null},
     "time": {"submission": 100, "eligible": 100, "start": 110, "end": 170, "elapsed": 60, "limit": 5}, "allocation_nodes": 2,
     "tres": {"requested": [{"type": "cpu", "name": null, "count": 4}, {"type": "gres", "name": "gpu", "count": 2}]}},
    {"job_id": 4, "state": {"current": ["PENDING"]}, "array": {"job_id": 4, "task": "0x12", "task_id": {"set": false}},
     "time": {"submission": 101, "eligible": 101, "start": 0, "end": 0, "limit": {"set": false, "infinite": true}}}]})");
  ASSERT_THAT(job_ids(workload), ElementsAre("3", "4_1", "4_4"));
  const JobRequest request = workload.request_of(workload.jobs[0]);
  EXPECT_EQ(request.name, "a]\"}");
  EXPECT_EQ(request.time_limit, 5U);
  EXPECT_EQ(request.leader().tasks, 4U);
  EXPECT_THAT(request.leader().gres, ElementsAre(GresRequest{GresRequest::Per::node, "gpu", "", 1}));
  EXPECT_EQ(workload.jobs[0].real_start, 10);
  EXPECT_EQ(workload.request_of(workload.jobs[1]).time_limit, unlimited);
  EXPECT_THAT(workload_error("{\"jobs\": [\n{\"job_id\": 1"), HasSubstr("cut short"));
  EXPECT_THAT(workload_error("{\"jobs\": [\n{\"job_id\": 1}]}"), HasSubstr("w:2: the job has no `time`"));
  EXPECT_THAT(workload_error("{\"nodes\": []}"), HasSubstr("no list of jobs"));
  EXPECT_THAT(workload_error(std::string(100, '[')), HasSubstr("nested too deeply"));
}

TEST(NodeEvents, AreOutagesUnlessPowerSavingMadeThem) {
  EventsFormat events(1000, 0);
  ASSERT_TRUE(events.add(
      "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\nc||900|Unknown||Cluster Registered TRES|\n"
      "c|n1|1500|Unknown|DRAIN*|a | b|root(0)\nc|n2|900|1200|DOWN*|x|\nc|n3|800|900|DOWN|x|\n"
      "c|n4|1100|1200|IDLE~|Powered down|\n"));
  ASSERT_TRUE(events.finish());
  EXPECT_THAT(events.outages, ElementsAre(testing::FieldsAre("n2", 0, 200, true),
                                          testing::FieldsAre("n1", 500, never, false)));
  EventsFormat other(0, 0);
  EXPECT_FALSE(other.add("JobID|Submit\n").and_then([&] { return other.finish(); }));
}

}  // namespace
}  // namespace confc
