#include "compiler/model/gres.h"

#include <gmock/gmock.h>

#include "compiler/model/index_list.h"
#include "tests/support/cluster.h"

namespace confc::test {
namespace {

using testing::ElementsAre;

// "0:/dev/nvidia0", with "xCOUNT" unless that is 1.
std::vector<std::string> devices_of(const ClusterGres& gres, NodeId node, std::string_view name) {
  std::vector<std::string> devices;
  for (const GresDevice& device : gres.of(node).find(name)->devices) {
    devices.push_back((device.index ? std::to_string(*device.index) + ":" : "") + device.file +
                      (device.count == 1 ? "" : "x" + std::to_string(device.count)));
  }
  return devices;
}

TEST(Gres, ReadsItems) {
  EXPECT_THAT(*parse_gres("gpu,gpu:a100,gpu:a100:2(S:0),bw:lustre:no_consume:4K,disk:2MB"),
              ElementsAre(GresItem{"gpu"}, GresItem{"gpu", "a100"}, GresItem{"gpu", "a100", 2},
                          GresItem{"bw", "lustre", 4096, true}, GresItem{"disk", "", 2'000'000}));
  EXPECT_FALSE(parse_gres("gpu:2080ti"));
  EXPECT_FALSE(parse_gres_count("99999999P"));
}

TEST(Gres, NumbersDevicesInTheOrderOfTheDeclaredTypes) {
  const Cluster cluster = cluster_of(
      "GresTypes=gpu\nNodeName=g1 CPUs=4 Gres=gpu:b:1,gpu:a:2\n--- gres.conf\n"
      "Name=gpu Type=a File=/dev/g[0-2] Cores=0-1\nName=gpu Type=b File=/dev/g3 Cores=9\n");
  const ClusterGres& gres = cluster.gres();
  EXPECT_THAT(devices_of(gres, 0, "gpu"), ElementsAre("0:/dev/g3", "1:/dev/g0", "2:/dev/g1"));
  EXPECT_THAT(gres.of(0).find("gpu")->devices[0].cores, ElementsAre());
  EXPECT_THAT(gres.of(0).find("gpu")->devices[1].cores, ElementsAre(0, 1));
}

TEST(Gres, SpreadsSharesAndTrustsCounts) {
  const Cluster cluster = cluster_of(
      "GresTypes=shard,gpu,disk\nNodeName=g1 Gres=gpu:2,shard:7,disk:1K,other:1\n--- "
      "gres.conf\nAutoDetect=nvml\n");
  const ClusterGres& gres = cluster.gres();
  EXPECT_THAT(devices_of(gres, 0, "gpu"), ElementsAre("0:", "1:"));
  EXPECT_THAT(devices_of(gres, 0, "shard"), ElementsAre("0:x3", "1:x4"));
  EXPECT_THAT(devices_of(gres, 0, "disk"), ElementsAre("x1024"));
  EXPECT_EQ(gres.of(0).find("other"), nullptr);
  EXPECT_EQ(gres.of(0).auto_detect, "nvml");
}

TEST(Gres, NodesThatAreAlikeShareOneKind) {
  const Cluster cluster = cluster_of(
      "GresTypes=gpu\nNodeName=g[1-1000] Gres=gpu:1\n--- gres.conf\nNodeName=g[1-999] Name=gpu "
      "File=/dev/g0\n");
  const ClusterGres& gres = cluster.gres();
  ASSERT_EQ(gres.kinds.size(), 2U);
  EXPECT_EQ(gres.of(0).nodes.size(), 999U);
  EXPECT_THAT(gres.of(999).lines, ElementsAre());
}

TEST(Gres, AHugeCountMakesNoHugeList) {
  const Cluster cluster = cluster_of("GresTypes=gpu\nNodeName=g1 Gres=gpu:1T\n");
  EXPECT_EQ(cluster.gres().of(0).find("gpu")->devices.size(), 1U);
}

TEST(IndexList, ReadsAsLenientlyAsSlurm) {
  EXPECT_EQ(format_index_list(parse_index_list("8,0-3,2-4").indices), "0-4,8");
  EXPECT_TRUE(parse_index_list("[0-3]").well_formed);
  EXPECT_FALSE(parse_index_list("3-0").well_formed);
  EXPECT_THAT(parse_index_list("x").indices, ElementsAre(0));
  EXPECT_THAT(parse_index_list("0-99999999999999999999").indices, ElementsAre());
}

}  // namespace
}  // namespace confc::test
