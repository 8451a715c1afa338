#include "scheduler/job/sbatch/sbatch.h"

#include <gmock/gmock.h>

#include "compiler/schema/value.h"
#include "scheduler/job/array.h"

namespace confc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Submission submitted(std::string_view options, Release release = newest_release) {
  const auto submission = parse_sbatch(options, release);
  EXPECT_TRUE(submission) << options << ": " << to_string(submission.error());
  return submission.value_or(Submission());
}

Resources asked(std::string_view options, Release release = newest_release) {
  return submitted(options, release).request.leader();
}

std::string refusal(std::string_view options, Release release = newest_release) {
  const auto submission = parse_sbatch(options, release);
  return submission ? "" : to_string(submission.error());
}

TEST(Sbatch, TakesShortLongAndAbbreviatedOptions) {
  const Resources expected = asked("--nodes=2 --partition=a,b --overcommit --oversubscribe");
  EXPECT_EQ(expected.max_nodes, 2U);
  EXPECT_THAT(expected.partitions, ElementsAre("a", "b"));
  for (const char* form :
       {"-N2 -pa,b -Os", "-OsN 2 -p 'a,b'", "--nodes 2 --part a,b --overc --overs # note"}) {
    EXPECT_TRUE(asked(form) == expected) << form;
  }
}

TEST(Sbatch, TheLastOfARepeatedOptionCounts) {
  EXPECT_EQ(asked("-n 2 --ntasks=5").tasks, 5U);
  EXPECT_EQ(asked("--gres=gpu:1 --gres=gpu:2").gres.size(), 1U);
}

TEST(Sbatch, RefusesWhatSbatchWould) {
  EXPECT_THAT(refusal("--partiton=a"), HasSubstr("Did you mean --partition?"));
  EXPECT_THAT(refusal("--no"), HasSubstr("ambiguous"));
  EXPECT_THAT(refusal("-N"), HasSubstr("needs a value"));
  EXPECT_THAT(refusal("--hold=1"), HasSubstr("takes no value"));
  EXPECT_THAT(refusal("--segment=2", Release::v22_05), HasSubstr("24.05"));
  for (const char* bad : {"-Y",
                          "--pty",
                          "-n 0",
                          "-n -1",
                          "-n 2x",
                          "-N 3-2",
                          "--mem=1.5G",
                          "--mem=",
                          "-t soon",
                          "-w n[1-",
                          "-J 'open",
                          "--gres=gpu:",
                          "-m block:sideways",
                          "--hint=fast",
                          "-a 5-1",
                          "-d afterwards:1",
                          "--mem=1G --mem-per-cpu=1G",
                          "-m arbitrary",
                          "--help",
                          "stray"}) {
    EXPECT_NE(refusal(bad), "") << bad;
  }
}

TEST(Sbatch, RefusesHugeCountsWithoutExpandingThem) {
  for (const char* huge :
       {"-n 99999999999", "-N 99999999999", "-c 70000", "-n 2000000000 -c 60000", "--mem=99999999999T",
        "-w n[1-60000]x[1-60000]", "--gres=gpu:99999999999999999999", "-a 0-99999999999"}) {
    EXPECT_NE(refusal(huge), "") << huge;
  }
  EXPECT_EQ(highest_index(*submitted("-a 0-2000000000").request.array), 2000000000U);
}

TEST(Sbatch, WarnsOnlyOfWhatBearsOnPlacementAndIsNotModelled) {
  EXPECT_THAT(submitted("-o out -J name --mail-type=END --export=ALL -k --wrap 'a b'").warnings, IsEmpty());
  for (const char* option : {"--bb=x", "--reboot", "--begin=16:00"}) {
    EXPECT_THAT(submitted(option).warnings, ElementsAre(HasSubstr("not modelled"))) << option;
  }
}

