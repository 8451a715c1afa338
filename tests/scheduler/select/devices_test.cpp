#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/scheduler/desk.h"

// The allocations here are those of real controllers.
namespace confc {
namespace {

using test::Desk;

std::string sliced_gpus(const std::string& parameters = "") {
  return "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core" + parameters +
         "\nGresTypes=gpu,shard\nNodeName=g1 Sockets=2 CoresPerSocket=8 Gres=gpu:a:2,shard:8\n"
         "NodeName=m1 Sockets=2 CoresPerSocket=8 Gres=gpu:1g:2,gpu:3g:2\n"
         "PartitionName=a Nodes=g1 Default=YES\nPartitionName=m Nodes=m1\n--- gres.conf\n"
         "NodeName=g1 Name=gpu Type=a File=/dev/nvidia[0-1]\nNodeName=g1 Name=shard Count=8\n"
         "NodeName=m1 Name=gpu Type=1g File=/dev/nvidia[0-1] Cores=0-7\n"
         "NodeName=m1 Name=gpu Type=3g File=/dev/nvidia[2-3] Cores=8-15\n";
}

std::string small_nodes(const std::string& layout) {
  return "SelectType=select/"
         "cons_tres\nSelectTypeParameters=CR_Core\nAllowSpecResourcesUsage=YES\nNodeName=n[1-6] " +
         layout + "\nPartitionName=a Nodes=ALL Default=YES\n";
}

std::string gpu_nodes(const std::string& layout, const std::string& gres) {
  return "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=1\nGresTypes=gpu\n"
         "NodeName=n[1-3] Gres=gpu:4 RealMemory=12000 " +
         layout + "\nPartitionName=a Nodes=ALL Default=YES\n--- gres.conf\n" + gres;
}

const std::string gpus_by_socket =
    "Name=gpu File=/dev/nvidia[0-1] Cores=0-3\nName=gpu File=/dev/nvidia[2-3] Cores=4-7\n";

TEST(Gpus, ForEachTaskWithOneThreadACoreCanWaitOnAnIdleNode) {
  const std::string files = gpu_nodes("Sockets=2 CoresPerSocket=4 ThreadsPerCore=2", gpus_by_socket);
  const std::string options = " --gpus-per-task=1 --hint=nomultithread";
  EXPECT_EQ(Desk(files, Release::v24_11).submit("-n4" + options), "Resources");
  EXPECT_EQ(Desk(files, Release::v24_11).submit("-n1" + options), "n1:0-1:1:gpu:1(IDX:0)");
  EXPECT_EQ(Desk(files, Release::v26_05).submit("-n4" + options), "n1:0-3,8-11:4:gpu:4(IDX:0-3)");
}

TEST(Gpus, ForEachTaskCanFallShortWhenBound) {
  Desk desk(
      gpu_nodes("Sockets=2 CoresPerSocket=12",
                "Name=gpu File=/dev/nvidia[0-1] Cores=0-11\nName=gpu File=/dev/nvidia[2-3] Cores=12-23\n"),
      Release::v24_11);
  desk.submit("-c4 --gres=gpu:1");
  EXPECT_THAT(desk.submit("-w n1 -n3 -c4 --gpus-per-task=1 --gres-flags=enforce-binding"),
              testing::EndsWith("gpu:2(IDX:1-2)"));
}

TEST(Gpus, ThatAreFreeMakeANodeStrongerThoughTheJobNeedsOne) {
  Desk desk(gpu_nodes("CPUs=8", "Name=gpu File=/dev/nvidia[0-3]\n"), Release::v26_05);
  desk.submit("-w n1 -c5");
  desk.submit("-w n2 -c3 --gres=gpu:3");
  desk.submit("-w n3 -c2");
  // Only n2 and n3 would do, but n2 is left out before n1.
  EXPECT_EQ(desk.submit("-N2 -n11 --gres=gpu:1"), "Resources");
}

TEST(Gpus, CanBringMoreMemoryThanTheNodeHas) {
  Desk desk(gpu_nodes("CPUs=4", "Name=gpu File=/dev/nvidia[0-3]\n"), Release::v26_05);
  EXPECT_EQ(desk.submit("-n1 --gpus=4 --mem-per-gpu=4000"), "n2:3:16000:gpu:4(IDX:0-3)");
}

TEST(Gpus, BeyondReachRaiseTheRankOfANodeInNewReleases) {
  const auto nodes_in = [](Release release) {
    Desk desk(gpu_nodes("Sockets=2 CoresPerSocket=4", gpus_by_socket), release);
    desk.submit("-w n2 --gres=gpu:1");
    desk.submit("-w n2 --gres=gpu:1 -c4 --gres-flags=enforce-binding");
    return desk.cluster.fold(
        desk.placement("-N2 --gpus=2 --gres-flags=enforce-binding").allocation.node_ids());
  };
  EXPECT_EQ(nodes_in(Release::v24_11), "n[1,3]");
  EXPECT_EQ(nodes_in(Release::v26_05), "n[1-2]");
}

TEST(Gpus, FollowTheirLinksAcrossSocketsInOldReleases) {
  const std::string files = gpu_nodes("Sockets=4 CoresPerSocket=2",
                                      "Name=gpu File=/dev/nvidia0 Links=-1,0,2,0 Cores=0-1\nName=gpu "
                                      "File=/dev/nvidia1 Links=0,-1,0,2 Cores=2-3\n"
                                      "Name=gpu File=/dev/nvidia2 Links=2,0,-1,0 Cores=4-5\nName=gpu "
                                      "File=/dev/nvidia3 Links=0,2,0,-1 Cores=6-7\n");
  EXPECT_EQ(Desk(files, Release::v22_05).submit("--gres=gpu:2"), "n1:0:1:gpu:2(IDX:0,2)");
  EXPECT_EQ(Desk(files, Release::v22_05).submit("--gpus=2"), "n1:0:1:gpu:2(IDX:0,2)");
}

TEST(Gpus, ThatAreFreeKeepANodeWithFewCpusInEveryAttempt) {
  const auto after = [](const std::string& on_first) {
    Desk desk(gpu_nodes("Sockets=1 CoresPerSocket=4", "Name=gpu File=/dev/nvidia[0-3]\n"), Release::v24_11);
    desk.submit("-w n1 -n3" + on_first);
    desk.submit("-w n[2-3] --ntasks-per-node=2 --gres=gpu:1");
    return desk.submit("-N2 -n4 --gres=gpu:1");
  };
  EXPECT_EQ(after(""), "Resources");
  EXPECT_EQ(after(" --gres=gpu:1"), "n2:2-3:2:gpu:1(IDX:1) n3:2-3:2:gpu:1(IDX:1)");
}

TEST(Gpus, OnAnEarlierSocketLeaveLaterCoresOutInOldReleases) {
  Desk desk(gpu_nodes("Sockets=2 CoresPerSocket=4", gpus_by_socket), Release::v22_05);
  desk.submit("-w n1 -n2 --gres=gpu:1");
  desk.submit("-w n1 -n2 --gres=gpu:2");
  EXPECT_EQ(desk.submit("-N1 -n4 --gres=gpu:1"), "n2:0-3:4:gpu:1(IDX:0)");
}

TEST(Shards, ComeFromOneGpu) {
  Desk desk(sliced_gpus(), Release::v26_05);
  EXPECT_EQ(desk.submit("--gres=shard:3"), "g1:0:shard:3(3/4,0/4)");
  EXPECT_EQ(desk.submit("--gres=shard:a:3"), "g1:1:shard:3(0/4,3/4)");
  EXPECT_EQ(desk.submit("--gres=shard:2"), "Resources");
  EXPECT_EQ(Desk(sliced_gpus(), Release::v22_05).submit("--gres=shard:3"), "g1:0:shard:3(IDX:0)");
}

TEST(Shards, SpanGpusAndSpreadWhereTheSiteSaysSo) {
  Desk desk(sliced_gpus(",MULTIPLE_SHARING_GRES_PJ,LL_SHARED_GRES"), Release::v24_11);
  EXPECT_EQ(desk.submit("--gres=shard:1"), "g1:0:shard:1(1/4,0/4)");
  EXPECT_EQ(desk.submit("--gres=shard:1"), "g1:1:shard:1(0/4,1/4)");
  const Allocation spanning = desk.scheduler.select(desk.admit("--gres=shard:5")).value();
  EXPECT_EQ(desk.scheduler.describe(spanning.nodes.front()).gres, "shard:5(3/4,2/4)");
  desk.scheduler.commit(spanning);
  EXPECT_FALSE(desk.scheduler.select(desk.admit("--gres=shard:2")));
  desk.scheduler.release(spanning);
  EXPECT_EQ(desk.submit("--gres=shard:6"), "g1:2:shard:6(3/4,3/4)");
}

TEST(Shards, OfEachTaskComeFromAGpuOfItsOwnWhereTheSiteSaysSo) {
  Desk desk(sliced_gpus(",MULTIPLE_SHARING_GRES_PJ,ONE_TASK_PER_SHARING_GRES"));
  const std::string job = "-n2 --tres-per-task=gres/shard:1";
  EXPECT_EQ(desk.submit(job), "g1:0,8:shard:2(1/4,1/4)");
  EXPECT_EQ(desk.submit(job + " --gres-flags=multiple-tasks-per-sharing"), "g1:1,9:shard:2(2/4,0/4)");
}

TEST(ExplicitGres, ComeWithAWholeNodeOnlyAsAskedFor) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=scratch\n"
      "NodeName=n[1-4] Gres=scratch:100\nPartitionName=a Nodes=ALL Default=YES\n--- gres.conf\n"
      "NodeName=n[1-2] Name=scratch Count=100 Flags=CountOnly,Explicit\n"
      "NodeName=n[3-4] Name=scratch Count=100 Flags=CountOnly\n");
  EXPECT_EQ(desk.submit("--exclusive"), "n1:0");
  EXPECT_EQ(desk.submit("--exclusive --gres=scratch:30"), "n2:0:scratch(CNT:30)");
  EXPECT_EQ(desk.submit("--exclusive"), "n3:0:scratch(CNT:100)");
  EXPECT_EQ(desk.submit("--exclusive --gres=scratch:30"), "n4:0:scratch(CNT:30)");
}

