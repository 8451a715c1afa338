#include "scheduler/explain/doubts.h"

#include <gmock/gmock.h>

#include "scheduler/explain/queue_doubts.h"
#include "tests/scheduler/policy_desk.h"

namespace confc {
namespace {

using test::Desk;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view threaded_node =
    "NodeName=n1 CoresPerSocket=8 ThreadsPerCore=2\nPartitionName=a Nodes=n1\n";

TEST(Doubts, OnlyOldReleasesMayShareOutTheTasksOfGpusOtherwise) {
  const auto doubts_in = [](Release release) {
    const Desk desk(threaded_node, release);
    return DoubtFinder(desk.cluster)
        .of(parse_sbatch("--gpus=5 --ntasks-per-gpu=3", release).value(), {.spans_nodes = true});
  };
  EXPECT_THAT(doubts_in(Release::v22_05), ElementsAre(HasSubstr("share out the CPUs")));
  EXPECT_THAT(doubts_in(Release::v24_11), IsEmpty());
}

TEST(Doubts, AJobThatWaitsWithSeveralQosMayBePassed) {
  const Desk desk("PriorityType=priority/multifactor\n" + std::string(threaded_node));
  DoubtFinder doubts(desk.cluster);
  const Submission job = parse_sbatch("--qos=high,low", newest_release).value();
  EXPECT_THAT(doubts.of(job), IsEmpty());
  EXPECT_THAT(doubts.of(job, {.waits = true}), ElementsAre(HasSubstr("the lowest of its QOS")));
}

std::vector<std::string_view> doubts_in_queue(const std::string& files,
                                              const std::vector<std::string>& jobs) {
  Desk desk(files);
  for (const std::string& job : jobs) desk.submit(job);
  QueueDoubts finder(desk.placer);
  std::vector<std::string_view> found;
  for (std::size_t job = 0; job < jobs.size(); ++job) found.push_back(finder.of(job));
  return found;
}

const std::string four_cores =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n1 CPUs=4\n"
    "PartitionName=low Nodes=n1 Default=YES\n";

TEST(QueueDoubts, BackfillMayStartAJobThatHasRoomBehindOneThatHasNone) {
  const std::string_view none;
  const std::vector<std::string> jobs{"-n3", "-n2", "-n1", "-n2", "-n1 --hold"};
  EXPECT_THAT(doubts_in_queue(four_cores, jobs),
              ElementsAre(none, none, "backfill may start it, as there is room", none, none));
  EXPECT_THAT(doubts_in_queue("SchedulerType=sched/builtin\n" + four_cores, jobs), testing::Each(none));
}

TEST(QueueDoubts, BackfillMayStartAHeterogeneousJobWhoseComponentsAllHaveRoom) {
  const std::string files =
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-2] CPUs=4\n"
      "PartitionName=a Nodes=ALL Default=YES\n";
  EXPECT_THAT(doubts_in_queue(files, {"-n2", "-n8", "-n2 : -n4", "-n3 : -n3"}),
              ElementsAre("", "", "backfill may start it, as there is room", ""));
}

TEST(QueueDoubts, AJobMayPreemptOnlyWhereAVictimRuns) {
  const std::string files = "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\n" + four_cores +
                            "PartitionName=high Nodes=n1 PriorityTier=2\n";
  EXPECT_EQ(doubts_in_queue(files, {"-n4", "-p high"}).back(), "it may preempt running jobs");
  EXPECT_EQ(doubts_in_queue(files, {"-p high -n4", "-p high"}).back(), "");
}

TEST(QueueDoubts, AQosThatStandsApartLeavesTheOrderOpen) {
  const test::Campus campus{.settings = "PreemptType=preempt/qos\nPreemptMode=CANCEL\nPreemptExemptTime=60",
                            .enforce = "limits",
                            .high = "Preempt=normal"};
  const std::string all = "--uid=ann -N4 --exclusive -q ";
  EXPECT_EQ(doubts_in_queue(campus.files(), {all + "normal", all + "normal", all + "high"}).back(), "");
  EXPECT_THAT(
      doubts_in_queue(campus.files(), {all + "normal", all + "normal", all + "high", all + "part"}).back(),
      HasSubstr("no fixed order"));
  const std::string small = "--uid=ann -p gpu -q part";
  EXPECT_EQ(doubts_in_queue(campus.files(), {all + "normal", all + "normal", small}).back(), "");
  EXPECT_THAT(doubts_in_queue(campus.files(), {all + "normal", all + "normal", all + "high", small}).back(),
              HasSubstr("no fixed order"));
}

TEST(Doubts, SomeRequestsForGpusAreMarkedInTheReleasesThatTreatThemOddly) {
  const auto count_in = [](Release release, std::string_view options) {
    const Desk desk(threaded_node, release);
    return DoubtFinder(desk.cluster).of(parse_sbatch(options, release).value(), {.waits = true}).size();
  };
  EXPECT_EQ(count_in(Release::v24_11, "--gres=gpu:1,scratch:3 --cpus-per-gpu=2"), 1U);
  EXPECT_EQ(count_in(Release::v26_05, "--gres=gpu:1,scratch:3 --cpus-per-gpu=2"), 0U);
  EXPECT_EQ(count_in(Release::v24_11, "-N1 --gres=gpu:1 --mincpus=3"), 0U);
  EXPECT_EQ(count_in(Release::v26_05, "-N1 --gres=gpu:1 --mincpus=3"), 1U);
  EXPECT_EQ(count_in(Release::v26_05, "--gpus=2 --spread-job"), 1U);
  EXPECT_EQ(count_in(Release::v22_05, "-n2 --gpus-per-task=a:1 --cpus-per-gpu=2"), 1U);
  EXPECT_EQ(count_in(Release::v22_05, "-n2 --gpus-per-task=1 --cpus-per-gpu=2"), 0U);
}

TEST(Doubts, ReservedCoresAreDoubtedOnlyUnderCrSocket) {
  const auto doubts_under = [](const std::string& unit) {
    const Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=" + unit +
        "\nNodeName=n1 Sockets=2 CoresPerSocket=4 CoreSpecCount=1\nPartitionName=a Nodes=n1 Default=YES\n");
    return DoubtFinder(desk.cluster).of(parse_sbatch("-n1", newest_release).value());
  };
  EXPECT_THAT(doubts_under("CR_Socket"), ElementsAre(HasSubstr("reserved cores")));
  EXPECT_THAT(doubts_under("CR_Core"), IsEmpty());
}

