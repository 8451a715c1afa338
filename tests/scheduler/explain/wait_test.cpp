#include "scheduler/explain/wait.h"

#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "scheduler/explain/fate.h"
#include "scheduler/explain/queue_effect.h"
#include "tests/scheduler/live_site.h"

namespace confc::scheduling {
namespace {

using test::LiveSite;
using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

WaitReport wait_of_job(const LiveSite& site, const std::string& job) {
  return explain_wait(site.cluster(), site.snapshot, find_job(site.snapshot, job).value());
}

std::vector<std::string> awaited_ids(const WaitReport& report) {
  std::vector<std::string> ids;
  for (const live::LiveJob* job : report.awaited) ids.push_back(job->shown_id);
  return ids;
}

SimTime simulated_start(const WaitReport& report) {
  EXPECT_EQ(report.estimate.value().kind, StartEstimate::Kind::simulated);
  return report.estimate->time;
}

TEST(WhyItWaits, NamesTheShortResourceAndTheLargestRequestThatFitsNow) {
  LiveSite site;
  site.running({"n[1-2]", "0", 7000}, 30);
  site.pending("--cpus-per-task=2 --mem=1600M", 60);
  const WaitReport report = wait_of_job(site, "2");
  EXPECT_EQ(report.computed_reason, "Resources");
  EXPECT_THAT(report.causes,
              Contains(HasSubstr("needs 1600 MB of memory on one node; the most free in `p` is 1000")));
  EXPECT_EQ(simulated_start(report), 1800);
  EXPECT_THAT(report.sooner, ElementsAre(FieldsAre("--mem=1000M", 0)));
}

TEST(WhyItWaits, FindsTheLongestTimeLimitThatBackfillWouldTake) {
  LiveSite site;
  site.running({"n1", "0-3"}, 100);
  site.pending("--nodes=2 --exclusive", 50);
  site.pending("--ntasks=2", 200);
  const WaitReport report = wait_of_job(site, "3");
  EXPECT_EQ(report.computed_reason, "Priority");
  EXPECT_EQ(simulated_start(report), 150 * 60);
  EXPECT_THAT(report.sooner, ElementsAre(FieldsAre("--time=1:39:00", 0)));
}

TEST(WhyItWaits, TellsTheLeadOfEachJobAheadByFactor) {
  LiveSite site;
  site.set_accounts("User - 'ann'\nUser - 'bob'\n");
  site.snapshot.files["slurm.conf"] +=
      "PriorityWeightFairshare=900\nPriorityWeightAge=1000\nPriorityMaxAge=1000\n";
  site.snapshot.usage = {{.account = "lab", .user = "ann", .raw = 500}};
  site.running({"n[1-2]", "0-3"}, 10);
  site.pending("--ntasks=8", 5, "ann").accrue_time -= 99 * 60;
  site.pending("--ntasks=8", 5, "bob");
  const WaitReport report = wait_of_job(site, "2");
  ASSERT_EQ(report.ahead_count, 1U);
  EXPECT_THAT(report.ahead[0].leads, ElementsAre(Pair("fair share", 450), Pair("age", -99)));
  EXPECT_EQ(simulated_start(report), 900);
  EXPECT_EQ(wait_of_job(site, "3").ahead_count, 0U);
}

TEST(WhyItWaits, FollowsSlurmsPrioritiesWhereTheyAreNotConfcs) {
  LiveSite site;
  site.running({"n[1-2]", "0-3"}, 10);
  site.pending("--ntasks=8", 5).priorities = {{.partition = "p", .total = 1}};
  site.pending("--ntasks=8", 5).priorities = {{.partition = "p", .total = 70, .site = 70}};
  site.pending("--ntasks=8", 5).priority = 5000;
  const WaitReport report = wait_of_job(site, "2");
  ASSERT_EQ(report.ahead.size(), 2U);
  EXPECT_EQ(report.ahead[0].leads.at(0).first, "a priority set by hand");
  EXPECT_THAT(report.ahead[1].leads, ElementsAre(Pair("site", 70)));
  EXPECT_EQ(simulated_start(report), 1200);
}

TEST(WhyItWaits, NamesTheLimitWhereItIsSetAndTheJobsThatUseItUp) {
  LiveSite site;
  site.set_accounts("User - 'bob'\nUser - 'ann':GrpTRES=cpu=4\n");
  site.running({"n1", "0"}, 50).cpus = 1;
  site.running({"n1", "1"}, 5, "bob");
  site.running({"n1", "2-3"}, 20).cpus = 2;
  site.pending("--ntasks=3", 5);
  const WaitReport report = wait_of_job(site, "4");
  EXPECT_EQ(report.computed_reason, "AssocGrpCpuLimit");
  EXPECT_EQ(report.limit.value().line, 6U);
  EXPECT_THAT(report.causes, Contains(HasSubstr("user ann in lab has GrpTRES=cpu=4")));
  EXPECT_THAT(awaited_ids(report), ElementsAre("3", "1"));
  EXPECT_EQ(simulated_start(report), 1200);
  EXPECT_THAT(report.sooner, ElementsAre(FieldsAre("--ntasks=1", 0)));
}

TEST(WhyItWaits, FollowsDependenciesOnArraysAndOnYoungerJobs) {
  LiveSite site;
  site.pending("--ntasks=1", 5).dependency = "afterok:3_*(unfulfilled),afterany:99(unfulfilled)";
  site.running({"n1", "0"}, 7).shown_id = "3_1";
  site.pending("--ntasks=1", 10).shown_id = "3_[2-3%1]";
  const WaitReport report = wait_of_job(site, "1");
  EXPECT_EQ(report.computed_reason, "Dependency");
  EXPECT_THAT(awaited_ids(report), ElementsAre("3_1", "3_[2-3%1]"));
  EXPECT_EQ(simulated_start(report), 27 * 60);
  EXPECT_EQ(wait_of_job(site, "3").computed_reason, "JobArrayTaskLimit");
  EXPECT_EQ(simulated_start(wait_of_job(site, "3")), 7 * 60);
  EXPECT_EQ(simulated_start(wait_of_job(site, "3_3")), 17 * 60);
  EXPECT_TRUE(find_job(site.snapshot, "3_1").value().job->running());
  EXPECT_EQ(find_job(site.snapshot, "3_4").error().cause, "there is no job 3_4");
}

TEST(WhyItWaits, StartsTheComponentsOfAJobTogether) {
  LiveSite site;
  site.running({"n1", "0-3"}, 7);
  site.pending("--ntasks=4", 5).shown_id = "2+0";
  site.pending("--ntasks=4", 5).shown_id = "2+1";
  EXPECT_EQ(simulated_start(wait_of_job(site, "2")), 7 * 60);
  EXPECT_EQ(simulated_start(wait_of_job(site, "2+1")), 7 * 60);
}

TEST(WhyItWaits, PromisesNoStartThatNothingBrings) {
  LiveSite site;
  site.running({"n1", "0-3"}, 1).time_limit = unlimited;
  site.pending("--nodes=2", 5);
  site.pending("--ntasks=1", 5).reason = "JobHeldAdmin";
  site.pending("--ntasks=1", 5).reason = "BurstBufferStageIn";
  site.pending("--ntasks=1", 5).reason = "QOSGrpGRES";  // The snapshot has no accounts.
  for (const char* job : {"2", "3", "4", "5"})
    EXPECT_EQ(wait_of_job(site, job).estimate.value().kind, StartEstimate::Kind::not_by_itself) << job;
  EXPECT_EQ(wait_of_job(site, "5").computed_reason, "QOSGrpGRES");
}

TEST(WhyItWaits, CountsWhatHiddenJobsHoldAndGivesNoEstimate) {
  LiveSite site("GresTypes=gpu\nNodeName=n1 CPUs=4 RealMemory=8000 Gres=gpu:2\nPartitionName=p Nodes=n1\n");
  site.snapshot.files["gres.conf"] = "Name=gpu File=/dev/nvidia[0-1]\n";
  site.snapshot.hides_jobs = true;
  site.snapshot.nodes["n1"] = {.name = "n1", .gres_used = "gpu:2", .cpus_used = 2, .memory_used = 200};
  site.running({"n1", "3", 100, "gpu:1(IDX:1)"}, 5);
  site.pending("--gres=gpu:1", 5);
  const WaitReport report = wait_of_job(site, "2");
  EXPECT_THAT(report.causes, Contains(HasSubstr("needs 1 gpu on one node; the most free in `p` is 0")));
  EXPECT_FALSE(report.estimate);
}

TEST(WhyItWaits, ExtrapolatesBeyondWhatItCanSimulate) {
  // Each moment counts for more on a large cluster.
  LiveSite site("NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=p Nodes=n[1-2]\n");
  site.snapshot.files["slurm.conf"] +=
      "NodeName=idle[1-40000]\nMaxArraySize=20001\nMaxJobCount=300000\nSchedulerType=sched/builtin\n";
  site.pending("--ntasks=8", 1).shown_id = "1_[1-20000]";
  site.pending("--ntasks=8", 1);
  const StartEstimate estimate = wait_of_job(site, "2").estimate.value();
  EXPECT_EQ(estimate.kind, StartEstimate::Kind::extrapolated);
  EXPECT_NEAR(static_cast<double>(estimate.time), 20000 * 60, 6000);
}

TEST(WhyItWaits, EverySuggestionHoldsWhenItIsFollowed) {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return 1 + random() % most; };
  int followed = 0;
  for (int round = 0; round < 40; ++round) {
    LiveSite site("NodeName=n[1-4] CPUs=4 RealMemory=8000\nPartitionName=p Nodes=ALL Default=YES\n");
    for (int node = 1; node <= 4; ++node)
      site.running({fmt::format("n{}", node), fmt::format("0-{}", up_to(4) - 1)}, up_to(200));
    for (unsigned job = up_to(5); job > 0; --job)
      site.pending(fmt::format("--ntasks={}", up_to(16)), 10 + up_to(200));
    const std::string id = site.snapshot.jobs.back().id;
    for (const auto& [change, start] : wait_of_job(site, id).sooner) {
      LiveSite changed = site;
      live::LiveJob& job = changed.snapshot.jobs.back();
      if (change.starts_with("--time=")) {
        job.time_limit = parse_minutes(change.substr(7));
      } else {
        job.options = change;
      }
      EXPECT_LE(simulated_start(wait_of_job(changed, id)), start + 30) << round << ": " << change;
      ++followed;
    }
  }
  EXPECT_GT(followed, 20);
}

Cluster edited(LiveSite site, const std::string& file, const std::string& from, const std::string& to) {
  std::string& text = site.snapshot.files.at(file);
  text.replace(text.find(from), from.size(), to);
  return site.cluster();
}

TEST(EffectOnTheQueue, SaysWhoseJobsStartSoonerLaterOrNever) {
  LiveSite site(
      "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=p Nodes=n[1-2] MaxTime=600\nPartitionName=q "
      "Nodes=n[1-2]\n");
  site.running({"n[1-2]", "0-3"}, 10);
  site.pending("--ntasks=8", 30, "ann");
  site.pending("--ntasks=8", 20, "bob").partitions = {"q"};
  site.pending("--ntasks=8", 500, "cat");
  site.pending("--ntasks=1", 5, "dan").reason = "JobHeldUser";
  const Cluster after =
      edited(site, "slurm.conf", "MaxTime=600\n", "MaxTime=60\nPartitionName=DEFAULT PriorityTier=2\n");
  ASSERT_TRUE(may_affect_queue(site.cluster(), after, site.snapshot));
  const QueueEffect effect = queue_effect(site.cluster(), after, site.snapshot);
  using enum StartChange::Kind;
  EXPECT_THAT(
      effect.changes,
      ElementsAre(FieldsAre("4", "cat", never_again, 3600, std::nullopt, "PartitionTimeLimit"),
                  FieldsAre("2", "ann", later, 600, 1800, ""), FieldsAre("3", "bob", sooner, 2400, 600, "")));
  EXPECT_THAT(effect.users,
              ElementsAre(FieldsAre("cat", 1, 0, 0, 1, std::nullopt), FieldsAre("ann", 1, 0, 1, 0, 1200),
                          FieldsAre("bob", 1, 1, 0, 0, -1800)));
  EXPECT_EQ(effect.total.pending, 4U);
  EXPECT_FALSE(effect.horizon);
}

TEST(EffectOnTheQueue, IsNotLookedForWhereThereCanBeNone) {
  LiveSite site;
  const Cluster smaller = edited(site, "slurm.conf", "CPUs=4", "CPUs=2");
  EXPECT_FALSE(may_affect_queue(site.cluster(), smaller, site.snapshot));
  site.pending("--ntasks=8", 30);
  EXPECT_TRUE(may_affect_queue(site.cluster(), smaller, site.snapshot));
  EXPECT_FALSE(may_affect_queue(site.cluster(),
                                edited(site, "slurm.conf", "NodeName", "SlurmdDebug=debug\n# why\nNodeName"),
                                site.snapshot));
}

TEST(EffectOnTheQueue, TellsJobsThatANewLimitHoldsFromThoseThatItStrands) {
  LiveSite site;
  site.set_accounts("User - 'ann':Fairshare=2\nUser - 'bob'\n");
  site.running({"n1", "0-1"}, 10);
  site.pending("--ntasks=2", 5);
  site.pending("--ntasks=4", 5);
  site.pending("--ntasks=1", 5);
  site.pending("--ntasks=8", 5, "bob");
  const auto changes = changed_fates(
      site.cluster(), edited(site, "accounts.cfg", "Fairshare=2", "GrpTRES=cpu=3"), site.snapshot);
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_THAT(changes[0].after, FieldsAre(JobFate::Kind::limited, "AssocGrpCpuLimit"));
  EXPECT_THAT(changes[1].after, FieldsAre(JobFate::Kind::stranded, "AssocGrpCpuLimit"));
  EXPECT_THAT(changed_fates(site.cluster(), site.cluster(), site.snapshot), IsEmpty());
}

}  // namespace
}  // namespace confc::scheduling
