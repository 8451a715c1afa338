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

TEST(DealingTasks, ThoseOfEachGpuSetDefCpuPerGpuAside) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
      "NodeName=n[1-2] Sockets=2 CoresPerSocket=8 Gres=gpu:4\n"
      "PartitionName=a Nodes=ALL DefCpuPerGPU=2 Default=YES\n--- gres.conf\nName=gpu "
      "File=/dev/nvidia[0-3]\n");
  desk.submit("--gpus=5 --ntasks-per-gpu=3");
  const Allocation allocation = desk.placer.placements(0).back().allocation;
  ASSERT_EQ(allocation.nodes.size(), 2U);
  EXPECT_EQ(allocation.nodes[0].cpus, 12U);
  EXPECT_EQ(allocation.nodes[1].cpus, 3U);
}

}  // namespace
}  // namespace confc