TEST(Sbatch, ReadsWhoseJobItIs) {
  const JobRequest request =
      submitted("--uid=ann --gid=lab -A physics -q high --wckey=k --reservation=r --priority=7").request;
  EXPECT_EQ(request.owner, (JobOwner{"ann", "physics", "high", "lab", "k"}));
  EXPECT_EQ(request.reservation, "r");
  EXPECT_EQ(request.priority, 7U);
  EXPECT_EQ(submitted("--priority=top").request.priority, top_priority);
  EXPECT_NE(refusal("--priority=-1"), "");
}

TEST(Sbatch, ReadsSizesAndTimes) {
  EXPECT_EQ(asked("--mem=48gb").memory_per_node, 49152U);
  EXPECT_EQ(asked("--mem-per-cpu=1025K").memory_per_cpu, 2U);
  EXPECT_EQ(asked("--mem=0").memory_per_node, 0U);
  EXPECT_EQ(submitted("-t 1-2").request.time_limit, 26U * 60);
  EXPECT_EQ(submitted("-t 0").request.time_limit, unlimited);
  EXPECT_EQ(submitted("--begin=now+2minutes").request.begin, 120U);
}

TEST(Sbatch, ReadsGres) {
  using enum GresRequest::Per;
  EXPECT_THAT(asked("--gres=gpu:1g.22gb,nvme:2k,fpga:0 -G a100:3 --tres-per-task=gres/mps=10").gres,
              ElementsAre(GresRequest{job, "gpu", "a100", 3}, GresRequest{node, "gpu", "1g.22gb", 1},
                          GresRequest{node, "nvme", "", 2048}, GresRequest{task, "mps", "", 10}));
}

TEST(Sbatch, ReadsArraysAndDependencies) {
  const JobRequest request = submitted("--array=1-7:3,4,9%2 -d 'afterok:1:2?afterany:3'").request;
  EXPECT_THAT(array_indices(*request.array), ElementsAre(1, 4, 7, 9));
  EXPECT_EQ(request.array->max_running, 2U);
  ASSERT_EQ(request.dependencies.all.size(), 3U);
  EXPECT_EQ(request.dependencies.all[1].kind, Dependency::Condition::after_ok);
  EXPECT_EQ(request.dependencies.all[2].job, 3U);
  EXPECT_TRUE(request.dependencies.any);
}

TEST(Sbatch, DerivesCounts) {
  EXPECT_EQ(asked("-N 3 -c 4").min_cpus, 12U);
  EXPECT_EQ(asked("-N 2 -B 2:4").tasks, 16U);
  EXPECT_EQ(asked("-w a[1-3],a1").min_nodes, 3U);
  EXPECT_EQ(asked("--hint=nomultithread").threads_per_core, 1U);
  EXPECT_EQ(asked("-N 4 -n 2").max_nodes, 2U);
  EXPECT_THAT(submitted("-N 4 -n 2").warnings, ElementsAre(HasSubstr("cannot fill 4 nodes")));
}

TEST(Sbatch, FollowsTheRelease) {
  constexpr Release old = Release::v22_05;
  EXPECT_EQ(asked("--exclusive -s", old).sharing, SharingOption::oversubscribe);
  EXPECT_THAT(refusal("--exclusive -s"), HasSubstr("exclude each other"));
  EXPECT_EQ(asked("-N 2 --ntasks-per-node=3", old).tasks, 6U);
  EXPECT_EQ(asked("-N 2 --ntasks-per-node=3").tasks, std::nullopt);
  EXPECT_EQ(asked("-n 7 --ntasks-per-node=3", old).min_nodes, std::nullopt);
  EXPECT_EQ(asked("-n 7 --ntasks-per-node=3").min_nodes, 3U);
  EXPECT_EQ(asked("-n 2 -w a[1-3]", old).required_nodes, "a[1-2]");
  EXPECT_NE(refusal("-N 1 -w a[1-2]", old), "");
  EXPECT_EQ(refusal("-N 1 -w a[1-2]"), "");
}

}  // namespace
}  // namespace confc
