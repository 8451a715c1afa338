#include <algorithm>
#include <map>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "scheduler/simulate/place.h"
#include "scheduler/simulate/summary.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  unsigned below(unsigned limit) { return static_cast<unsigned>(engine_() % limit); }
  std::string one_of(const std::vector<std::string>& texts) { return texts[engine_() % texts.size()]; }

 private:
  std::mt19937 engine_;
};

constexpr std::string_view mixed_nodes =
    "GresTypes=gpu\nNodeName=a[1-5] CPUs=4 RealMemory=8000\nNodeName=g[1-2] CPUs=8 RealMemory=8000 "
    "Gres=gpu:2\n"
    "NodeName=c[1-3] CPUs=4 RealMemory=8000 State=CLOUD\nPartitionName=all Nodes=ALL Default=YES MaxTime=50 "
    "GraceTime=20\n"
    "PartitionName=small Nodes=a[1-3] PriorityJobFactor=3\nPartitionName=high Nodes=a[3-5],g1,c1 "
    "PriorityTier=2\n";

std::string random_options(Dice& dice) {
  std::string text = dice.one_of({"", "", "-p small ", "-p high ", "-p small,high "});
  text += dice.one_of(
      {"-n1", "-n3", "-n9", "-N2 -n4", "-N3 --exclusive", "-c4", "--gres=gpu:1", "-w a3", "-N1-3 -n6"});
  return text + dice.one_of({" -t 2", " -t 5", " -t 10", " -t 30", " -t 60", " -t 5 -a 1-3%2"});
}

std::string random_jobs(Dice& dice, int count, bool cancels) {
  std::string text;
  unsigned at = 0;
  for (int job = 0; job < count; ++job) {
    at += dice.below(8) == 0 ? dice.below(600) : dice.below(20);
    text += fmt::format("at={} runs={} ", at, dice.below(400));
    if (cancels && dice.below(8) == 0) text += fmt::format("cancel={} ", at + dice.below(300));
    text += random_options(dice) + "\n";
  }
  return text;
}

// `place` looks only at the new job where it can, and a simulation goes through the whole queue every time.
void expect_agreement_at_time_zero(const std::string& conf, const std::vector<std::string>& lines) {
  const std::string jobs = join(lines, "\n");
  const Simulated run("SchedulerType=sched/builtin\n" + conf, jobs, {.until = 0});
  Scheduler scheduler(run.cluster);
  Placer placer(scheduler);
  for (const std::string& line : lines) placer.submit(parse_sbatch(line, newest_release)->request);
  for (std::size_t group = 0; group < lines.size(); ++group) {
    for (const Placement& placed : placer.placements(group)) {
      const JobOutcome& job = run.outcome.jobs[run.workload.groups[group].first + placed.first_task];
      ASSERT_EQ(job.state == JobStatus::rejected, placed.state == PlacementState::rejected)
          << jobs << group + 1;
      ASSERT_EQ(run.outcome.nodes_of(job), placed.allocation.node_ids()) << jobs << group + 1;
    }
  }
}

TEST(SimulationProperty, AtTimeZeroFifoAgreesWithPlace) {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    Dice dice(seed);
    std::vector<std::string> lines;
    for (int job = 0; job < 20; ++job)
      lines.push_back(random_options(dice) + dice.one_of({"", "", " --nice=40"}));
    const std::string weights =
        seed % 2 == 0 ? "" : "PriorityWeightPartition=100\nPriorityWeightJobSize=300\n";
    expect_agreement_at_time_zero(weights + std::string(mixed_nodes), lines);
  }
}

// Whole-node jobs make every overlap a fault.
void expect_no_node_held_twice(const Simulated& run) {
  std::map<NodeId, std::vector<std::pair<SimTime, SimTime>>> held;
  for (const Tenure& tenure : run.outcome.tenures) {
    for (const HeldNodes& nodes : run.outcome.runs_of(tenure)) {
      for (NodeId node = nodes.first; node < nodes.first + nodes.count; ++node)
        held[node].emplace_back(tenure.begin, tenure.end);
    }
  }
  for (auto& [node, periods] : held) {
    std::ranges::sort(periods);
    for (std::size_t at = 1; at < periods.size(); ++at)
      ASSERT_LE(periods[at - 1].second, periods[at].first) << node;
  }
}