TEST(ExplicitGres, AreUnknownToOldReleases) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=scratch\n"
      "NodeName=n1 Gres=scratch:100\nPartitionName=a Nodes=ALL Default=YES\n--- gres.conf\n"
      "Name=scratch Count=100 Flags=CountOnly,Explicit\n",
      Release::v22_05);
  EXPECT_EQ(desk.submit("--exclusive"), "n1:0:scratch(CNT:100)");
}

TEST(RangeOfNodes, HasNoMoreThanTheTasksOfTheLeastInOldReleases) {
  const std::string files = small_nodes("CPUs=4");
  EXPECT_EQ(Desk(files, Release::v22_05).submit("-N1-2 --ntasks-per-node=1"), "n1:0");
  EXPECT_EQ(Desk(files, Release::v22_05).submit("-N1-2 --ntasks-per-node=3"), "n1:0-2 n2:0-2");
  EXPECT_EQ(Desk(files, Release::v24_11).submit("-N1-2 --ntasks-per-node=1"), "n1:0 n2:0");
}

TEST(MigTypes, AreListedAsScontrolDoes) {
  Desk desk(sliced_gpus());
  EXPECT_EQ(desk.submit("-p m --gres=gpu:1"), "m1:0:gpu:1g:1(IDX:0),gpu:3g:0(IDX:)");
  EXPECT_EQ(desk.submit("-p m --gres=gpu:3g:1,gpu:1g:1"), "m1:1:gpu:3g:1(IDX:2),gpu:1g:1(IDX:1)");
}

