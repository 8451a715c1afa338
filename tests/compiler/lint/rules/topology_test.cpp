#include <gmock/gmock.h>

#include "tests/compiler/lint/rules/verdict.h"

namespace confc::test {
namespace {

using enum Release;
using testing::HasSubstr;

const std::string wired_nodes = "NodeName=n[1-4]\nPartitionName=p Nodes=ALL Default=YES\n";
const std::string tree_file = wired_nodes + "TopologyPlugin=topology/tree\n--- topology.conf\n";
const std::string block_file = wired_nodes + "TopologyPlugin=topology/block\n--- topology.conf\n";

TEST(TopologyRules, Trees) {
  expect_verdicts(tree_file,
                  {
                      {"SwitchName=a Nodes=n[1-4]", ""},
                      {"SwitchName=t Switches=a,b\nSwitchName=u Switches=a,b\nSwitchName=a "
                       "Nodes=n[1-2]\nSwitchName=b Nodes=n[3-4]",
                       ""},
                      {"SwitchName=a Nodes=n[1-4]\nSwitchName=b", "", v25_05},
                      {"SwitchName=a Nodes=n[1-4]\nSwitchName=b", "switch-tree stops both", v24_11},
                      {"SwitchName=a Nodes=n[1-4] Switches=b", "switch-tree stops both"},
                      {"SwitchName=a Nodes=n[1-2]\nSwitchName=t Switches=a,b", "switch-tree stops both"},
                      {"SwitchName=a Switches=b\nSwitchName=b Switches=a\nSwitchName=t Switches=a",
                       "switch-tree stops both"},
                      {"SwitchName=a Nodes=n[1-2]\nSwitchName=a Nodes=n[3-4]\nSwitchName=t Switches=a,b",
                       "duplicate-topology-name stops both"},
                      {"SwitchName=a Nodes=n[1-4]\nSwitchName=b Switches=\"\"", "switch-tree stops both"},
                      {"SwitchName=a Nodes=n[1-3]", "topology-nodes"},
                      {"SwitchName=a Nodes=n[1-5]", "topology-nodes"},
                      {"SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[3-4]", "topology-nodes"},
                      {"SwitchName=a Nodes=n[1-4]\nBlockSizes=2", "topology-plugin stops both"},
                      {"# nothing", "missing-topology", v25_05},
                      {"# nothing", "missing-topology stops both", v25_11},
                  });
  EXPECT_THAT(
      finding_of("switch-tree", tree_file + "SwitchName=l1 Nodes=n[1-4]\nSwitchName=spine Switches=l[1-2]")
          .message,
      HasSubstr("`spine` lists `l2`"));
}

TEST(TopologyRules, Blocks) {
  expect_verdicts(block_file,
                  {
                      {"BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[3-4]\nBlockSizes=2,8", ""},
                      {"BlockName=a Nodes=n[1-4]\nBlockSizes=2,6", "block-size stops both"},
                      {"BlockName=a Nodes=n[1-4]\nBlockSizes=x", "block-size stops both"},
                      {"BlockName=a Nodes=n[1-3]\nBlockName=b Nodes=n4", "block-size stops both", v24_11},
                      {"BlockName=a Nodes=n[1-3]\nBlockName=b Nodes=n4", "", v25_05},
                      {"BlockName=a Nodes=n1\nBlockName=b Nodes=n[2-4]", "block-size stops both", v23_11},
                      {"BlockName=a Nodes=n1\nBlockName=b Nodes=n[2-4]", "", v24_05},
                  });
}

TEST(TopologyRules, FilesAndPlugins) {
  expect_verdicts(wired_nodes,
                  {
                      {"TopologyPlugin=topology/tree", "missing-topology stops both"},
                      {"--- topology.conf\nSwitchName=a Switches=b", "topology-plugin"},
                      {"--- topology.yaml\n- {topology: a, flat: true}", "topology-plugin", v24_11},
                      {"TopologyPlugin=topology/tree\n--- topology.yaml\n- {topology: a, flat: true}", ""},
                      {"PartitionName=q Nodes=n1 Topology=default", ""},
                      {"PartitionName=q Nodes=n1 Topology=other", "undefined-topology stops slurmctld"},
                  });
  expect_verdicts(
      wired_nodes + "NodeName=x Topology=",
      {
          {"net:top:new\n--- topology.yaml\n- {topology: net, tree: {switches: [{switch: top, children: a}, "
           "{switch: a, nodes: 'n[1-4]'}]}}",
           ""},
          {"net:b\n--- topology.yaml\n- {topology: net, block: {blocks: [{block: a, nodes: 'n[1-4],x'}]}}",
           "undefined-topology stops slurmctld, topology-nodes"},
      });
}

TEST(TopologyRules, Yaml) {
  expect_verdicts(
      wired_nodes + "--- topology.yaml\n",
      {
          {"- {topology: a, ring: {rings: [{ring: r, nodes: 'n[1-4]'}]}}", ""},
          {"- {topology: a, ring: {rings: [{ring: r, nodes: 'n[1-4]'}]}}", "invalid-topology-yaml stops both",
           v25_11},
          {"- {topology: a, torus3d: {toruses: [{name: t, dims: {x: 2, y: 2, z: 1}, nodes: 'n[1-4]'}]}}", ""},
          {"- {topology: a, torus3d: {toruses: [{name: t, dims: {x: 2, y: 2, z: 2}, nodes: 'n[1-4]'}]}}",
           "invalid-topology-yaml stops both"},
          {"- {topology: a, tree: {switches: [{switch: s, children: gone}]}}", "switch-tree stops both"},
          {"- {topology: a, flat: true, clusterdefault: true}", "invalid-topology-yaml"},
          {"topology: a", "invalid-topology-yaml stops both"},
          {"- [", "invalid-topology-yaml stops both"},
      });
}

TEST(TopologyRules, HypercubeNeedsItsFile) {
  expect_verdicts(
      "NodeName=n1 RealMemory=16000\nPartitionName=p Nodes=n1 "
      "Default=YES\nTopologyPlugin=topology/hypercube\n",
      {{"", "missing-topology stops both", Release::v22_05},
       {"", "unknown-plugin stops both", Release::v24_11}});
}

}  // namespace
}  // namespace confc::test
