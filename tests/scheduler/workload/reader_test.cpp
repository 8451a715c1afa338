#include "scheduler/workload/reader.h"

#include <gmock/gmock.h>

#include "tests/scheduler/workloads.h"

namespace confc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(JobsFile, NumbersJobsExpandsArraysAndSharesKinds) {
  const Workload workload =
      workload_in("# note\r\nat=5 runs=9 -n2\r\n\r\n-n 2\r\n-n2 -a 3,7%1\r\n-a 0-99999999");
  EXPECT_THAT(job_ids(workload), ElementsAre("1", "2", "3_3", "3_7", "4"));
  EXPECT_EQ(workload.jobs[0].submit, 5);
  EXPECT_EQ(workload.jobs[0].runs, 9);
  EXPECT_EQ(workload.jobs[0].kind, workload.jobs[1].kind);
  EXPECT_EQ(workload.groups[2].max_running, 1U);
}

TEST(JobsFile, SkipsBadRecordsOnlyWhenAskedAndCountsThem) {
  constexpr std::string_view text = "-n 1\nruns=x -n 1\n-n 3\n";
  EXPECT_THAT(workload_error(text), testing::StartsWith("w:2:"));
  const auto read = try_workload(text, {.skip_bad = true});
  EXPECT_THAT(job_ids(read->workload), ElementsAre("1", "3"));
  EXPECT_EQ(read->report.bad_count, 1U);
  EXPECT_EQ(read->report.first_bad.at(0).line, 2);
  EXPECT_FALSE(try_workload("nothing good\n", {.skip_bad = true}));
}

TEST(JobsFile, ARepeatedLineHasItsOwnTimes) {
  const Workload workload = workload_in(
      "at=1 runs=2 -n2 -J a --uid=ann\nat=3 cancel=9 -n2 -J a --uid=ann\nat=4 AT=6 -n2\nat=5 AT=6 -n2\n");
  EXPECT_EQ(workload.jobs[1].submit, 3);
  EXPECT_EQ(workload.jobs[1].runs, never);
  EXPECT_EQ(workload.jobs[1].cancel, 9);
  EXPECT_EQ(workload.request_of(workload.jobs[1]).name, "a");
  EXPECT_EQ(workload.jobs[3].submit, 6);
  EXPECT_THAT(workload_error("-n2\nat=5 cancel=1 -n2\n"), HasSubstr("w:2:"));
}

TEST(JobsFile, LinesThatDifferOnlyInNamesKeepTheirOwn) {
  const Workload workload = workload_in(
      "--uid=ann -A a -q x -J one\n--uid=bob -A b -q y -J two\n--comment --uid=cy\n-J a -J b\n-J 'c d' "
      "--uid=@\n");
  EXPECT_EQ(workload.request_of(workload.jobs[1]).owner, (JobOwner{"bob", "b", "y"}));
  EXPECT_EQ(workload.request_of(workload.jobs[1]).name, "two");
  EXPECT_EQ(workload.request_of(workload.jobs[2]).owner.user, "");
  EXPECT_EQ(workload.request_of(workload.jobs[3]).name, "b");
  EXPECT_EQ(workload.request_of(workload.jobs[4]).name, "c d");
}

TEST(WorkloadFile, MayBeGzippedAndComeInAnyPieces) {
  using namespace std::string_literals;
  const std::string packed =
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xd3\xcd\x33\xe2\x02\x00\xba\xf3\xf0\x3c\x04\x00\x00\x00"s;
  const MemoryFileSystem files({});
  WorkloadReader reader(files, "w", {});
  for (const char& byte : packed + packed) ASSERT_TRUE(reader.add({&byte, 1}));
  EXPECT_THAT(job_ids(reader.finish().value().workload), ElementsAre("1", "2"));
  EXPECT_THAT(workload_error(packed.substr(0, packed.size() - 3)),
              HasSubstr("w: the compressed file is cut short"));
  EXPECT_THAT(workload_error(packed + "rubbish"), HasSubstr("cannot be unpacked"));
  EXPECT_THAT(workload_error("BZh91AY"), HasSubstr("bzcat"));
}