TEST(TasksAndGpus, AreTiedByEitherOption) {
  for (const auto& [release, first] :
       {std::pair(Release::v24_11, "Requested node configuration is not available"),
        {Release::v26_05, "g1:0-1,8-9:gpu:a:2(IDX:0-1)"}}) {
    Desk desk(sliced_gpus(), release);
    EXPECT_EQ(desk.submit("--gpus=2 --ntasks-per-gpu=1 -c 2"), first);
    EXPECT_EQ(desk.submit("-p m --gpus=2 --ntasks-per-gpu=2"), "m1:0-3:gpu:1g:2(IDX:0-1),gpu:3g:0(IDX:)");
    EXPECT_EQ(desk.submit("-p m --sockets-per-node=1 --gpus-per-socket=1"),
              "m1:8:gpu:1g:0(IDX:),gpu:3g:1(IDX:2)");
  }
}

TEST(GpusPerSocket, AreNeededForEachSocketThatTheTasksAreSureToSpan) {
  const std::string node =
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
      "NodeName=x1 Sockets=2 CoresPerSocket=6 Gres=gpu:v:4\nPartitionName=a Nodes=x1 Default=YES\n"
      "--- gres.conf\nName=gpu Type=v File=/dev/nvidia[0-3]\n";
  for (const auto& [layout, fate] :
       {std::pair{"", "x1:1,6:gpu:v:3(IDX:1-3)"}, {" --ntasks-per-socket=1", "Resources"}}) {
    Desk desk(node, Release::v24_11);
    desk.submit("--gres=gpu:1");
    EXPECT_EQ(desk.submit(std::string("--sockets-per-node=1 --gpus-per-socket=2 -n2") + layout), fate);
  }
}

