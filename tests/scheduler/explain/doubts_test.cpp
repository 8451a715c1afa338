#include "scheduler/explain/doubts.h"

#include <gmock/gmock.h>

#include "tests/scheduler/desk.h"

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

std::vector<std::optional<Shortcut>> shortcuts_of(const std::string& files,
                                                  const std::vector<std::string>& jobs) {
  Desk desk(files);
  for (const std::string& job : jobs) desk.submit(job);
  ShortcutFinder finder(desk.placer);
  std::vector<std::optional<Shortcut>> found;
  for (std::size_t job = 0; job < jobs.size(); ++job) found.push_back(finder.of(job));
  return found;
}

const std::string four_cores =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n1 CPUs=4\n"
    "PartitionName=low Nodes=n1 Default=YES\n";

TEST(Shortcuts, BackfillMayStartAJobThatHasRoomBehindOneThatHasNone) {
  constexpr std::nullopt_t none = std::nullopt;
  const std::vector<std::string> jobs{"-n3", "-n2", "-n1", "-n2", "-n1 --hold"};
  EXPECT_THAT(shortcuts_of(four_cores, jobs), ElementsAre(none, none, Shortcut::backfill, none, none));
  EXPECT_THAT(shortcuts_of("SchedulerType=sched/builtin\n" + four_cores, jobs), testing::Each(none));
}

TEST(Shortcuts, AJobMayPreemptOnlyWhereAVictimRuns) {
  const std::string files = "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\n" + four_cores +
                            "PartitionName=high Nodes=n1 PriorityTier=2\n";
  EXPECT_EQ(shortcuts_of(files, {"-n4", "-p high"}).back(), Shortcut::preemption);
  EXPECT_EQ(shortcuts_of(files, {"-p high -n4", "-p high"}).back(), std::nullopt);
}

TEST(Doubts, BackfillMayShortenAJobThatWaits) {
  const Desk desk(threaded_node);
  DoubtFinder doubts(desk.cluster);
  const Submission job = parse_sbatch("-t 300 --time-min=30", newest_release).value();
  EXPECT_THAT(doubts.of(job), IsEmpty());
  EXPECT_THAT(doubts.of(job, {.lacks_its_time = true}), ElementsAre(HasSubstr("down to --time-min=30:00")));
}

}  // namespace
}  // namespace confc