TEST(Sacct, AJobHasAUserAnAccountAndAQos) {
  const auto read =
      try_workload("JobID|Submit|Elapsed|User|Account|QOS\n1|5|1:00|ann|physics|long\n2|6|1:00|ann|art|\n");
  const Workload& workload = read.value().workload;
  EXPECT_EQ(workload.request_of(workload.jobs[0]).owner, (JobOwner{"ann", "physics", "long"}));
  EXPECT_EQ(workload.request_of(workload.jobs[1]).owner, (JobOwner{"ann", "art", ""}));
  EXPECT_EQ(workload.kinds.size(), 1U);
}

TEST(Sacct, ReadsColumnsInAnyOrderAndCase) {
  const auto read = try_workload(
      "STATE|jobname|JobID|End|start|Submit|Timelimit|NNodes|ReqTRES|User|Partition\n"
      "COMPLETED|a|b|7|2024-03-01T01:00:00|2024-03-01T00:00:00|2024-02-29T23:00:00|1-00:00:00|2|"
      "cpu=8,gres/gpu=4,gres/gpu:v100=4,mem=1.50G,node=1|ann|gpu\n"
      "COMPLETED|batch|7.batch|2024-03-01T01:00:00|2024-03-01T00:00:00|2024-03-01T00:00:00||1|||\n");
  ASSERT_TRUE(read) << to_string(read.error());
  const Workload& workload = read->workload;
  ASSERT_THAT(job_ids(workload), ElementsAre("7"));
  EXPECT_EQ(read->report.steps, 1U);
  EXPECT_EQ(workload.jobs[0].submit, 0);
  EXPECT_EQ(workload.jobs[0].runs, 3600);
  EXPECT_EQ(workload.texts[workload.jobs[0].name], "a|b");
  EXPECT_EQ(workload.owners[workload.jobs[0].owner].user, "ann");
  EXPECT_EQ(workload.kinds[0].time_limit, 1440U);
  const Resources& asked = workload.resources_of(0);
  EXPECT_EQ(asked.max_nodes, 2U);
  EXPECT_EQ(asked.tasks, 8U);
  EXPECT_EQ(asked.memory_per_node, 768U);
  EXPECT_THAT(asked.gres, ElementsAre(GresRequest{GresRequest::Per::node, "gpu", "v100", 2}));
}

TEST(Sacct, ReadsJobsThatNeverStartedOrEnded) {
  const Workload workload = workload_in(
      "JobID|State|Submit|Eligible|Start|End|Elapsed|Timelimit|ReqCPUS|ReqMem|\n"
      "1|CANCELLED by 5|1000|1000|None|1060|00:00:00|10:00|1|2Gc|\n"
      "2|CANCELLED by 5|1000|1000|1090|1090|00:00:00|10:00|1|0n|\n"
      "3_[1-2%1]|PENDING|1010|Unknown|Unknown|Unknown|00:00:00|Partition_Limit|1|0?|\n"
      "4_9|RUNNING|1020|1025|1030|Unknown|1-00:00:05|UNLIMITED|1||\n");
  ASSERT_THAT(job_ids(workload), ElementsAre("1", "2", "3_1", "3_2", "4_9"));
  EXPECT_EQ(workload.jobs[0].cancel, 60);
  EXPECT_EQ(workload.resources_of(0).memory_per_cpu, 2048U);
  EXPECT_EQ(workload.jobs[1].cancel, 90);
  EXPECT_EQ(workload.jobs[2].runs, never);
  EXPECT_EQ(workload.jobs[4].begin, 25);
  EXPECT_EQ(workload.jobs[4].runs, 2 * 86405);
  EXPECT_TRUE(workload.request_of(workload.jobs[2]).hold);
}