TEST(Doubts, APartitionMayNameItsSubmitHostsOrShareItsSockets) {
  const Desk desk("SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n" + std::string(threaded_node) +
                  "PartitionName=b Nodes=n1 AllocNodes=login1\nPartitionName=c Nodes=n1 AllocNodes=ALL\n"
                  "PartitionName=d Nodes=n1 SelectTypeParameters=CR_Socket\n");
  DoubtFinder doubts(desk.cluster);
  const auto in = [&](const std::string& name) {
    return doubts.of(parse_sbatch("-p " + name, newest_release).value());
  };
  EXPECT_THAT(in("b"), ElementsAre(HasSubstr("submitted on login1")));
  EXPECT_THAT(in("c"), IsEmpty());
  EXPECT_THAT(in("d"), ElementsAre(HasSubstr("another partition")));
}

TEST(Doubts, ALongQueueMayStopAJob) {
  const Desk desk("MaxJobCount=5\nSchedulerParameters=partition_job_depth=2\n" + std::string(threaded_node));
  DoubtFinder doubts(desk.cluster);
  const Submission job = parse_sbatch("-n1", newest_release).value();
  EXPECT_THAT(doubts.of(job, {.jobs_waiting = 1, .jobs_known = 5}), IsEmpty());
  EXPECT_THAT(doubts.of(job, {.jobs_waiting = 2}), ElementsAre(HasSubstr("partition_job_depth")));
  EXPECT_THAT(doubts.of(job, {.jobs_known = 6}), ElementsAre(HasSubstr("MaxJobCount")));
}

