#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "scheduler/queue/waiting_queue.h"
#include "tests/scheduler/desk.h"
#include "tests/scheduler/simulated.h"
#include "tests/scheduler/user_policies.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

TEST(OwnerPriority, JobsThatWaitAreOrderedByThePointsOfTheMoment) {
  constexpr std::string_view jobs = "runs=110 --uid=ann -a 1-3\nruns=110 --uid=bob -a 1-2\n";
  EXPECT_THAT(Simulated(plain_nodes(1), jobs).starts(), ElementsAre(0, 110, 220, 330, 440));
  EXPECT_THAT(Simulated(plain_nodes(1), jobs, {.factors = factors_with_users()}).starts(),
              ElementsAre(0, 220, 440, 110, 330));
}

TEST(OwnerPriority, ANewOrderStartsJobsAlthoughNoneHasEnded) {
  const Simulated run("SchedulerType=sched/builtin\n" + plain_nodes(2),
                      "runs=1000 --uid=ann\nruns=10 -N2 --uid=ann\nruns=10 --uid=bob\n",
                      {.factors = factors_with_users()});
  EXPECT_THAT(run.starts(), ElementsAre(0, 1000, 100));
}

TEST(OwnerPriority, KeepsNoSimulationGoingForAJobThatCannotStart) {
  EXPECT_THAT(Simulated(plain_nodes(1), "-n1\n-n1\n", {.factors = factors_with_users()}).fates(),
              ElementsAre("running 0- n1", "pending Resources"));
}

using WalkTurn = std::pair<JobIndex, const PartitionCandidate*>;

std::vector<WalkTurn> rest_of_walk(WaitingQueue& queue) {
  std::vector<WalkTurn> turns;
  while (const QueueEntry* entry = queue.next()) turns.emplace_back(entry->job, entry->candidate);
  return turns;
}

TEST(WaitingQueueOrder, IsThatOfSortingEveryJobAfresh) {
  test::Desk desk(
      "SelectType=select/cons_tres\nPriorityWeightAge=64\nPriorityMaxAge=0:04:16\nPriorityWeightJobSize=40\n"
      "PriorityWeightPartition=20\nNodeName=n[1-4]\nPartitionName=a Nodes=ALL Default=YES\n"
      "PartitionName=b Nodes=ALL PriorityJobFactor=2\nPartitionName=c Nodes=ALL PriorityTier=2\n");
  JobTable jobs;
  Priorities priorities(desk.scheduler, factors_with_users());
  WaitingQueue queue(desk.scheduler, jobs, priorities, LaneKind::line);
  std::minstd_rand random(1);
  const std::vector<std::string> kinds{"-N1", "-N3", "-p a,b", "-p b -N2", "-p c,a -N4"};
  std::vector<QueueEntry> entries;
  for (SimTime now = 0; now < 1500; now += 10) {
    if (now % 30 == 0) queue.calculate_ages(now);
    priorities.advance(now);
    if (now % 100 == 0) queue.rank_owners_again();
    const JobIndex job =
        jobs.add({.admitted = jobs.intern(desk.scheduler.admit(desk.request(kinds[random() % 5])).value()),
                  .owner = jobs.intern(JobOwner{.user = std::to_string(random() % 6)}),
                  .order = jobs.size(),
                  .nice = static_cast<std::int32_t>(random() % 20)});
    queue.add(job, now);
    if (const auto gone = static_cast<JobIndex>(random() % jobs.size()); gone != job) {
      queue.remove(gone);
      priorities.observe({Milestone::started, now, *jobs[gone].owner});
    }

    std::vector<QueueEntry> sorted;
    for (JobIndex each = 0; each < jobs.size(); ++each) {
      if (!queue.contains(each)) continue;
      queue.entries_of(each, entries);
      sorted.insert(sorted.end(), entries.begin(), entries.end());
    }
    std::sort(sorted.begin(), sorted.end());
    std::vector<WalkTurn> expected;
    for (const QueueEntry& entry : sorted) expected.emplace_back(entry.job, entry.candidate);
    queue.begin_walk();
    ASSERT_EQ(rest_of_walk(queue), expected) << now;
    const std::size_t middle = random() % sorted.size();
    queue.begin_walk_at(sorted[middle]);
    expected.erase(expected.begin(), expected.begin() + static_cast<std::ptrdiff_t>(middle));
    ASSERT_EQ(rest_of_walk(queue), expected) << now;
  }
}

}  // namespace
}  // namespace confc::scheduling