std::string gpu_on_each_socket(std::string_view nodes, std::string_view partition_keys = "") {
  std::string files = fmt::format(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
      "NodeName={} Sockets=4 CoresPerSocket=16 Gres=gpu:a:4\n"
      "PartitionName=a Nodes=ALL Default=YES {}\n--- gres.conf\n",
      nodes, partition_keys);
  for (int at = 0; at < 4; ++at)
    files += fmt::format("Name=gpu Type=a File=/dev/nvidia{} Cores={}-{}\n", at, at * 16, at * 16 + 15);
  return files;
}

TEST(GpusPerSocket, NeedTheirCpusOnTheirOwnSocket) {
  const std::string node = gpu_on_each_socket("a1", "DefCpuPerGPU=2");
  const std::string job = "--sockets-per-node=2 --gpus-per-socket=1 --ntasks-per-socket=1 -n 2";
  const std::string refusal = "Requested node configuration is not available";
  EXPECT_EQ(Desk(node, Release::v24_11).submit(job + " -N 1"), refusal);
  EXPECT_EQ(Desk(node, Release::v26_05).submit(job), refusal);
  EXPECT_EQ(Desk(node, Release::v26_05).submit(job + " -N 1"), "a1:0,16,32,48:gpu:a:4(IDX:0-3)");
}

TEST(Gpus, ThatAreBoundGiveOneTaskSeveralNodes) {
  const std::string nodes = gpu_on_each_socket("c[1-2]");
  EXPECT_EQ(Desk(nodes, Release::v24_11).submit("-n 1 --gpus=2 --gres-flags=enforce-binding"),
            "c1:48:gpu:a:1(IDX:3) c2:48:gpu:a:1(IDX:3)");
}

TEST(SeveralGres, AreListedWithTheGpuOptionsFirst) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu,nic\n"
      "NodeName=x1 CPUs=2 Gres=gpu:1,nic:1\nPartitionName=a Nodes=x1 Default=YES\n"
      "--- gres.conf\nName=gpu File=/dev/nvidia0\nName=nic File=/dev/ib0\n",
      Release::v24_11);
  EXPECT_EQ(desk.submit("--gres=nic:1 --gpus-per-node=1"), "x1:0:gpu:1(IDX:0),nic:1(IDX:0)");
}

