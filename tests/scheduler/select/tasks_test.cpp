#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/scheduler/desk.h"

namespace confc {
namespace {

TEST(DealingTasks, NodesBeyondTheLastTaskAreLeftOut) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=1000\n"
      "NodeName=n[1-4] CPUs=2 RealMemory=4000\nPartitionName=wide Nodes=ALL MinNodes=2 Default=YES\n",
      Release::v24_11);
  EXPECT_EQ(desk.submit("-n1"), "n1:0:1000");
}

const std::string two_gpu_nodes =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
    "NodeName=n[1-2] Sockets=2 CoresPerSocket=8 Gres=gpu:4\n"
    "PartitionName=a Nodes=ALL DefCpuPerGPU=2 Default=YES\n--- gres.conf\nName=gpu File=/dev/nvidia[0-3]\n";

TEST(DealingTasks, OneCannotHaveTheGpusOfTwoNodes) {
  EXPECT_EQ(Desk(two_gpu_nodes, Release::v22_05).submit("-n1 --gpus=6"),
            "Requested node configuration is not available");
  Desk desk(two_gpu_nodes, Release::v24_11);
  EXPECT_THAT(desk.why("-n1 --gpus=6"), testing::Contains(testing::HasSubstr("6 gpu on at most 1 node")));
  EXPECT_EQ(desk.text(desk.placer.placements(0).back()), "Resources");
}

TEST(DealingTasks, ThoseOfEachGpuSetDefCpuPerGpuAside) {
  Desk desk(two_gpu_nodes);
  desk.submit("--gpus=5 --ntasks-per-gpu=3");
  const Allocation allocation = desk.placer.placements(0).back().allocation;
  ASSERT_EQ(allocation.nodes.size(), 2U);
  EXPECT_EQ(allocation.nodes[0].cpus, 12U);
  EXPECT_EQ(allocation.nodes[1].cpus, 3U);
}

}  // namespace
}  // namespace confc