TEST(Doubts, LeastLoadedNodesOfSeveralSizesMayHoldAWideJob) {
  const auto count_in = [](Release release, std::string_view options) {
    const Desk desk(
        "NodeName=a1 CPUs=8\nNodeName=b1 CPUs=32\nPartitionName=p Nodes=ALL LLN=YES Default=YES\n", release);
    return DoubtFinder(desk.cluster).of(parse_sbatch(options, release).value()).size();
  };
  EXPECT_EQ(count_in(Release::v26_05, "-N1-2 -n13"), 1U);
  EXPECT_EQ(count_in(Release::v26_05, "-N1 -n13"), 0U);
  EXPECT_EQ(count_in(Release::v24_11, "-N1-2 -n13"), 0U);
}

TEST(Doubts, BackfillMayShortenAJobThatWaits) {
  const Desk desk(threaded_node);
  DoubtFinder doubts(desk.cluster);
  const Submission job = parse_sbatch("-t 300 --time-min=30", newest_release).value();
  EXPECT_THAT(doubts.of(job), IsEmpty());
  EXPECT_THAT(doubts.of(job, {.lacks_its_time = true}), ElementsAre(HasSubstr("down to --time-min=30:00")));
}

TEST(Doubts, NameWhatBearsOnTheJob) {
  const auto doubts_of = [](const std::string& settings, std::string_view options) {
    const Desk desk(settings + "\n" + std::string(threaded_node));
    return DoubtFinder(desk.cluster).of(parse_sbatch(options, newest_release).value());
  };
  EXPECT_THAT(doubts_of("", "-N4 --segment=2 --gpus=8"), ElementsAre(HasSubstr("first segment")));
  EXPECT_THAT(doubts_of("", "-N4 --segment=2 --gpus-per-node=2"), IsEmpty());
  EXPECT_THAT(doubts_of("", "-p a,b --array=1-2"), ElementsAre(HasSubstr("later tasks")));
  EXPECT_THAT(doubts_of("", "-p a,b --array=1-2 -t 5"), IsEmpty());
  EXPECT_THAT(doubts_of("SchedulerParameters=allow_zero_lic", "-L x"),
              ElementsAre(HasSubstr("allow_zero_lic")));
  EXPECT_THAT(doubts_of("SchedulerParameters=allow_zero_lic,ignore_constraint_validation", "-n1"), IsEmpty());
  EXPECT_THAT(doubts_of("SlurmctldParameters=max_powered_nodes=1", "-n1"),
              ElementsAre(HasSubstr("max_powered_nodes")));
}

TEST(Doubts, AJobThatWaitsInSeveralPartitionsMayStopOthersAtAnyLimit) {
  const Desk desk("SchedulerParameters=assoc_limit_stop\n" + std::string(threaded_node));
  DoubtFinder doubts(desk.cluster);
  const Submission job = parse_sbatch("-p a,b", newest_release).value();
  EXPECT_THAT(doubts.of(job), IsEmpty());
  EXPECT_THAT(doubts.of(job, {.waits = true}), ElementsAre(HasSubstr("assoc_limit_stop")));
}

TEST(Doubts, AJobBeyondTheEndOfAPassHasNoSureReason) {
  EXPECT_THAT(doubts_in_queue("SchedulerParameters=bf_licenses\nLicenses=x:1\n" + four_cores,
                              {"-L x", "-L x", "-n1"}),
              ElementsAre("", "", HasSubstr("no pass reaches it")));
}

TEST(Doubts, AJobThatDoesNotFitOnItsNodesMayBeHeld) {
  const std::string files =
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
      "NodeName=n[1-2] Sockets=2 CoresPerSocket=6 ThreadsPerCore=2 Gres=gpu:4\nPartitionName=a Nodes=ALL "
      "Default=YES\n"
      "--- gres.conf\nName=gpu File=/dev/nvidia[0-1] Cores=0-5\nName=gpu File=/dev/nvidia[2-3] Cores=6-11\n";
  Desk desk(files, Release::v24_11);
  desk.submit("--ntasks-per-node=4 -c2 --gpus-per-node=2 --threads-per-core=1");
  EXPECT_THAT(QueueDoubts(desk.placer).of(0), HasSubstr("may hold it"));
}

}  // namespace
}  // namespace confc
