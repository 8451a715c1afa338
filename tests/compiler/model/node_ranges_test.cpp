#include "compiler/model/node_ranges.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "compiler/model/topology.h"
#include "tests/support/cluster.h"

namespace confc {
namespace {

std::pair<NodeRanges, std::set<NodeId>> any_node_ranges() {
  std::vector<NodeRange> ranges;
  std::set<NodeId> nodes;
  const NodeId spread = *rc::gen::element(8U, 30U, 300U);
  for (int count = *rc::gen::inRange(0, 8); count > 0; --count) {
    const NodeId first = *rc::gen::resize(100, rc::gen::inRange(0U, spread));
    ranges.push_back({first, first + *rc::gen::element(0U, 1U, 2U, 9U)});
    for (NodeId node = first; node < ranges.back().end; ++node) nodes.insert(node);
  }
  return {NodeRanges(ranges), nodes};
}

TEST(NodeRanges, BehaveAsSetsDo) {
  EXPECT_TRUE(rc::check([] {
    const auto [one, mine] = any_node_ranges();
    const auto [other, theirs] = any_node_ranges();
    std::vector<NodeId> left;
    std::ranges::set_difference(mine, theirs, std::back_inserter(left));
    RC_ASSERT(std::ranges::equal(one, mine));
    RC_ASSERT(one.size() == mine.size());
    RC_ASSERT((one - other).ids() == left);
    RC_ASSERT((one - other == NodeRanges::of(left)) == true);
    RC_ASSERT(other.contains(one) == left.empty());
    RC_ASSERT(one.contains(one - other));
    RC_ASSERT(one.intersects(other) == (left.size() < mine.size()));
    for (NodeId node = 0; node < 40; ++node) RC_ASSERT(one.contains(node) == mine.contains(node));
  }));
}

TEST(NodeRanges, OfAPartitionStopAtGapsAndAtNamesThatASetHides) {
  const Cluster cluster = test::cluster_of(
      "NodeName=n[1-4,6-12] CPUs=2\nNodeName=n3a,m1\nNodeSet=n8 Nodes=m1\nPartitionName=p Nodes=n[2-11]\n");
  const Partition& partition = cluster.partitions.front();
  EXPECT_EQ(cluster.fold(partition.nodes), "m1,n[2-4,6-7,9-11]");
  EXPECT_THAT(partition.undefined_nodes, testing::ElementsAre("n5"));
  EXPECT_EQ(partition.total_cpus, 17U);
}

TEST(NodeRanges, AreSharedBySpinesOverTheSameLeaves) {
  const Cluster cluster = test::cluster_of_files(
      {{"slurm.conf", "TopologyPlugin=topology/tree\nNodeName=n[1-9]\n"},
       {"topology.conf",
        "SwitchName=a Switches=l[1-2]\nSwitchName=b Switches=l1,l2\nSwitchName=top Switches=a,b\n"
        "SwitchName=l1 Nodes=n[1-3]\nSwitchName=l2 Nodes=n[4-6,9]\n"}});
  const std::vector<TopologyUnit>& units = cluster.topology().all.front().units;
  EXPECT_EQ(units[0].nodes.ranges().data(), units[1].nodes.ranges().data());
  EXPECT_EQ(cluster.fold(units[2].nodes), "n[1-6,9]");
  EXPECT_EQ(units[2].level, 2);
}

}  // namespace
}  // namespace confc
