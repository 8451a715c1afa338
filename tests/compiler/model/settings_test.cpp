#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/model/cluster.h"
#include "compiler/model/gres.h"
#include "compiler/model/topology.h"
#include "tests/support/cluster.h"

namespace confc {
namespace {

using test::cluster_of;

TEST(Plugins, FollowTheReleasesDefaultsAndNames) {
  EXPECT_EQ(cluster_of("", Release::v23_02).plugins.select, SelectPlugin::linear);
  EXPECT_EQ(cluster_of("", Release::v23_02).plugins.priority, PriorityPlugin::basic);
  EXPECT_EQ(cluster_of("", Release::v23_11).plugins.select, SelectPlugin::cons_tres);
  EXPECT_EQ(cluster_of("", Release::v23_11).plugins.priority, PriorityPlugin::multifactor);
  EXPECT_EQ(cluster_of("SelectType=select/cons_res\n", Release::v23_02).plugins.select,
            SelectPlugin::cons_res);
  EXPECT_EQ(cluster_of("SelectType=select/cons_res\n", Release::v23_11).plugins.select,
            SelectPlugin::cons_tres);
  EXPECT_EQ(cluster_of("AuthType=slurm\n").plugins.auth, AuthPlugin::slurm);
  EXPECT_TRUE(cluster_of("AccountingStorageType=accounting_storage_slurmdbd\n").plugins.slurmdbd);
  EXPECT_THAT(cluster_of("JobSubmitPlugins=job_submit/lua,require_timelimit\n").plugins.job_submit,
              testing::ElementsAre("lua", "require_timelimit"));
}

TEST(Flags, IncludeThoseThatTheyImply) {
  const ClusterFlags flags = cluster_of(
                                 "AccountingStorageEnforce=safe\nPrologFlags=X11\nPrivateData=all\n"
                                 "PriorityFlags=NO_NORMAL_ALL,DEPTH_OBLIVIOUS\nReconfigFlags=KeepPartInfo\n")
                                 .flags;
  EXPECT_TRUE(flags.enforce.associations && flags.enforce.limits && !flags.enforce.qos);
  EXPECT_TRUE(flags.prolog.alloc && flags.prolog.contain);
  EXPECT_TRUE(flags.private_data.jobs);
  EXPECT_FALSE(flags.priority.normalize_partition || flags.priority.fair_tree);
  EXPECT_TRUE(flags.keep_partition_state);
  EXPECT_FALSE(cluster_of("PrologFlags=Serial\n").flags.prolog.alloc);
}

// As slurmctld 22.05 shows these partitions.
TEST(PartitionSettings, PriorityOverridesTierAndJobFactor) {
  const Cluster cluster = cluster_of(
      "PartitionName=a PriorityTier=3\nPartitionName=b Priority=5 PriorityTier=3\n"
      "PartitionName=DEFAULT Priority=7\nPartitionName=c PriorityJobFactor=2\n");
  const auto priorities = [&](std::size_t index) {
    const Partition& partition = cluster.partitions[index];
    return std::pair<int, int>(partition.priority_tier, partition.priority_job_factor);
  };
  EXPECT_EQ(priorities(0), std::pair(3, 1));
  EXPECT_EQ(priorities(1), std::pair(5, 5));
  EXPECT_EQ(priorities(2), std::pair(7, 7));
}

TEST(PartitionSettings, FallBackOnTheClusters) {
  const Cluster cluster = cluster_of(
      "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\nSelectTypeParameters=CR_Core_Memory,CR_LLN\n"
      "PartitionName=a\nPartitionName=b PreemptMode=CLUSTER SelectTypeParameters=CR_Socket\n");
  const Partition& plain = cluster.partitions[0];
  const Partition& own = cluster.partitions[1];
  EXPECT_EQ(plain.preempt_action, PreemptAction::requeue);
  EXPECT_TRUE(plain.least_loaded && plain.resources.memory);
  EXPECT_EQ(own.preempt_action, PreemptAction::off);  // in spite of its name
  EXPECT_EQ(own.resources.unit, ConsumableUnit::socket);
  EXPECT_FALSE(own.resources.memory);
}

TEST(Cluster, ResolvesGresAndTopologyOnceForAllItsCopies) {
  const Cluster cluster = cluster_of("GresTypes=gpu\nNodeName=n1 Gres=gpu:2\n");
  EXPECT_EQ(&Cluster(cluster).gres(), &cluster.gres());
  EXPECT_EQ(&Cluster(cluster).topology(), &cluster.topology());
  EXPECT_EQ(cluster.gres().of(0).find("gpu")->count, 2U);
}

}  // namespace
}  // namespace confc
