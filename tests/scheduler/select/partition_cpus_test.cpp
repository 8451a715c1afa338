#include <gmock/gmock.h>

#include "tests/scheduler/desk.h"

// The allocations here are those of real controllers.
namespace confc {
namespace {

using test::Desk;
using testing::ElementsAre;

const std::string single_cores = "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n";

TEST(PartitionCpus, OfASocketCountOtherPartitionsOnlyForTheFirstJobOfOldReleases) {
  const auto cores_in = [](Release release) {
    Desk desk(single_cores +
                  "NodeName=n1 Sockets=2 CoresPerSocket=8\nPartitionName=a Nodes=n1 Default=YES\n"
                  "PartitionName=b Nodes=n1 MaxCPUsPerSocket=3\n",
              release);
    desk.submit("-n4 -m block:block");
    return std::vector{desk.submit("-p b -n2"), desk.submit("-p b -n4"), desk.submit("-p b")};
  };
  EXPECT_THAT(cores_in(Release::v24_11), ElementsAre("n1:8-9", "n1:4-5,10-11", "n1:6"));
  EXPECT_THAT(cores_in(Release::v26_05), ElementsAre("n1:4,8", "n1:5-6,9-10", "Resources"));
}

TEST(PartitionCpus, OfANodeCountItsReservedCoresIn2411) {
  const std::string files = single_cores +
                            "NodeName=n1 Sockets=2 CoresPerSocket=4 CoreSpecCount=2\n"
                            "PartitionName=a Nodes=n1 Default=YES MaxCPUsPerNode=4\n";
  EXPECT_EQ(Desk(files, Release::v24_11).submit("-n3"), "Requested node configuration is not available");
  EXPECT_EQ(Desk(files, Release::v26_05).submit("-n3"), "n1:0-1,4");
}

TEST(PartitionCpus, BySocketTakeWhatAnotherPartitionLeavesOfOneFromTheSecondJob) {
  Desk desk(single_cores +
            "NodeName=n[1-2] Sockets=2 CoresPerSocket=4\nPartitionName=a Nodes=ALL Default=YES\n"
            "PartitionName=b Nodes=ALL SelectTypeParameters=CR_Socket\n");
  desk.submit("-n1");
  EXPECT_EQ(desk.submit("-p b"), "n1:4-7");
  EXPECT_EQ(desk.submit("-p b"), "n1:1-3");
}

}  // namespace
}  // namespace confc
