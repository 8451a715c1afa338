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

TEST(Doubts, OnlySomeReleasesMayStrandTasksWithAGpuAndOneThreadACore) {
  const auto doubts_in = [](Release release) {
    const Desk desk(threaded_node, release);
    return DoubtFinder(desk.cluster)
        .of(parse_sbatch("-n2 -c3 --gpus-per-task=1 --hint=nomultithread", release).value());
  };
  EXPECT_THAT(doubts_in(Release::v24_11), ElementsAre(HasSubstr("may leave it waiting")));
  EXPECT_THAT(doubts_in(Release::v26_05), IsEmpty());
}

TEST(Doubts, OnlyOldReleasesMayShareOutTheTasksOfGpusOtherwise) {
  const auto doubts_in = [](Release release) {
    const Desk desk(threaded_node, release);
    return DoubtFinder(desk.cluster)
        .of(parse_sbatch("--gpus=5 --ntasks-per-gpu=3", release).value(), {.spans_nodes = true});
  };
  EXPECT_THAT(doubts_in(Release::v22_05), ElementsAre(HasSubstr("share out the CPUs")));
  EXPECT_THAT(doubts_in(Release::v24_11), IsEmpty());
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
