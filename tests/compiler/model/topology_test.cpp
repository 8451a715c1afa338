#include "compiler/model/topology.h"

#include <gmock/gmock.h>

#include "tests/support/cluster.h"

namespace confc::test {
namespace {

using testing::ElementsAre;

TEST(Topology, StacksSwitchesInAnyOrder) {
  const Cluster cluster = cluster_of(
      "TopologyPlugin=topology/tree\nNodeName=n[1-3] NodeHostname=h[1-3]\n--- topology.conf\n"
      "SwitchName=top Switches=mid,b\nSwitchName=mid Switches=a\nSwitchName=a Nodes=n2,h1\nSwitchName=b "
      "Nodes=n[3-4]\n");
  const std::vector<TopologyUnit> units = cluster.topology().all.front().units;
  EXPECT_EQ(units[0].level, 2);
  EXPECT_THAT(units[0].children, ElementsAre(1, 3));
  EXPECT_THAT(units[0].nodes, ElementsAre(0, 1, 2));
  EXPECT_THAT(units[3].undefined_nodes, ElementsAre("n4"));
}

TEST(Topology, YamlReplacesTheOtherFileFromItsRelease) {
  constexpr std::string_view files =
      "TopologyPlugin=topology/tree\nNodeName=n[1-2]\nPartitionName=a\nPartitionName=b Topology=plain\n"
      "--- topology.conf\nSwitchName=s Nodes=n[1-2]\n--- topology.yaml\n- {topology: plain, flat: true}\n"
      "- {topology: racks, cluster_default: true, block: {block_sizes: [2, 4], blocks: [{block: b, nodes: "
      "n2}]}}\n";
  const Cluster cluster = cluster_of(files, Release::v25_05);
  const ClusterTopology& topology = cluster.topology();
  EXPECT_THAT(topology.of(cluster.partitions[0]).block_sizes, ElementsAre(2, 4));
  EXPECT_EQ(topology.of(cluster.partitions[1]).kind, Topology::Kind::flat);
  EXPECT_EQ(cluster_of(files, Release::v24_11).topology().all.front().kind, Topology::Kind::tree);
}

TEST(Topology, ARingKeepsItsOrder) {
  const Cluster cluster = cluster_of(
      "TopologyPlugin=topology/ring\nNodeName=n[1-3]\n--- topology.conf\nRingName=r Nodes=n3,n1,n2\n");
  EXPECT_THAT(cluster.topology().all.front().units[0].ring, ElementsAre(2, 0, 1));
}

TEST(Topology, ANodeMayMoveItself) {
  const Cluster cluster = cluster_of(
      "TopologyPlugin=topology/tree\nNodeName=n1\nNodeName=n2 Topology=default:top:new\n"
      "--- topology.conf\nSwitchName=top Switches=a\nSwitchName=a Nodes=n[1-2]\n");
  const std::vector<TopologyUnit> units = cluster.topology().all.front().units;
  ASSERT_EQ(units.size(), 3U);
  EXPECT_THAT(units[0].nodes, ElementsAre(0, 1));
  EXPECT_THAT(units[1].nodes, ElementsAre(0));
  EXPECT_THAT(units[2].nodes, ElementsAre(1));
}

}  // namespace
}  // namespace confc::test