TEST(SimulationProperty, EveryJobEndsAsItShouldWhateverTheSettings) {
  for (unsigned seed = 1; seed <= 24; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const bool whole = seed % 2 == 0;
    const std::string conf = fmt::format(
        "PreemptType=preempt/partition_prio\nPreemptMode={}\nPriorityWeightAge={}\nPriorityMaxAge=5\n"
        "PriorityWeightJobSize=100\nSuspendProgram=/s\nResumeProgram=/r\nSuspendTime=60\nResumeRate=2\n"
        "PartitionName=DEFAULT OverSubscribe={}\n{}",
        std::array{"CANCEL", "REQUEUE", "SUSPEND,GANG"}[seed % 3], 100 * dice.below(2),
        whole ? "EXCLUSIVE" : "NO", mixed_nodes);
    const std::string jobs = random_jobs(dice, 120, true);
    const Simulated run(conf, jobs);
    for (JobIndex index = 0; index < run.workload.jobs.size(); ++index) {
      const WorkloadJob& job = run.workload.jobs[index];
      const JobOutcome& fate = run.outcome.jobs[index];
      ASSERT_TRUE(has_ended(fate.state) || run.outcome.reasons[fate.reason].starts_with("Partition") ||
                  run.outcome.reasons[fate.reason] == "JobArrayTaskLimit")
          << index << " " << run.fates()[index];
      ASSERT_GE(fate.first_start, job.submit);
      ASSERT_TRUE(fate.state != JobStatus::completed || fate.time_used == job.runs) << index;
      ASSERT_TRUE(fate.state != JobStatus::timeout ||
                  (fate.time_used >= fate.time_limit && fate.time_used < fate.time_limit + 30))
          << index;
    }
    if (whole) expect_no_node_held_twice(run);
    EXPECT_EQ(Simulated(conf, jobs).fates(), run.fates());
  }
}

// With exact time limits, whole nodes and no later arrivals, backfill's promise can be checked outright.
TEST(SimulationProperty, BackfillNeverDelaysTheFirstJobThatWaits) {
  int passed = 0;
  for (unsigned seed = 1; seed <= 60; ++seed) {
    Dice dice(seed);
    std::string jobs;
    for (int job = 0; job < 30; ++job) {
      const unsigned nodes = 1 + dice.below(8);
      jobs += fmt::format("-N {} -t {}\n", nodes, 1 + dice.below(30));
    }
    const auto fifo = Simulated("SchedulerType=sched/builtin\n" + plain_nodes(12), jobs).starts();
    const auto backfill = Simulated(plain_nodes(12), jobs).starts();
    const auto first = std::ranges::find_if(fifo, [](SimTime start) { return start > 0; }) - fifo.begin();
    EXPECT_LE(backfill[static_cast<std::size_t>(first)], fifo[static_cast<std::size_t>(first)]) << jobs;
    passed += std::ranges::is_sorted(backfill) ? 0 : 1;
  }
  EXPECT_GT(passed, 30);
}

TEST(SimulationSummary, CountsWaitsAndUse) {
  const Simulated run(plain_nodes(2), "runs=100 -N2\nruns=100 -N1\nruns=100 -N2\n-N1 -H\n");
  const PartitionSummary summary = summarise(run.cluster, run.workload, run.outcome).partitions.at(0);
  EXPECT_EQ(summary.jobs, 4U);
  EXPECT_EQ(summary.completed, 3U);
  EXPECT_EQ(summary.never_ran, 1U);
  EXPECT_EQ(summary.waits.median, 100);
  EXPECT_EQ(summary.waits.p95, 200);
  EXPECT_DOUBLE_EQ(*summary.cpu_use, 500.0 / 600);
  EXPECT_EQ(summary.gpu_use, std::nullopt);
}

}  // namespace
}  // namespace confc::scheduling
