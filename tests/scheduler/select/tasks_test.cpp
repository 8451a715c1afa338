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

}  // namespace
}  // namespace confc
