#include "scheduler/explain/why.h"

#include <gmock/gmock.h>

#include "tests/scheduler/desk.h"

namespace confc {
namespace {

using testing::ElementsAre;

struct Why : testing::Test {
  test::Desk desk{
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=100\nGresTypes=gpu\n"
      "NodeName=a[1-2] CPUs=64 RealMemory=64000 Features=old\n"
      "NodeName=b1 CPUs=128 RealMemory=256000 Features=ib Gres=gpu:v100:2\n"
      "PartitionName=intel Nodes=a[1-2] Default=YES MaxTime=60\nPartitionName=intel-ib Nodes=b1\n"
      "--- gres.conf\nNodeName=b1 Name=gpu Type=v100 File=/dev/nvidia[0-1]\n"};
};

TEST_F(Why, NamesWhatIsShortAndWhereItWouldFit) {
  EXPECT_THAT(desk.why("-c 96"),
              ElementsAre("needs 96 CPUs on one node; the largest in `intel` has 64", "`intel-ib` fits"));
  EXPECT_THAT(desk.why("-p intel-ib --gres=gpu:a100:1"),
              ElementsAre("needs 1 gpu:a100 on one node; the largest in `intel-ib` has 0"));
}

TEST_F(Why, NamesTheConstraintThatRemovedNodes) {
  EXPECT_THAT(desk.why("-C ib"),
              ElementsAre("the constraint `ib` rules out every node of `intel`", "`intel-ib` fits"));
  EXPECT_THAT(desk.why("-N 2 -x a1"), ElementsAre("-x rules out a1", "needs 2 nodes; `intel` has 1 for it"));
}

TEST_F(Why, NamesALimitOrAMistake) {
  EXPECT_THAT(desk.why("-t 90"),
              ElementsAre("has a time limit of 1:30:00; `intel` has MaxTime=1:00:00", "`intel-ib` fits"));
  EXPECT_EQ(desk.why("-p intle").at(0), "there is no partition `intle`; did you mean `intel`?");
}

TEST_F(Why, SaysWhatIsFreeNow) {
  EXPECT_THAT(desk.why("-N 2 --ntasks-per-node=60"), testing::IsEmpty());
  EXPECT_THAT(desk.why("-c 8"), ElementsAre("needs 8 CPUs on one node; the most free in `intel` is 4",
                                            "`intel-ib` has room now"));
  EXPECT_THAT(desk.why("-c 2").at(0), testing::HasSubstr("kept for a job that waits ahead of it"));
}

TEST(WhyByFilter, NamesTheOneThatRefusedTheOffer) {
  test::Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=10\n"
      "NodeName=n1 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=1000\nPartitionName=a Nodes=n1 Default=YES\n"
      "PartitionName=capped Nodes=n1 MaxCPUsPerNode=2 State=UP\n");
  EXPECT_EQ(desk.why("--mem-per-cpu=600").at(0),
            "needing memory for every CPU or GPU that it would hold there rules out every node of `a`");
  desk.submit("-p capped");
  EXPECT_EQ(desk.why("-p capped").at(0), "MaxCPUsPerNode=2 rules out every node of `capped`");
}

TEST(WhyElsewhere, OffersNoNodesThatAreKeptForAnotherJob) {
  test::Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-3] CPUs=4\n"
      "PartitionName=short Nodes=n[1-2] Default=YES\nPartitionName=long Nodes=n[1-2]\n"
      "PartitionName=urgent Nodes=n[1-2] PriorityTier=2\nPartitionName=all Nodes=ALL\n");
  desk.submit("-n 1");
  EXPECT_EQ(desk.why("-N 2 --exclusive").back(), "`all` has room now");
  EXPECT_EQ(desk.why("-n 1").back(), "`urgent` and `all` have room now");
  EXPECT_NE(desk.submit("-n 1 -p long").substr(0, 1), "n");
}

TEST_F(Why, NeverIgnoresWhatRunsNow) {
  desk.submit("-N 2 --exclusive");
  EXPECT_EQ(why_never(desk.scheduler, desk.request("-N 2")), std::nullopt);
  EXPECT_EQ(why_never(desk.scheduler, desk.request("-N 3")), "asks for 3 nodes; `intel` has 2");
}

}  // namespace
}  // namespace confc
