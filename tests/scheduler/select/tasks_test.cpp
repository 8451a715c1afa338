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

const std::string threaded_nodes =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\nNodeName=n[1-4] CoresPerSocket=8 "
    "ThreadsPerCore=2\n"
    "PartitionName=a Nodes=ALL Default=YES\n";

TEST(DealingTasks, SpreadJobsTakeTheFirstNodesAndFillCoreByCore) {
  EXPECT_EQ(Desk(threaded_nodes, Release::v26_05).submit("-N1-2 -n14 --spread-job"), "n1:0-7 n2:0-5");
  Desk desk(threaded_nodes, Release::v26_05);
  EXPECT_EQ(desk.submit("-N2 -n9 -w n1 --spread-job"), "n1:0-5 n2:0-3");
  desk.submit("-w n3 -n14");
  EXPECT_EQ(desk.submit("-N3 -n12 --spread-job"), "n1:6-11 n2:4-7 n3:14-15");
}

TEST(DealingTasks, ASpreadJobWithoutACountGetsANodeBesideThoseThatItNames) {
  EXPECT_EQ(Desk(threaded_nodes, Release::v26_05).submit("-c2 -w n3 --spread-job"), "n1:0-1 n3:0-1");
}

TEST(DealingTasks, ANodeThatPlanesLeaveWithoutOneKeepsItsFreeCores) {
  Desk desk(threaded_nodes, Release::v24_11);
  desk.submit("-w n1 -n14");
  EXPECT_EQ(desk.submit("-N1-3 -n3 -m plane=2 -x n4"), "n1:14-15 n2:0-1 n3:0-15");
}

TEST(DealingTasks, TheirNumberOutranksThatForEachNodeInSomeReleases) {
  const std::string files =
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-9] CPUs=16\n"
      "PartitionName=a Nodes=ALL Default=YES\n";
  Desk desk(files, Release::v24_11);
  EXPECT_EQ(desk.submit("-n3 --ntasks-per-node=2"), "n1:0-1 n2:0");
  EXPECT_EQ(desk.submit("-N1 -n1 --ntasks-per-node=2 -c2"), "n1:2-3");
  EXPECT_EQ(Desk(files, Release::v26_05).submit("-n3 --ntasks-per-node=2"), "n1:0-1 n2:0-1");
}

TEST(Linear, CountsANamedNodeWhenItAsksWhetherNodesDiffer) {
  Desk desk(
      "SelectType=select/linear\nNodeName=c[1-4] CPUs=16\nNodeName=a[1-2] CPUs=24\nPartitionName=p Nodes=ALL "
      "Default=YES\n",
      Release::v24_11);
  desk.submit("-w c1");
  EXPECT_EQ(desk.submit("-n33 -w a2 -x a1"), "a2:0-23 c4:0-15");
}

TEST(Retries, LeaveOutEquallyWeakNodesOneByOneInNewReleases) {
  const std::string files =
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=a[1-9] CPUs=8\nNodeName=m1 "
      "CPUs=1\n"
      "NodeName=n[1-2] CPUs=2\nNodeName=x[1-9] CPUs=4\nPartitionName=a Nodes=ALL Default=YES\n";
  EXPECT_EQ(Desk(files, Release::v24_11).submit("-N3 -n14 -x m1"), "a1:0-7 n2:0-1 x1:0-3");
  EXPECT_EQ(Desk(files, Release::v22_05).submit("-N3 -n14 -x m1"), "a1:0-5 x1:0-3 x2:0-3");
}

const std::string two_gpu_nodes =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
    "NodeName=n[1-2] Sockets=2 CoresPerSocket=8 Gres=gpu:4\n"
    "PartitionName=a Nodes=ALL DefCpuPerGPU=2 Default=YES\n--- gres.conf\nName=gpu File=/dev/nvidia[0-3]\n";

TEST(DealingTasks, OneHasTheGpusOfTwoNodesOnlyIfThoseBringCpus) {
  EXPECT_EQ(Desk(two_gpu_nodes, Release::v22_05).submit("-n1 --gpus=6"),
            "Requested node configuration is not available");
  const auto with = [](const std::string& keys) {
    return "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\nNodeName=n[1-3] CPUs=8 "
           "Gres=gpu:4\n"
           "PartitionName=a Nodes=ALL Default=YES " +
           keys + "\n--- gres.conf\nName=gpu File=/dev/nvidia[0-3]\n";
  };
  EXPECT_EQ(Desk(with("DefCpuPerGPU=2"), Release::v24_11).submit("-n1 --gpus=6"),
            "n1:0-7:gpu:4(IDX:0-3) n2:0-7:gpu:2(IDX:0-1)");
  Desk desk(with(""), Release::v24_11);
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

std::string by_cores(const std::string& nodes) {
  return "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=" + nodes +
         "\nPartitionName=a Nodes=ALL Default=YES\n";
}

TEST(ChoosingNodes, ContiguousWithARangeGoesOnToOtherNeighbours) {
  Desk desk(by_cores("n[1-5] CPUs=4"));
  desk.submit("-w n2 -n4");
  desk.submit("-w n1");
  EXPECT_EQ(desk.submit("-N1-3 -n3 --contiguous"), "n1:1 n3:0 n4:0");
}

TEST(ChoosingNodes, LinearTakesEqualLinesForOneFrom2302) {
  const auto second_job = [](Release release) {
    Desk desk(
        "SelectType=select/linear\nNodeName=a[1-3] CPUs=2\nNodeName=b[1-3] CPUs=2\nPartitionName=a Nodes=ALL "
        "Default=YES\n",
        release);
    desk.submit("-w b1");
    return desk.submit("-n1");
  };
  EXPECT_EQ(second_job(Release::v22_05), "a1:0-1");
  EXPECT_EQ(second_job(Release::v26_05), "b2:0-1");
}

TEST(DealingTasks, SomeForEachSocketLeaveTheCoresOfAnIncompleteTaskOnOffer) {
  Desk desk(by_cores("n1 Sockets=2 CoresPerSocket=12"));
  for (const char* job : {"-n1", "-n1", "-n6"}) desk.submit(job);
  EXPECT_EQ(desk.submit("-n3 -c4 --ntasks-per-socket=2"), "n1:5-10,15-20");
}

TEST(DealingTasks, SocketsPerNodeSetsAHintAsideFrom2511) {
  const std::string files = by_cores("n1 CoresPerSocket=4 ThreadsPerCore=2");
  const std::string job = "-c2 --hint=nomultithread --sockets-per-node=1";
  EXPECT_EQ(Desk(files, Release::v24_11).submit(job), "n1:0-3");
  EXPECT_EQ(Desk(files, Release::v26_05).submit(job), "n1:0-1");
}

}  // namespace
}  // namespace confc
