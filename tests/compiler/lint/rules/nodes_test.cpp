#include <gmock/gmock.h>

#include "tests/compiler/lint/rules/verdict.h"

namespace confc::test {
namespace {

using enum Release;
using testing::EndsWith;
using testing::HasSubstr;

constexpr std::string_view four_nodes =
    "PartitionName=batch Nodes=ALL Default=YES\nNodeName=n[1-4] CPUs=8 RealMemory=16000\n";

TEST(NodeRules, KeepQuietAboutWhatSlurmTakes) {
  expect_verdicts(four_nodes,
                  {
                      {"", ""},
                      {"NodeName=n04,N1,n1.example.org", ""},
                      {"NodeName=localhost", ""},
                      {"NodeName=x CPUs=8 CoresPerSocket=4", ""},
                      {"NodeName=x CPUs=8 ThreadsPerCore=2", ""},
                      {"NodeName=x CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2", "", v22_05},
                      {"NodeName=x Boards=2 SocketsPerBoard=2 CoresPerSocket=4 CPUs=16", ""},
                      {"NodeName=x Boards=2 Sockets=3", ""},
                      {"NodeName=x[1-2] NodeAddr=192.0.2.[1-2] NodeHostname=y[1-2] Port=7001", ""},
                      {"NodeName=x[1-2] NodeHostname=y Port=[7001-7002]", ""},
                      {"NodeName=x[1-2] NodeAddr=y Port=7001-7002", ""},
                      {"NodeName=x CPUs=4 RealMemory=1000 CoreSpecCount=3 MemSpecLimit=999", ""},
                      {"NodeName=x CPUs=4 CpuSpecList=0,2-3", ""},
                      {"NodeName=x State=drained\nNodeName=y State=Failing\nNodeName=z State=FUTURE", ""},
                      {"NodeName=x State=EXTERNAL", "", v25_05},
                      {"NodeName=DEFAULT State=UP\nNodeName=x State=DOWN", ""},
                      {"NodeName=x CpuBind=verbose,cores", ""},
                      {"NodeName=x CpuBind=board", "", v21_08},
                      {"MaxNodeCount=4", ""},
                      {"MaxNodeCount=0", "", v22_05},
                      {"MaxNodeCount=64\nNodeSet=later Feature=dynamic", ""},
                      {"DownNodes=n[1-2] State=DRAIN Reason=\"bad fan\"", ""},
                  });
}

TEST(NodeRules, Names) {
  expect_verdicts(four_nodes, {
                                  {"NodeName=n[3-5]", "duplicate-node stops both"},
                                  {"NodeName=x[1-3,2]", "duplicate-node stops both"},
                                  {"NodeName=a NodeHostname=b\nNodeName=b", "duplicate-node stops both"},
                                  {"NodeName=all", "reserved-node-name stops both"},
                                  {"NodeName=all", "reserved-node-name", v21_08},
                                  {"NodeSet=n1 Nodes=n2", "node-set stops both", v24_11},
                                  {"NodeSet=n1 Nodes=n2", "node-set", v24_05},
                                  {"NodeSet=s Nodes=n1\nNodeSet=s Nodes=n2", "node-set"},
                                  {"NodeSet=s Feature=ib", "node-set"},
                                  {"MaxNodeCount=3", "node-count stops both"},
                                  {"FrontendName=login", "frontend-node stops both", v22_05},
                              });
  expect_verdicts("PartitionName=batch Nodes=ALL Default=YES\n",
                  {
                      {"NodeName=localhost\nNodeName=b", "duplicate-node stops both"},
                      {"", "node-count stops both", v21_08},
                      {"", "node-count"},
                      {"MaxNodeCount=10", ""},
                  });
}

TEST(NodeRules, Addresses) {
  expect_verdicts(four_nodes,
                  {
                      {"NodeName=x[1-2] NodeAddr=y[1-3]", "node-address-count stops both"},
                      {"NodeName=x[1-3] NodeHostname=y[1-2]", "node-address-count stops both", v22_05},
                      {"NodeName=x[1-3] NodeHostname=y[1-2] NodeAddr=z[1-3]", "node-address-count", v22_05},
                      {"NodeName=x[1-2] Port=7001-7003", "node-address-count stops both"},
                      {"NodeName=x Port=65536", "invalid-node-port stops both"},
                      {"NodeName=x[1-2] NodeAddr=y", "shared-address"},
                      {"NodeName=x NodeHostname=n1", "shared-address"},
                      {"NodeName=DEFAULT NodeAddr=y\nNodeName=x[1-2]", "address-on-default stops both"},
                  });
}

TEST(NodeRules, Hardware) {
  expect_verdicts(
      four_nodes,
      {
          {"NodeName=x CPUs=8 Sockets=2", "cpu-count"},
          {"NodeName=x CPUs=2 Sockets=2 CoresPerSocket=4", "cpu-count stops slurmctld", v22_05},
          {"NodeName=x CPUs=2 Sockets=2 CoresPerSocket=4", "cpu-count", v23_02},
          {"SelectType=select/linear\nNodeName=x CPUs=2 Sockets=2 CoresPerSocket=4", "cpu-count", v22_05},
          {"NodeName=DEFAULT CPUs=8 Sockets=2\nNodeName=x\nNodeName=y", "cpu-count"},
          {"NodeName=x CPUs=8 Sockets=2 CorePerSocket=4", "unknown-key stops both"},
          {"NodeName=x ThreadsPerCore=0", "node-layout"},
          {"NodeName=x Boards=4 Sockets=2", "node-layout"},
          {"NodeName=x Sockets=300 CoresPerSocket=300", "node-layout"},
          {"NodeName=x Features=a&b", "unusable-feature"},
          {"NodeName=x RealMemory=0", "missing-memory"},
          {"NodeName=x CPUs=4 CpuSpecList=4", "reserved-resources"},
          {"NodeName=x CPUs=4 CpuSpecList=0 CoreSpecCount=1", "reserved-resources"},
          {"NodeName=x RealMemory=100 MemSpecLimit=100", "reserved-resources"},
          {"NodeName=x CpuBind=core,socket", "invalid-cpu-bind"},
      });
}

TEST(NodeRules, States) {
  expect_verdicts(four_nodes,
                  {
                      {"NodeName=DEFAULT State=UP\nNodeName=x\nNodeName=y", "invalid-node-state stops both"},
                      {"NodeName=x State=EXTERNAL", "invalid-node-state stops both", v24_11},
                      {"DownNodes=n1 State=OFF", "invalid-node-state"},
                      {"NodeName=x State=CLOUD", "cloud-node"},
                  });
}

TEST(NodeRules, OnlyAnUnlikeNodeOutsidePartitionsLeaks) {
  expect_verdicts(
      "PartitionName=p Nodes=big[1-2] Default=YES\nNodeName=DEFAULT CPUs=48 "
      "RealMemory=380000\nNodeName=big[1-2]\n",
      {
          {"NodeName=login1", "leaking-default"},
          {"NodeName=big3", ""},
          {"NodeName=login1 CPUs=4", ""},
          {"NodeName=DEFAULT CPUs=4 RealMemory=8000\nNodeName=login1", ""},
          {"NodeName=DEFAULT Weight=2", "unused-default"},
      });
}

TEST(NodeRules, MessagesNameTheCause) {
  EXPECT_EQ(finding_of("duplicate-node", "NodeName=n[1-4]\nNodeName=n[3-5]").message,
            "`n[3-4]` is already defined");
  const Diagnostic cpus =
      finding_of("cpu-count", "NodeName=w[1-2] CPUs=96 Sockets=1 CoresPerSocket=24 ThreadsPerCore=2");
  EXPECT_THAT(cpus.message, EndsWith("Slurm will use 48 CPUs"));
  EXPECT_THAT(cpus.remedy, HasSubstr("2 sockets"));
  EXPECT_THAT(
      finding_of("missing-memory", "DefMemPerCPU=1000\nNodeName=a\nNodeName=b\nPartitionName=p Nodes=ALL")
          .message,
      HasSubstr("`a,b` has no RealMemory"));
}

TEST(NodeRules, FixesOnlyWhatIsCertain) {
  EXPECT_THAT(safely_fixed("duplicate-node", "NodeName=n[1-4] CPUs=8\nNodeName=n3 CPUs=8"),
              EndsWith("n[1-4] CPUs=8\n"));
  EXPECT_EQ(safely_fixed("duplicate-node", "NodeName=n[1-4] CPUs=8\nNodeName=n3 CPUs=4"), "");
  EXPECT_THAT(safely_fixed("invalid-node-state", "NodeName=x State=up"), EndsWith("State=UNKNOWN\n"));
  EXPECT_EQ(safely_fixed("invalid-node-state", "NodeName=x State=DOWM"), "");
  EXPECT_THAT(safely_fixed("node-layout", "NodeName=x Sockets=2 SocketsPerBoard=2"),
              EndsWith("=x SocketsPerBoard=2\n"));
}

TEST(NodeRules, AMalformedNodeSetCrashesSomeReleasesOnceAPartitionUsesIt) {
  expect_verdicts(std::string(four_nodes) + "NodeSet=outer Nodes=s\nNodeSet=s Nodes=n[3-1]\n",
                  {{"", "bad-host-list", v24_11},
                   {"PartitionName=b Nodes=s,n1", "bad-host-list", v22_05},
                   {"PartitionName=b Nodes=s,n1", "bad-host-list stops slurmctld", v24_11},
                   {"PartitionName=b Nodes=outer,n1", "bad-host-list stops slurmctld", v24_11},
                   {"PartitionName=b Nodes=s,n1", "bad-host-list", v25_11}});
  expect_verdicts(std::string(four_nodes) + "NodeSet=s Nodes=n[1-2]x\nPartitionName=b Nodes=s,n1\n",
                  {{"", "bad-host-list", v22_05}, {"", "undefined-node stops slurmctld", v24_11}});
  expect_verdicts(four_nodes,
                  {{"NodeSet=s Nodes=n[1-99999]\nPartitionName=b Nodes=s,n1", "bad-host-list", v22_05}});
}

TEST(NodeRules, MaxNodeCountCannotBeUnlimited) {
  expect_verdicts(four_nodes, {{"MaxNodeCount=70000", "out-of-range", v22_05},
                               {"MaxNodeCount=UNLIMITED", "out-of-range stops slurmctld", v22_05},
                               {"MaxNodeCount=UNLIMITED", "out-of-range stops both", v24_11}});
}

TEST(NodeRules, AnOperatorDoesNotKeepAControllerFromCounting) {
  expect_verdicts(four_nodes, {{"SlurmctldHost+=ctl2", "ignored-operator", v22_05},
                               {"SlurmctldHost+=ctl2", "ignored-operator", v24_11}});
}

}  // namespace
}  // namespace confc::test
