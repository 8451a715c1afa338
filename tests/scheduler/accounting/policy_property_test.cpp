#include <map>
#include <random>

#include <gmock/gmock.h>

#include "scheduler/queue/engine.h"
#include "tests/scheduler/policy_desk.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using test::Campus;

std::string one_of(std::minstd_rand& random, const std::vector<std::string>& choices) {
  return choices[random() % choices.size()];
}

std::string random_job(std::minstd_rand& random) {
  return one_of(random, {"--uid=ann", "--uid=bob", "--uid=cy", "--uid=ann -q high", "--uid=bob -q high"}) +
         " " +
         one_of(random,
                {"-n1", "-n3", "-c6", "-n10", "-N2 -n4", "-N1-2", "-N1 --exclusive", "-p cpu,gpu -n5"}) +
         one_of(random, {" -t 5", " -t 20", " -t 90"});
}

TEST(PolicyProperties, PlacingJobByJobEqualsAFullPassAfterEach) {
  const std::vector<std::string> limits{
      "GrpTRES=cpu=12",         "GrpTRES=node=2",      "GrpJobs=3", "MaxTRESPerNode=cpu=5",
      "GrpTRESRunMins=cpu=500", "MaxTRESPerJob=cpu=7", "GrpJobs=99"};
  for (unsigned seed = 1; seed <= 60; ++seed) {
    std::minstd_rand random(seed);
    const std::string files =
        Campus{.settings = "PriorityWeightQOS=10\nPartitionName=two Nodes=n[1-2]",
               .normal = one_of(random, limits),
               .high = "Priority=1:" + one_of(random, limits),
               .science = one_of(random, limits),
               .reservations = one_of(
                   random,
                   {"", "ReservationName=r StartTime=now Duration=60 Users=bob Nodes=n4 Flags=MAGNETIC"})}
            .files();
    test::Desk quick(files);
    test::Desk thorough(files);
    constexpr std::size_t jobs = 20;
    for (std::size_t job = 0; job < jobs; ++job) {
      const std::string options = random_job(random) + one_of(random, {"", "", "", " -p two"});
      quick.placer.submit(quick.request(options));
      thorough.placer.submit(thorough.request(options));
      thorough.placer.engine().schedule();
    }
    for (std::size_t job = 0; job < jobs; ++job) {
      ASSERT_EQ(quick.text(quick.placer.placements(job).back()),
                thorough.text(thorough.placer.placements(job).back()))
          << "job " << job << " of seed " << seed;
    }
  }
}

TEST(PolicyProperties, OverTimeNoLimitIsBrokenAndEveryJobEnds) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::minstd_rand random(seed);
    std::string jobs;
    for (int job = 0; job < 80; ++job)
      jobs += "at=" + std::to_string(job * 20) + " runs=" + std::to_string(10 + random() % 280) + " " +
              random_job(random) + "\n";
    const Simulated run(
        Campus{.settings = one_of(random, {"", "PreemptType=preempt/qos\nPreemptMode=REQUEUE"}),
               .normal = "MaxJobsPU=2:GrpTRESRunMins=cpu=1000",
               .high = "Preempt=normal:MaxJobsPU=2:GrpTRES=node=3",
               .science = "GrpTRES=cpu=16"}
            .files(),
        jobs);
    std::map<SimTime, std::int64_t> changes;
    for (JobIndex job = 0; job < run.workload.jobs.size(); ++job) {
      const JobOutcome& outcome = run.outcome.jobs[job];
      ASSERT_EQ(outcome.state, JobStatus::completed) << "job " << job << " of seed " << seed;
      if (run.workload.owners[run.workload.jobs[job].owner].user == "cy") continue;
      changes[outcome.start] += run.outcome.tenures[outcome.tenure].cpus;
      changes[outcome.end] -= run.outcome.tenures[outcome.tenure].cpus;
    }
    std::int64_t cpus = 0;
    for (const auto& [time, change] : changes)
      ASSERT_LE(cpus += change, 16) << "at " << time << " of seed " << seed;
  }
}

}  // namespace
}  // namespace confc::scheduling
