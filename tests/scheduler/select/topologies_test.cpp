#include <fmt/format.h>
#include <gmock/gmock.h>

#include "scheduler/explain/doubts.h"
#include "tests/scheduler/desk.h"

// The allocations and messages here are those of real controllers.
namespace confc {
namespace {

using test::Desk;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string by_core = "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n";
constexpr std::string_view no_such_topology = "Requested topology configuration is not available";

// Eight base blocks of four nodes.
std::string racks(std::string_view sizes) {
  std::string text = by_core +
                     "TopologyPlugin=topology/block\nNodeName=n[1-32] CPUs=4\n"
                     "PartitionName=a Nodes=ALL Default=YES\n--- topology.conf\n";
  for (int block = 0; block < 8; ++block)
    text += fmt::format("BlockName=b{} Nodes=n[{}-{}]\n", block, 4 * block + 1, 4 * block + 4);
  return text + fmt::format("BlockSizes={}\n", sizes);
}

std::string two_leaves(std::string_view top = "SwitchName=top Switches=s[1-2]\n") {
  return by_core +
         "TopologyPlugin=topology/tree\nNodeName=n[1-8] CPUs=4\nPartitionName=a Nodes=ALL Default=YES\n"
         "--- topology.conf\nSwitchName=s1 Nodes=n[1-4]\nSwitchName=s2 Nodes=n[5-8]\n" +
         std::string(top);
}

std::string nodes_for(Desk& desk, std::string_view options) {
  const Placement placement = desk.placement(options);
  return placement.state == PlacementState::running ? desk.cluster.fold(placement.allocation.node_ids())
                                                    : desk.text(placement);
}

TEST(Blocks, AJobTakesTheTightestGroupAndThenTheLast) {
  for (const Release release : {Release::v24_11, Release::v26_05}) {
    Desk desk(racks("4,8,32"), release);
    EXPECT_EQ(nodes_for(desk, "-N 3 --exclusive"), "n[29-31]");
    EXPECT_EQ(nodes_for(desk, "-N 2 --exclusive"), "n[25-26]");
    EXPECT_EQ(nodes_for(desk, "-N 2 --exclusive"), "n[27-28]");
    EXPECT_EQ(nodes_for(desk, "-N 6 --exclusive"), "n[17-18,21-24]");
    EXPECT_EQ(nodes_for(desk, "-N 9 --exclusive"), "n[9-16,32]");
    EXPECT_EQ(nodes_for(desk, "-N 4 --exclusive"), "n[5-8]");
  }
}

TEST(Blocks, OfALargeClusterLeaveOutFullNodesOneByOne) {
  Desk desk(
      by_core +
          "TopologyPlugin=topology/block\nNodeName=n[1-200] CPUs=8\nPartitionName=a Nodes=ALL Default=YES\n"
          "--- topology.conf\nBlockName=b1 Nodes=n[1-190]\nBlockName=b2 Nodes=n[191-200]\nBlockSizes=10\n",
      Release::v24_11);
  EXPECT_EQ(nodes_for(desk, "-N4 --ntasks-per-node=7"), "n[191-194]");
  EXPECT_EQ(nodes_for(desk, "-N3 -n17"), "n[194-196]");
}

TEST(NodeOrder, IsThatOfSlurmConfWithBlocksInOldReleases) {
  const std::string files = by_core +
                            "TopologyPlugin=topology/block\nNodeName=n[3-4]\nNodeName=n[1-2]\n"
                            "PartitionName=a Nodes=ALL Default=YES\n"
                            "--- topology.conf\nBlockName=b Nodes=n[1-4]\nBlockSizes=4\n";
  EXPECT_EQ(Desk(files, Release::v24_11).submit("-N2"), "n3:0 n4:0");
  EXPECT_EQ(Desk(files, Release::v26_05).submit("-N2"), "n1:0 n2:0");
}

TEST(NodeOrder, FollowsTheLeavesUnderSwitchAsNodeRank) {
  Desk desk(by_core +
            "TopologyPlugin=topology/tree\nTopologyParam=SwitchAsNodeRank,TopoOptional\nNodeName=n[1-4]\n"
            "PartitionName=a Nodes=ALL Default=YES\n--- topology.conf\nSwitchName=s1 Nodes=n[2,4]\n"
            "SwitchName=s2 Nodes=n[1,3]\nSwitchName=top Switches=s[1-2]\n");
  const Placement placement = desk.placement("-N3");
  EXPECT_EQ(desk.text(placement), "n2:0 n4:0 n1:0");
  EXPECT_EQ(desk.cluster.fold(placement.allocation.node_ids()), "n[1-2,4]");
  EXPECT_EQ(desk.cluster.fold(desk.cluster.partitions.front().nodes), "n[1-4]");
}

TEST(Blocks, AJobWaitsRatherThanSpanMoreBlocksThanItNeeds) {
  for (const auto& [release, reason] :
       {std::pair(Release::v24_11, "Resources"), {Release::v26_05, "No suitable topology unit found"}}) {
    Desk desk(racks("4"), release);
    for (int block = 0; block < 8; ++block) desk.submit("-N 3 --exclusive");
    EXPECT_THAT(desk.why("-N 2 --exclusive"), Contains(HasSubstr("not within one block of 4 nodes")));
    EXPECT_EQ(desk.placer.placements(8).back().reason_text, reason);
  }
}

TEST(Blocks, SegmentsFollowTheRelease) {
  Desk old(racks("4,8"), Release::v24_11);
  EXPECT_EQ(nodes_for(old, "-N 6 --segment=3 --exclusive"), "n[25-27,29-31]");
  for (const char* options :
       {"-N 5 --segment=2", "-N 2 --segment=4", "-N 12 --segment=6", "-N 4 --segment=2 -w n1"})
    EXPECT_EQ(nodes_for(old, options), no_such_topology) << options;
  EXPECT_THAT(old.why("-N 5 --segment=2"), Contains("--segment=2 does not divide 5 nodes"));
  EXPECT_THAT(old.why("-N 12 --segment=6"), Contains(HasSubstr("more than a base block of 4 nodes")));

  Desk later(racks("4,8"), Release::v25_11);
  later.submit("-N 6 --segment=3 --exclusive");
  EXPECT_EQ(nodes_for(later, "-N 2 --segment=4"), no_such_topology);
  EXPECT_EQ(nodes_for(later, "-N 12 --segment=6 --exclusive"), "n[9-10,13-18,21-24]");

  Desk newest(racks("4,8"), Release::v26_05);
  newest.submit("-N 6 --segment=3 --exclusive");
  EXPECT_EQ(nodes_for(newest, "-N 2 --segment=4"), "n[21-22]");
  EXPECT_FALSE(parse_sbatch("-N 5 --segment=2", Release::v26_05));
}

TEST(Blocks, SegmentsAreSpreadOrConsolidated) {
  Desk desk(racks("4,8"), Release::v26_05);
  EXPECT_EQ(nodes_for(desk, "-N 4 --segment=2 --spread-segments --exclusive"), "n[25-26,29-30]");
  EXPECT_EQ(nodes_for(desk, "-N 6 --segment=3 --consolidate-segments --exclusive"), "n[17-19,21-23]");
}

TEST(Blocks, ExclusiveTopoHoldsABlockUntilTheJobEnds) {
  Desk desk(racks("4"), Release::v24_11);
  desk.submit("-N 1 -w n30");
  const Allocation held = desk.scheduler.select(desk.admit("-N 2 --exclusive=topo")).value();
  EXPECT_EQ(desk.cluster.fold(held.node_ids()), "n[25-26]");
  desk.scheduler.commit(held);
  const PartitionCandidate neighbour = desk.admit("-N 2 -w n27");
  EXPECT_FALSE(desk.scheduler.select(neighbour));
  desk.scheduler.release(held);
  EXPECT_TRUE(desk.scheduler.select(neighbour));
}

TEST(TopologyYaml, EachPartitionHasItsOwn) {
  const std::string config =
      by_core +
      "NodeName=n[1-8] CPUs=4\nPartitionName=a Nodes=ALL Default=YES\n"
      "PartitionName=b Nodes=ALL Topology=racks\nPartitionName=r Nodes=ALL Topology=loop\n--- topology.yaml\n"
      "- {topology: plain, cluster_default: true, flat: true}\n"
      "- {topology: racks, block: {blocks: [{block: b1, nodes: 'n[1-4]'}, {block: b2, nodes: 'n[5-8]'}]}}\n"
      "- {topology: loop, ring: {rings: [{ring: r1, nodes: 'n[1-8]'}]}}\n";
  Desk desk(config, Release::v26_05);
  EXPECT_EQ(nodes_for(desk, "-N 2"), "n[1-2]");
  EXPECT_EQ(nodes_for(desk, "-N 2 -p b"), "n[5-6]");
  DoubtFinder doubts(desk.cluster);
  EXPECT_THAT(doubts.of(parse_sbatch("-N 2 -p b", Release::v26_05).value()), IsEmpty());
  EXPECT_THAT(doubts.of(parse_sbatch("-N 2 -p a,r", Release::v26_05).value()),
              ElementsAre(HasSubstr("ring topology `loop`")));
}

TEST(Blocks, ARangeThatFailsInTooSmallAGroupIsNotTriedElsewhereIn2411) {
  Desk desk(racks("4,8,32"), Release::v24_11);
  desk.submit("-N 4 -w n[1-4] --exclusive");
  EXPECT_EQ(nodes_for(desk, "-N 6-9 --exclusive"), "Resources");
}

TEST(Switches, AJobInsistsOnFewLeavesForAWhile) {
  Desk desk(two_leaves(), Release::v24_11);
  desk.submit("-N 2 -w n1,n5 --exclusive");
  EXPECT_EQ(nodes_for(desk, "-N 4 --switches=1@0"), "n[2-4,6]");
  EXPECT_EQ(nodes_for(desk, "-N 2-4 --switches=1"), "n[2-4]");
  EXPECT_THAT(desk.why("-N 4 --switches=1@1:30"), Contains(HasSubstr("--switches insists for 90 seconds")));
  const PartitionCandidate job = desk.admit("-N 4 --switches=1@1-0");
  EXPECT_EQ(desk.scheduler.switch_patience(job), 300U);
  EXPECT_FALSE(desk.scheduler.select(job));
  EXPECT_TRUE(desk.scheduler.select(desk.scheduler.without_switch_limit(job)));
}

TEST(Switches, UnconnectedLeavesRejectAJobInTheWordsOfItsRelease) {
  EXPECT_EQ(Desk(two_leaves(""), Release::v24_11).submit("-N 5"), no_such_topology);
  EXPECT_EQ(Desk(two_leaves(""), Release::v22_05).submit("-N 5"),
            "Requested node configuration is not available");
}

}  // namespace
}  // namespace confc
