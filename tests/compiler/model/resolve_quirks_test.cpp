#include <gmock/gmock.h>

#include "tests/support/cluster.h"

namespace confc::test {
namespace {

using testing::ElementsAre;

TEST(ResolveQuirks, OneNameOfAKeyOutranksTheOther) {
  const Cluster cluster = cluster_of(
      "NodeName=DEFAULT CPUs=8 Feature=old\nNodeName=a Procs=4 Features=new\nNodeName=b Feature=x "
      "Features=y\n"
      "PartitionName=p OverSubscribe=FORCE:2 Shared=NO\n");
  EXPECT_EQ(cluster.groups[0].cpus, 8U);
  EXPECT_THAT(cluster.groups[0].features, ElementsAre("new"));
  EXPECT_THAT(cluster.groups[1].features, ElementsAre("x"));
  EXPECT_EQ(cluster.partitions[0].over_subscribe.count, 2U);
}

TEST(ResolveQuirks, PartitionsInheritOnlySomeKeys) {
  const Cluster cluster = cluster_of(
      "PartitionName=DEFAULT ExclusiveUser=YES MaxTime=30 State=draining\nPartitionName=p DefaultTime=60 "
      "Exclusive=NODE\n");
  const Partition& partition = cluster.partitions[0];
  EXPECT_FALSE(partition.settings.flag("ExclusiveUser"));
  EXPECT_EQ(partition.max_time, 30U);
  EXPECT_EQ(partition.default_time, std::nullopt);
  EXPECT_EQ(partition.state, PartitionState::drain);
  EXPECT_EQ(partition.over_subscribe.mode, OverSubscribe::Mode::exclusive);
}

TEST(ResolveQuirks, AnUnknownStateLeavesANodeAsItWas) {
  const Cluster cluster = cluster_of("NodeName=n[1-2] State=drained\nDownNodes=n1 State=off\nDownNodes=n2\n");
  EXPECT_EQ(cluster.nodes[0].state, NodeState::drain);
  EXPECT_EQ(cluster.nodes[1].state, NodeState::down);
}

TEST(ResolveQuirks, MembersComeFromSetsAndFunctions) {
  const Cluster cluster = cluster_of(
      "TopologyPlugin=topology/tree\nNodeName=n[1-3]\nNodeName=n4 Features=ib\nNodeSet=s Nodes=n1\nNodeSet=s "
      "Nodes=n2\n"
      "PartitionName=a Nodes=s,feature{ib}\nPartitionName=b Nodes=switchwith{n2}\n"
      "--- topology.conf\nSwitchName=x Nodes=n[2-3]\nSwitchName=y Nodes=n[1,4]\n");
  EXPECT_THAT(cluster.partitions[0].nodes, ElementsAre(0, 3));
  EXPECT_THAT(cluster.partitions[1].nodes, ElementsAre(1, 2));
}

}  // namespace
}  // namespace confc::test
