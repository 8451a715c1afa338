#include "rollout/observe/mismatch.h"

#include <gmock/gmock.h>

#include "tests/support/cluster.h"

namespace confc::rollout {

using testing::ElementsAre;
using testing::IsEmpty;

// The lines are those of Slurm 24.11 for this configuration, without the fields that are never compared.
class MismatchTest : public testing::Test {
 protected:
  MismatchTest() {
    for (const std::string name : {"n1", "n2"})
      nodes += "NodeName=" + name + " CPUTot=2 AvailableFeatures=b,a RealMemory=900 State=IDLE Weight=5\n";
    partitions =
        "PartitionName=p AllowGroups=root DenyAccounts=x AllowQos=ALL Default=YES QoS=N/A "
        "DefaultTime=00:10:00 "
        "GraceTime=0 Hidden=NO MaxNodes=2 MaxTime=01:30:00 MinNodes=1 LLN=NO MaxCPUsPerNode=UNLIMITED "
        "Nodes=n[1-2] "
        "PriorityJobFactor=1 PriorityTier=3 RootOnly=NO ReqResv=NO OverSubscribe=FORCE:2 State=UP "
        "DefMemPerNode=UNLIMITED MaxMemPerCPU=400\n";
    read();
  }

  static Cluster cluster(const std::string& from = "", const std::string& to = "") {
    std::string text =
        "ClusterName=lab\nSlurmctldHost=ctl\nKillWait=30\nSelectType=select/cons_tres\n"
        "NodeName=n[1-2] CPUs=2 RealMemory=900 Features=a,b Weight=5\n"
        "PartitionName=p Nodes=n[1-2] Default=YES MaxTime=90 DefaultTime=10 MaxNodes=2 MinNodes=1 "
        "PriorityTier=3 "
        "OverSubscribe=FORCE:2 AllowGroups=root DenyAccounts=X MaxMemPerCPU=400\n";
    return test::cluster_of_files({{"slurm.conf", text.replace(text.find(from), from.size(), to)}},
                                  Release::v24_11);
  }

  void update(std::string& text, const std::string& from, const std::string& to) {
    text.replace(text.find(from), from.size(), to);
    read();
  }

  void read() {
    const auto listed = live::read_nodes(nodes);
    for (const LiveNode& node : *listed) live.nodes[node.name] = node;
    live.partitions = *live::read_partitions(partitions);
  }

  std::string nodes;
  std::string partitions;
  Snapshot live{.settings = {.values = {{"killwait", "30 sec"}, {"selecttype", "select/cons_tres"}}}};
};

TEST_F(MismatchTest, NamesEachValueThatSlurmKept) {
  EXPECT_THAT(live_changes(cluster(), live), IsEmpty());
  const std::vector<std::array<std::string, 3>> cases{
      {"KillWait=30", "KillWait=31", "KillWait is 30, not 31"},
      {"cons_tres", "linear", "SelectType is select/cons_tres, not select/linear"},
      {"CPUs=2", "CPUs=4", "n[1-2]: CPUs is 2, not 4"},
      {" Features=a,b", "", "n[1-2]: Features is b,a, not empty"},
      {" Weight=5", "", "n[1-2]: Weight is 5, not 1"},
      {"Nodes=n[1-2]", "Nodes=n2", "partition p: Nodes is n[1-2], not n2"},
      {" MaxTime=90", "", "partition p: MaxTime is 01:30:00, not UNLIMITED"},
      {" DefaultTime=10", "", "partition p: DefaultTime is 00:10:00, not NONE"},
      {" MaxNodes=2", "", "partition p: MaxNodes is 2, not UNLIMITED"},
      {"FORCE:2", "YES", "partition p: OverSubscribe is FORCE:2, not YES:4"},
      {" AllowGroups=root", "", "partition p: AllowGroups is root, not ALL"},
      {"MinNodes=1", "Hidden=YES", "partition p: Hidden is NO, not YES"},
      {"PartitionName=p", "PartitionName=q", "partition q does not exist"},
  };
  for (const auto& [from, to, line] : cases)
    EXPECT_THAT(live_mismatches(cluster(from, to), live), ElementsAre(line));
}

TEST_F(MismatchTest, IsSilentAboutWhatSlurmDecidesByItself) {
  update(partitions, "Nodes=n[1-2]", "Nodes=dynamic1,n[1-2]");
  update(partitions, " LLN=NO", "");
  update(nodes, "b,a RealMemory=900 State=IDLE", "c RealMemory=900 State=IDLE+CLOUD");
  update(nodes, "RealMemory=900 State=IDLE ", "RealMemory=5000 State=IDLE+DYNAMIC_FUTURE ");
  EXPECT_THAT(live_changes(cluster("MinNodes=1", "LLN=YES"), live), IsEmpty());
}

TEST_F(MismatchTest, AChangeByHandIsUndoneUnlessTheNewFileAdoptsIt) {
  update(partitions, "State=UP", "State=DOWN");
  update(partitions, "MaxNodes=2", "MaxNodes=1");
  const auto undone = [&](const Cluster& after) {
    return describe_mismatches(undone_changes(cluster(), after, live));
  };
  EXPECT_THAT(undone(cluster("MaxNodes=2", "MaxNodes=1 LLN=YES")),
              ElementsAre("partition p: State is DOWN, not UP"));
  EXPECT_THAT(undone(cluster("MaxNodes=2", "MaxNodes=3 State=DOWN")),
              ElementsAre("partition p: MaxNodes is 1, not 3"));
  EXPECT_THAT(live_mismatches(cluster("MaxNodes=2", "MaxNodes=1"), live), IsEmpty())
      << "a rollout sets states itself";
}

}  // namespace confc::rollout