TEST(ExclusiveUser, KeepsOtherUsersOffTheNode) {
  Desk desk(small_nodes("Sockets=2 CoresPerSocket=2"), Release::v24_11);
  EXPECT_EQ(desk.submit("--uid=ann --exclusive=user"), "n1:0");
  EXPECT_EQ(desk.submit("--uid=bob"), "n2:0");
  EXPECT_EQ(desk.submit("--uid=ann -w n1"), "n1:1");
  EXPECT_EQ(desk.submit("--uid=cyd --exclusive=user"), "n3:0");
  EXPECT_THAT(desk.why("--uid=bob -w n1"),
              testing::Contains(testing::HasSubstr("another user's --exclusive=user")));
}

TEST(JobShapes, SpecializedCoresListsOfCountsAndLongNodeLists) {
  Desk desk(small_nodes("Sockets=2 CoresPerSocket=2"), Release::v24_11);
  EXPECT_EQ(desk.submit("--core-spec=1"), "n1:0-2");
  EXPECT_EQ(desk.submit("-N 1 -w n1,n2"), "n2:0");
  EXPECT_EQ(desk.submit("-N 1,2,5 --exclusive"), "n3:0-3 n4:0-3");
  EXPECT_EQ(desk.submit("-m arbitrary -w n5,n5,n6"), "n5:0,2 n6:0");
}

TEST(JobShapes, PackedCoresLieOnTheFewestBoards) {
  EXPECT_EQ(
      Desk(small_nodes("Boards=4 SocketsPerBoard=1 CoresPerSocket=3")).submit("-N 1 -n 8 -m block:block"),
      "n1:3-10");
}

TEST(SpecializedCores, OnlyWholeTasksBringMemory) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=100\n"
      "AllowSpecResourcesUsage=YES\nNodeName=c1 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 "
      "RealMemory=64000\n"
      "PartitionName=c Nodes=c1 Default=YES\n");
  EXPECT_EQ(desk.submit("-c5 --core-spec=2"), "c1:0-13,16-27:2500");
}

const std::string loose_gpus = "Name=gpu File=/dev/nvidia[0-3]\n";
const std::string no_nodes_suit = "Requested node configuration is not available";

TEST(Gpus, ForEachTaskNeedTasksThatSbatchCanCount) {
  const std::string files = gpu_nodes("CPUs=8", loose_gpus);
  const std::string job = "--ntasks-per-node=2 --gpus-per-task=1";
  EXPECT_EQ(Desk(files, Release::v22_05).submit(job), "n1:6-7:2:gpu:2(IDX:0-1)");
  Desk desk(files);
  EXPECT_EQ(desk.submit(job), "Invalid generic resource (gres) specification");
  EXPECT_EQ(desk.submit("-N1 " + job), "n1:6-7:2:gpu:2(IDX:0-1)");
  EXPECT_EQ(desk.submit("--cpus-per-gpu=2"), "Invalid generic resource (gres) specification");
  EXPECT_EQ(desk.submit("--ntasks-per-gpu=2"), "Invalid generic resource (gres) specification");
  EXPECT_EQ(desk.submit("-n1 --ntasks-per-gpu=2"), "n1:0:1");
  EXPECT_EQ(desk.submit("-G4 " + job), "n2:6-7:2:gpu:2(IDX:0-1) n3:6-7:2:gpu:2(IDX:0-1)");
}

