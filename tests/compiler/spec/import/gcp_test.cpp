#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/lint/lint.h"
#include "compiler/spec/import/compiled.h"
#include "compiler/spec/import/import.h"

namespace confc::spec {
namespace {

// `properties` is the inside of a flow map, which begins on line 4.
Result<Imported> import_properties(const std::string& properties) {
  return import_gcp(
      parse_yaml("resources:\n- name: x\n  properties: {\n" + properties + "}\n", "gcp.yaml").value());
}

std::string cloud_nodes(const Cluster& cluster) {
  std::vector<NodeId> nodes;
  for (NodeId id = 0; id < cluster.nodes.size(); ++id) {
    if (cluster.nodes[id].state == NodeState::cloud) nodes.push_back(id);
  }
  return cluster.fold(nodes);
}

TEST(ImportGcp, ReadsTheFlatForm) {
  const Imported imported = import_properties(
                                "cluster_name: g1, static_node_count: 2, max_node_count: 10, zone: z, "
                                "compute_machine_type: n1-standard-2, munge_key: secret, suspend_time: 900")
                                .value();
  EXPECT_THAT(imported.notes, testing::ElementsAre("left out: zone, munge_key"));
  const Cluster cluster = compiled_cluster(imported.text, Release::v22_05).value();
  EXPECT_THAT(lint::check(cluster), testing::IsEmpty());
  EXPECT_EQ(cluster.controllers.at(0).name, "g1-controller");
  EXPECT_EQ(cluster.default_partition()->name, "debug");
  EXPECT_EQ(cluster.fold(cluster.default_partition()->nodes), "g1-compute[1-10]");
  EXPECT_EQ(cloud_nodes(cluster), "g1-compute[3-10]");
  EXPECT_EQ(cluster.config->value("SuspendExcNodes"), "g1-compute[1-2]");
  EXPECT_EQ(cluster.config->value("SuspendTime"), "900");
  EXPECT_EQ(cluster.group_of(0).cpus, 2U);
}

TEST(ImportGcp, ReadsPartitions) {
  const Imported imported = import_properties(
                                "cluster_name: g1, slurm_version: 20.11-latest, partitions: ["
                                "{name: cpu, machine_type: n1-standard-2, max_node_count: 2, zone: z},"
                                "{name: gpu, machine_type: n1-standard-8, max_node_count: 4, "
                                "static_node_count: 1, preemptible_bursting: True,"
                                " gpu_type: nvidia-tesla-v100, gpu_count: 2}]")
                                .value();
  EXPECT_THAT(imported.notes, testing::ElementsAre("left out: partitions.cpu.zone"));
  EXPECT_THAT(imported.text, testing::HasSubstr("slurm_version: 20.11\n"));
  const Cluster cluster = compiled_cluster(imported.text, Release::v20_11).value();
  EXPECT_EQ(cloud_nodes(cluster), "g1-compute-0-[0-1],g1-compute-1-[1-3]");
  EXPECT_EQ(cluster.default_partition()->name, "cpu");
  const NodeGroup& always_on = cluster.group_of(cluster.find_node("g1-compute-1-0").value());
  EXPECT_EQ(always_on.settings.text("Gres"), "gpu:v100:2");
  EXPECT_THAT(always_on.features, testing::Not(testing::Contains("spot")));
  EXPECT_THAT(cluster.group_of(cluster.find_node("g1-compute-1-1").value()).features,
              testing::Contains("spot"));
}

TEST(ImportGcp, NamesTheLineOfAFault) {
  const std::string start = "cluster_name: g1, compute_machine_type: n1-standard-2,\n";
  EXPECT_EQ(import_properties(start + "max_node_count: ten").error().line, 5);
  EXPECT_EQ(import_properties(start + "max_node_count: 1, static_node_count: 2").error().line, 5);
  EXPECT_EQ(import_properties(start + "zone: z").error().cause, "max_node_count is missing");
  EXPECT_EQ(import_properties("cluster_name: 'a b'").error().line, 4);
  EXPECT_FALSE(import_properties("cluster_name: g1, partitions: [x]"));
  EXPECT_FALSE(import_properties("zone: z"));
}

TEST(ImportGcp, WritesASpecToFinishForAnUnknownMachine) {
  const Imported imported =
      import_properties("cluster_name: g1, compute_machine_type: z9-huge, max_node_count: 1").value();
  EXPECT_THAT(imported.faults, testing::ElementsAre(testing::HasSubstr("z9-huge")));
}

}  // namespace
}  // namespace confc::spec
