#include <algorithm>
#include <array>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

// Job 1 leaves one node free until 600, and job 2 waits for all three.
std::vector<SimTime> starts_behind_a_gap(const std::string& parameters, const std::string& jobs) {
  std::vector<SimTime> starts = Simulated("SchedulerParameters=" + parameters + "\n" + plain_nodes(3),
                                          "runs=600 -N2 -t 10\nruns=60 -N3 -t 10 --uid=ann\n" + jobs)
                                    .starts();
  starts.erase(starts.begin(), starts.begin() + 2);
  return starts;
}

TEST(Backfill, TestsOnlySoManyJobsOfAUser) {
  const std::string jobs = "runs=60 -t 5 --uid=ann\nruns=60 -t 5 --uid=bob\n";
  EXPECT_THAT(starts_behind_a_gap("bf_max_job_user=2", jobs), ElementsAre(0, 60));
  EXPECT_THAT(starts_behind_a_gap("bf_max_job_user=1", jobs), ElementsAre(660, 0));
  EXPECT_THAT(starts_behind_a_gap("bf_max_job_user_part=1", jobs), ElementsAre(660, 0));
}

TEST(Backfill, ReservesNothingForAYoungJob) {
  EXPECT_THAT(starts_behind_a_gap("bf_min_age_reserve=100", "at=30 runs=900 -t 20\n"), ElementsAre(30));
  EXPECT_THAT(starts_behind_a_gap("bf_min_age_reserve=100", "at=120 runs=900 -t 20\n"), ElementsAre(660));
}

TEST(Backfill, ReservesOnlySoOftenInAPartition) {
  const std::string jobs =
      "runs=600 -N3 -t 10\nruns=600 -N2 -x n4 -t 10\nruns=60 -N4 -t 10\nruns=1500 -N1 -t 30\n";
  EXPECT_THAT(Simulated(plain_nodes(4), jobs).starts(), ElementsAre(0, 600, 1200, 1260));
  EXPECT_THAT(Simulated("SchedulerParameters=bf_job_part_count_reserve=1\n" + plain_nodes(4), jobs).starts(),
              ElementsAre(0, 600, 1500, 0));
}

TEST(Backfill, AnArrayUsesUpOnlySomeOfItsTests) {
  const auto last_start = [](const std::string& more) {
    return starts_behind_a_gap("bf_max_job_test=25" + more, "runs=10 -t 20 -a 1-40\nruns=60 -t 5\n").back();
  };
  EXPECT_EQ(last_start(""), 0);
  EXPECT_GT(last_start(",bf_max_job_array_resv=30"), 600);
}

TEST(Backfill, ShortensAJobToWhatTheReservationLeaves) {
  const Simulated run(plain_nodes(3), "runs=600 -N2 -t 10\nruns=60 -N3 -t 10\nat=100 -t 60 --time-min=5\n");
  EXPECT_THAT(run.fates(),
              ElementsAre("completed 0-600 n[1-2]", "completed 600-660 n[1-3]", "completed 120-600 n3"));
}

TEST(Backfill, PlansAroundAnAdvanceReservation) {
  const std::string conf = plain_nodes(3) +
                           "--- reservations.cfg\nReservationName=m StartTime=now+15minutes Duration=60 "
                           "Nodes=n1 Users=root\n";
  // Job 2 cannot run before the reservation, so job 3 delays nobody.
  EXPECT_THAT(Simulated(conf, "runs=600 -N2 -t 10\nruns=60 -N3 -t 10\nruns=1200 -t 20\n").starts(),
              ElementsAre(0, 4500, 0));
}

TEST(Backfill, PreemptsForAJobThatOnlyItReaches) {
  const Simulated run("PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\n" + plain_nodes(3) +
                          "PartitionName=high Nodes=ALL PriorityTier=2\n",
                      "runs=600 -N2 -t 10 -p high\nruns=900 -t 20\nat=1 runs=60 -N3 -t 10 -p high\n"
                      "at=2 runs=60 -t 5 -p high\n");
  EXPECT_THAT(run.fates(), ElementsAre("completed 0-600 n[1-2]", "preempted 0-30 n3",
                                       "completed 600-660 n[1-3]", "completed 30-90 n3"));
}

// Counting reservations makes the plan work out every one, in order, and this many are never reached.
TEST(Backfill, ReservesTheTightestRowOfAllThatComeFreeTogether) {
  std::string jobs;
  for (int node = 2; node < 80; node += 2) jobs += fmt::format("runs=7200 -t 120 -w n{}\n", node);
  for (int node = 3; node < 80; node += 2) jobs += fmt::format("runs=600 -t 10 -w n{}\n", node);
  jobs += "runs=600 -t 10 -w n80\n";
  // Only the last two are neighbours. So n1, which is idle, is not reserved, and the last job takes it.
  const Simulated run(plain_nodes(80), jobs + "runs=60 -N2 -t 60\nruns=3600 -t 60\n");
  EXPECT_EQ(run.fates().back(), "completed 0-3600 n1");
}

std::string random_size(std::mt19937& dice, unsigned seed) {
  const std::string size = seed % 2 == 0 ? fmt::format("-N {} --exclusive", 1 + dice() % 3 * (dice() % 7))
                                         : fmt::format("-n {}", 1 + dice() % 3 * (dice() % 25));
  const std::array<std::string_view, 8> wishes{" -C fast", " -x n[5-6]", " -w n9"};
  return size + std::string(seed % 3 == 0 ? wishes.at(dice() % wishes.size()) : "");
}

TEST(BackfillProperty, PuttingOffReservationsChangesNoStart) {
  std::ptrdiff_t backfilled = 0;
  for (unsigned seed = 1; seed <= 90; ++seed) {
    std::mt19937 dice(seed);
    std::string jobs;
    for (unsigned job = 0, at = 0; job < 60; ++job, at += dice() % 200) {
      const unsigned minutes = 1 + dice() % 400;
      const std::string size = random_size(dice, seed);
      jobs += fmt::format("at={} runs={} -t {} {}\n", at, 1 + dice() % (60 * minutes), minutes, size);
    }
    const auto conf = [&](std::string_view more) {
      return fmt::format(
          "NodeName=n[1-2] CPUs=4 Weight={}\nNodeName=n[3-16] CPUs=4 Features=fast\n"
          "PartitionName=p Nodes=ALL Default=YES\nSchedulerParameters=bf_resolution=1{}\n{}",
          1 + seed / 2 % 2, more,
          seed % 5 == 0 ? "--- reservations.cfg\nReservationName=m StartTime=now+5hours Duration=90 "
                          "Nodes=n[2-7] Users=root\n"
                        : "");
    };
    const Simulated lazy(conf(""), jobs);
    const Simulated eager(conf(",bf_job_part_count_reserve=1000"), jobs);
    ASSERT_EQ(lazy.fates(), eager.fates()) << "seed " << seed;
    backfilled += std::ranges::count(lazy.outcome.jobs, true, &JobOutcome::backfilled);
  }
  EXPECT_GT(backfilled, 900);
}

}  // namespace
}  // namespace confc::scheduling