TEST(Sacct, WarnsWhenItMustGuessTheCpus) {
  EXPECT_THAT(try_workload("JobID|Submit|Elapsed|NCPUS\n1|5|1:00|\n")->report.warnings.at(0).text,
              HasSubstr("CPUs"));
  EXPECT_THAT(try_workload("JobID|Submit|Elapsed|NCPUS\n1|5|1:00|2\n")->report.warnings, testing::IsEmpty());
}

TEST(Sacct, NamesWhatIsWrong) {
  const std::string header = "JobID|Submit|Start|End\n";
  EXPECT_THAT(workload_error(header + "1|2024-02-30T00:00:00|1|2\n"),
              HasSubstr("w:2: cannot read '2024-02-30"));
  EXPECT_THAT(workload_error(header + "1|1|5|2\n"), HasSubstr("ends before it starts"));
  EXPECT_THAT(workload_error(header + "1|Unknown|1|2\n"), HasSubstr("no submit time"));
  EXPECT_THAT(workload_error(header + "1|1\n"), HasSubstr("2 fields"));
  EXPECT_THAT(workload_error(header + "1_[x]|1|1|2\n"), HasSubstr("w:2:"));
  EXPECT_THAT(workload_error("JobID|Start|End\n"), HasSubstr("no Submit column"));
  EXPECT_THAT(workload_error("1|1|1|2\n"), HasSubstr("--noheader"));
}

TEST(Swf, ReadsRecords) {
  const Workload workload = workload_in(
      "; Version: 2.2\n"
      "  10 5 3 100 4 -1 -1 8 90 2048 1 7 1 1 1 1 -1 -1\n"
      "12\t9 20 -1 2 -1 -1 -1 -1 -1 5 7 1 1 1 1 10 0\n");
  ASSERT_THAT(job_ids(workload), ElementsAre("10", "12"));
  EXPECT_EQ(workload.jobs[0].submit, 5);
  EXPECT_EQ(workload.jobs[0].runs, 100);
  EXPECT_EQ(workload.kinds[0].time_limit, 2U);
  EXPECT_EQ(workload.resources_of(0).tasks, 8U);
  EXPECT_EQ(workload.resources_of(0).memory_per_cpu, 2U);
  EXPECT_EQ(workload.resources_of(1).tasks, 2U);
  EXPECT_EQ(workload.jobs[1].cancel, 29);
  EXPECT_EQ(workload.request_of(workload.jobs[1]).dependencies.all.at(0).job, 1U);
}

TEST(Swf, CountsJobsWithoutASizeAndKnowsRealStarts) {
  const auto read = try_workload(
      "; UnixStartTime: 1000\n1 5 3 0 -1 -1 -1 -1 90 -1 5 7 1 1 1 1 -1 -1\n"
      "2 9 20 4 2 -1 -1 -1 -1 -1 1 7 1 1 1 1 1 0\n");
  ASSERT_THAT(job_ids(read.value().workload), ElementsAre("2"));
  EXPECT_EQ(read->report.sizeless, 1U);
  EXPECT_EQ(read->workload.epoch, 1000);
  EXPECT_EQ(read->workload.jobs[0].real_start, 29);
  EXPECT_EQ(read->workload.groups[0].dependencies, 0U);
}

TEST(Swf, NamesWhatIsWrong) {
  EXPECT_THAT(workload_error("1 0 0 5\n"), HasSubstr("w:1: the record has 4 fields"));
  EXPECT_THAT(workload_error("1 0 0 5 -1 -1 -1 -1 -1 -1 1 1 1 1 1 1 -1 -1\n"), HasSubstr("processors"));
  EXPECT_THAT(workload_error("; x\n1 0 0 abc 1 -1 -1 -1 -1 -1 1 1 1 1 1 1 -1 -1\n"),
              HasSubstr("w:2: field 4"));
}

}  // namespace
}  // namespace confc