TEST(Gpus, OnALighterNodeCanKeepOneTaskFromANodeWithEnough) {
  const auto second_job = [](Release release) {
    Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\nNodeName=n1 CPUs=8 "
        "Gres=gpu:4 Weight=1\n"
        "NodeName=n[2-3] CPUs=8 Gres=gpu:4 Weight=5\nPartitionName=a Nodes=ALL Default=YES\n--- gres.conf\n" +
            loose_gpus,
        release);
    desk.submit("--gres=gpu:2");
    return desk.submit("-n1 -G3");
  };
  EXPECT_EQ(second_job(Release::v24_11), "Resources");
  EXPECT_EQ(second_job(Release::v26_05), "n2:7:gpu:3(IDX:0-2)");
}

TEST(Gpus, WhoseSocketsAreTooSmallForTheTasksStayOutOfLaterAttempts) {
  const std::string one_each =
      "Name=gpu File=/dev/nvidia0 Cores=0-3\nName=gpu File=/dev/nvidia1 Cores=4-7\n"
      "Name=gpu File=/dev/nvidia2 Cores=8-11\nName=gpu File=/dev/nvidia3 Cores=12-15\n";
  EXPECT_EQ(
      Desk(gpu_nodes("Sockets=4 CoresPerSocket=4", one_each)).submit("--ntasks-per-node=3 -c4 --gpus=2"),
      no_nodes_suit);
  EXPECT_EQ(Desk(gpu_nodes("Sockets=2 CoresPerSocket=4", gpus_by_socket))
                .submit("-n3 -c2 --gpus=1 --gres-flags=enforce-binding"),
            no_nodes_suit);
}

TEST(Gpus, AreBoundForEveryJobUnderEnforceBindingGres) {
  std::string files = gpu_nodes("Sockets=2 CoresPerSocket=4", gpus_by_socket);
  files.insert(files.find("CR_Core_Memory"), "ENFORCE_BINDING_GRES,");
  Desk desk(files);
  EXPECT_EQ(desk.submit("-c6 --gres=gpu:1"), no_nodes_suit);
  EXPECT_EQ(desk.submit("-c6 --gres=gpu:1 --gres-flags=disable-binding"), "n1:0-5:6:gpu:1(IDX:0)");
}

TEST(Gpus, BoundForOneCpuComeFromOneSocketWhateverDefCpuPerGpu) {
  Desk desk("DefCpuPerGPU=2\n" + gpu_nodes("Sockets=2 CoresPerSocket=4", gpus_by_socket), Release::v24_11);
  EXPECT_EQ(desk.submit("--gpus=3 --gres-flags=enforce-binding"),
            "n1:4-7:4:gpu:2(IDX:2-3) n2:4-7:4:gpu:1(IDX:2)");
}

TEST(Gpus, OfSmallerNodesCanKeepAnAcceptedJobFromALargerOne) {
  for (const auto& [weight, fate] :
       {std::pair{1, "Resources"}, {5, "Requested node configuration is not available"}}) {
    Desk desk(fmt::format("SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\n"
                          "NodeName=a[1-2] CPUs=8 Gres=gpu:4\nNodeName=x1 CPUs=16 Gres=gpu:8 Weight={}\n"
                          "PartitionName=a Nodes=ALL Default=YES\n--- gres.conf\n"
                          "NodeName=a[1-2] Name=gpu File=/dev/nvidia[0-3]\n"
                          "NodeName=x1 Name=gpu File=/dev/nvidia[0-7]\n",
                          weight),
              Release::v26_05);
    EXPECT_EQ(desk.submit("--gpus=5 -n1 --cpus-per-gpu=2"), fate);
  }
}

TEST(Gpus, ThatSlurmDoesNotTellApartCanFallShortOnOneNode) {
  EXPECT_EQ(Desk(gpu_nodes("CPUs=8", loose_gpus), Release::v26_05).submit("--gpus=5 -n1"),
            "n2:7:1:gpu:4(IDX:0-3)");
  EXPECT_EQ(
      Desk(gpu_nodes("Sockets=2 CoresPerSocket=4", gpus_by_socket), Release::v26_05).submit("--gpus=5 -n1"),
      "Resources");
}

}  // namespace
}  // namespace confc
