#include <algorithm>
#include <array>
#include <random>

#include <gmock/gmock.h>

#include "scheduler/simulate/turnaround.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

std::vector<std::string> fates_with(std::vector<NodeOutage> outages, std::string_view jobs) {
  Simulated run(plain_nodes(2), jobs);
  run.workload.outages = std::move(outages);
  run.outcome = simulate(run.cluster, run.workload, {});
  return run.fates();
}

TEST(NodeOutages, ADrainedNodeFinishesItsJobAndTakesNoOther) {
  EXPECT_THAT(fates_with({{"n1", 50, 500, false}, {"n1", 400, 700, false}, {"elsewhere", 0, never, true}},
                         "runs=100\nruns=1000\nruns=10\n"),
              ElementsAre("completed 0-100 n1", "completed 0-1000 n2", "completed 700-710 n1"));
}

TEST(NodeOutages, ANodeThatGoesDownRequeuesOrEndsItsJob) {
  EXPECT_THAT(fates_with({{"n1", 50, never, true}}, "runs=100\n"), ElementsAre("completed 171-271 n2"));
  EXPECT_THAT(fates_with({{"n1", 50, never, true}}, "runs=100 --no-requeue\n"),
              ElementsAre("node_fail 0-50 n1"));
}

TEST(JobScripts, APrologLengthensAJobAndAnEpilogKeepsItsNodes) {
  EXPECT_THAT(
      Simulated(plain_nodes(1), "runs=100\nruns=100\n", {.prolog_time = 5, .epilog_time = 20}).fates(),
      ElementsAre("completed 0-105 n1", "completed 125-230 n1"));
}

TEST(JobScripts, AnEndUsesUpNoPassBeforeItsEpilogIsOver) {
  EXPECT_THAT(Simulated(plain_nodes(1), "runs=100\nruns=100\n", {.epilog_time = 1}).fates(),
              ElementsAre("completed 0-100 n1", "completed 101-201 n1"));
}

TEST(JobScripts, TheRecordShowsHowLongEpilogsTake) {
  const auto lag_of = [](int jobs, SimTime lag) {
    Workload workload;
    // Eight nodes each run one job after another.
    std::array<SimTime, 8> free_at{};
    std::minstd_rand random(1);
    for (int job = 0; job < jobs; ++job) {
      SimTime& start = *std::ranges::min_element(free_at);
      workload.jobs.push_back({.runs = 20 + static_cast<SimTime>(random() % 300), .real_start = start});
      start += workload.jobs.back().runs + lag;
    }
    return turnaround_of(workload);
  };
  EXPECT_EQ(lag_of(300, 0), 0);
  EXPECT_EQ(lag_of(300, 17), 17);
  EXPECT_EQ(lag_of(12, 17), 0);
}

TEST(SchedulingPasses, ComeNoSoonerThanBatchSchedDelayAfterAnEnd) {
  const std::string jobs = "runs=100\nruns=101\nruns=10\nruns=10\n";
  EXPECT_THAT(Simulated(plain_nodes(2), jobs).starts(), ElementsAre(0, 0, 100, 103));
  EXPECT_THAT(Simulated("SchedulerParameters=batch_sched_delay=0\n" + plain_nodes(2), jobs).starts(),
              ElementsAre(0, 0, 100, 101));
}

TEST(TimeLimits, AreNoticedAtTheNextPoll) {
  EXPECT_THAT(Simulated(plain_nodes(2), "at=5 runs=500 -t 1\nat=5 runs=70 -t 1\n").fates(),
              ElementsAre("timeout 5-90 n1", "timeout 5-75 n2"));
}

}  // namespace
}  // namespace confc::scheduling
