#include "scheduler/queue/from_snapshot.h"

#include <gmock/gmock.h>

#include "scheduler/queue/engine.h"
#include "tests/support/cluster.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct FromSnapshot : testing::Test {
  static constexpr std::uint64_t taken_at = 1'700'000'000;

  live::LiveJob& add_job(std::uint64_t cpus, std::uint64_t minutes, const std::string& nodes = "") {
    const std::string id = std::to_string(snapshot.jobs.size() + 1);
    return snapshot.jobs.emplace_back(
        live::LiveJob{.id = id,
                      .shown_id = id,
                      .state = nodes.empty() ? live::JobState::pending : live::JobState::running,
                      .partitions = {"p"},
                      .nodes = nodes,
                      .submit_time = taken_at - 60,
                      .start_time = nodes.empty() ? 0 : taken_at - 60,
                      .end_time = nodes.empty() ? 0 : taken_at - 60 + 60 * minutes,
                      .time_limit = minutes,
                      .request = {.min_nodes = 1, .tasks = cpus, .cpus_per_task = 1}});
  }
  void set_state(const std::string& node, live::NodeFlags state) {
    snapshot.nodes[node] = {.name = node, .state = state};
  }

  // "ID START-END NODES" or "ID REASON" for each record, once nothing more happens.
  std::vector<std::string> run_out() {
    snapshot.settings.time = taken_at;
    adopted = start_from(snapshot, engine);
    for (SimTime now = 0; now != never; now = engine.next_time()) {
      engine.advance(now);
      engine.finish_moment();
    }
    const SimulationOutcome outcome = engine.finish(never);
    std::vector<std::string> fates;
    for (const AdoptedJob& job : adopted) {
      if (!job.submission) continue;
      std::vector<JobIndex> records(engine.split_tasks(*job.submission).begin(),
                                    engine.split_tasks(*job.submission).end());
      records.push_back(engine.jobs().records_of(*job.submission).first);
      for (const JobIndex record : records) {
        const JobOutcome& fate = outcome.jobs[record];
        fates.push_back(job.job->id + " " +
                        (fate.start == never ? outcome.reasons[fate.reason]
                                             : std::to_string(fate.start) + "-" + std::to_string(fate.end) +
                                                   " " + cluster.fold(outcome.nodes_of(fate))));
      }
    }
    return fates;
  }

  Cluster cluster = test::cluster_of(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nPriorityWeightAge=1000\n"
      "NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL Default=YES\n");
  Scheduler scheduler{cluster};
  QueueEngine engine{scheduler, schedule_settings(cluster)};
  live::Snapshot snapshot;
  std::vector<AdoptedJob> adopted;
};

TEST_F(FromSnapshot, RunningJobsKeepTheirNodesUntilTheirLimitsAndTheOldestPendingGoesFirst) {
  add_job(3, 10, "n2");
  add_job(4, 5, "n1");
  add_job(4, 20);
  add_job(4, 20).submit_time -= 1000;
  add_job(1, 2);
  add_job(1, 2).state = live::JobState::ended;
  EXPECT_THAT(run_out(),
              ElementsAre("1 0-540 n2", "2 0-240 n1", "4 240-1440 n1", "3 540-1740 n2", "5 0-120 n2"));
}

TEST_F(FromSnapshot, ADrainedNodeKeepsItsJobAndTakesNoOtherAndOneThatIsOffMustBoot) {
  set_state("n1", {.drain = true});
  set_state("n2", {.powered_down = true});
  add_job(1, 10, "n1");
  add_job(1, 1);
  add_job(1, 1).required_nodes = "n1";
  EXPECT_THAT(run_out(), ElementsAre("1 0-540 n1", "2 120-180 n2", "3 ReqNodeNotAvail"));
}

TEST_F(FromSnapshot, PendingJobsKeepWhatHoldsThem) {
  add_job(1, 1).reason = "JobHeldAdmin";
  add_job(1, 1).reason = "Dependency";
  add_job(1, 1).reason = "BeginTime";
  snapshot.jobs.back().start_time = taken_at + 700;
  add_job(1, 1).shown_id = "4_[1-3%2]";
  add_job(6, 1).submit_time += 1;
  EXPECT_THAT(run_out(), ElementsAre("1 JobHeldUser", "2 Dependency", "3 700-760 n1", "4 0-60 n1",
                                     "4 0-60 n1", "4 60-120 n1", "5 0-60 n[1-2]"));
}

TEST_F(FromSnapshot, NamesTheJobsThatTheConfigurationHasNoPlaceFor) {
  add_job(8, 10, "n1");
  add_job(1, 10, "gone");
  add_job(1, 1).partitions = {"gone"};
  add_job(1, 1).required_nodes = "n1";
  EXPECT_THAT(run_out(), ElementsAre("1 0-540 n1", "3 Invalid partition name specified", "4 540-600 n1"));
  EXPECT_THAT(adopted[0].doubt, HasSubstr("taken to fill them"));
  EXPECT_THAT(adopted[1].doubt, HasSubstr("lacks its nodes"));
  EXPECT_THAT(adopted[2].doubt, HasSubstr("rejects it"));
  EXPECT_EQ(adopted[3].doubt, "");
}

}  // namespace
}  // namespace confc::scheduling
