#include "compiler/diff/diff.h"

#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/cluster.h"

namespace confc::diff {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> changes_between(const std::string& before, const std::string& after,
                                         Release release = Release::v24_11) {
  std::vector<std::string> lines;
  for (const Change& change : compare(test::cluster_of(before, release), test::cluster_of(after, release))) {
    lines.push_back(describe(change));
  }
  return lines;
}

TEST(Diff, IgnoresSpelling) {
  const std::vector<std::pair<std::string, std::string>> equals{
      {"SlurmdTimeout=300\nSchedulerType=sched/backfill\n", "# defaults\n"},
      {"CryptoType=crypto/munge\n", "CredType=cred/munge\nCryptoType=crypto/none\n"},
      {"NodeName=b1\nNodeName=a1\n", "NodeName=a1\nNodeName=b1\n"},
      {"KillWait=5\nKillWait=10\n", "killwait=10\n"},
      {"PrologFlags=Alloc,Contain\n", "PrologFlags=contain,alloc\n"},
      {"SuspendExcNodes=n[1-2],m1\n", "SuspendExcNodes=m1,n2,n1\n"},
      {"NodeName=n[1-2] Procs=4 Feature=a,b\n",
       "NodeName=DEFAULT CPUs=4 Features=b,a\nNodeName=n1\nNodeName=n2\n"},
      {"NodeName=n1 Sockets=2 CoresPerSocket=4\n", "NodeName=n1 CPUs=8 SocketsPerBoard=2 CoresPerSocket=4\n"},
      {"NodeName=n1\n", "NodeName=n1 NodeAddr=n1 State=UNKNOWN Weight=1 Port=6818\n"},
      {"NodeName=n1 Gres=gpu,lic:1K\n", "NodeName=n1 Gres=lic:1024,gpu:1\n"},
      {"NodeName=n[1-2] Port=[7001-7002]\n", "NodeName=n1 Port=7001\nNodeName=n2 Port=7002\n"},
      {"NodeName=n1 State=DRAIN Reason=fan\n", "NodeName=n1\nDownNodes=n1 State=DRAIN Reason=fan\n"},
      {"PartitionName=p MaxTime=1440 Shared=YES\n", "PartitionName=p MaxTime=1-0 OverSubscribe=yes:4\n"},
      {"PartitionName=p\n", "PartitionName=p MaxTime=INFINITE State=UP Default=NO AllowGroups=ALL\n"},
      {"PartitionName=p TRESBillingWeights=CPU=1.0,Mem=.25G AllowQos=A,b PreemptMode=off AllocNodes=a[1-2]\n",
       "PartitionName=p TRESBillingWeights=mem=0.25g,cpu=1 AllowQos=B,a PreemptMode=OFF AllocNodes=a2,a1\n"},
      {"Licenses=a:1,b:2\nRequeueExit=1-3\n",
       "Licenses=b:2,a\nRequeueExit=3,1,2\nJobAcctGatherFrequency=task=30\n"},
      {"DisableRootJobs=YES\nPartitionName=p\n",
       "DisableRootJobs=YES\nPartitionName=p DisableRootJobs=yes\n"},
      {"PartitionName=p Priority=5\n", "PartitionName=p PriorityTier=5 PriorityJobFactor=5\n"},
      {"PartitionName=a Default=YES\nPartitionName=b Default=YES\n",
       "PartitionName=b Default=YES\nPartitionName=a\n"},
      {"NodeName=n[1-2] Features=x\nNodeSet=s Feature=x\nPartitionName=p Nodes=s\n",
       "NodeName=n[1-2] Features=x\nPartitionName=p Nodes=ALL\n"},
      {"Include more.conf\n--- more.conf\nKillWait=5\n", "KillWait=5\n"},
      {"--- slurm.conf\nControlMachine=a\nControlAddr=10.0.0.1\n",
       "--- slurm.conf\nSlurmctldHost=a(10.0.0.1)\n"},
      {"NodeName=n1\n--- gres.conf\nName=gpu File=/dev/g[0-1] Cores=0-1 Count=2\n",
       "NodeName=n1\n--- gres.conf\nNodeName=n1 Name=gpu File=/dev/g0 Cores=0,1\nNodeName=n1 Name=gpu "
       "File=/dev/g1 Cores=0-1\n"},
      {"--- topology.conf\nSwitchName=a Nodes=n[1-2]\nSwitchName=b Switches=a\n",
       "--- topology.conf\nSwitchName=b Switches=a\nSwitchName=a Nodes=n2,n1\n"},
      {"--- cgroup.conf\nConstrainCores=yes\nConstrainDevices=no\n", "--- cgroup.conf\nconstraincores=YES\n"},
      {"--- slurmdbd.conf\nStoragePass=one\n", "--- slurmdbd.conf\nStoragePass=two\nDbdPort=1\n"},
  };
  for (const auto& [one, other] : equals) {
    EXPECT_THAT(changes_between(one, other), IsEmpty()) << one;
    EXPECT_THAT(changes_between(other, one), IsEmpty()) << one;
  }
}

TEST(Diff, NoticesOrderThatMatters) {
  EXPECT_THAT(changes_between("Prolog=/a\nProlog=/b\n", "Prolog=/b\nProlog=/a\n"),
              ElementsAre("Prolog /a, /b → /b, /a"));
  EXPECT_THAT(changes_between("SlurmctldHost=a\nSlurmctldHost=b\n", "SlurmctldHost=b\nSlurmctldHost=a\n"),
              ElementsAre("SlurmctldHost ctl1, a, b → ctl1, b, a"));
  EXPECT_THAT(changes_between("PartitionName=a Default=YES\nPartitionName=b Default=YES\n",
                              "PartitionName=b Default=YES\nPartitionName=a Default=YES\n"),
              ElementsAre("Default YES → NO in partition b", "Default NO → YES in partition a"));
  EXPECT_THAT(
      changes_between("NodeName=DEFAULT Weight=2\nNodeName=n1\n", "NodeName=n1\nNodeName=DEFAULT Weight=2\n"),
      ElementsAre("Weight 2 → 1 (default) on n1"));
  EXPECT_THAT(changes_between("--- topology.conf\nBlockName=a Nodes=n1\nBlockName=b Nodes=n2\n",
                              "--- topology.conf\nBlockName=b Nodes=n2\nBlockName=a Nodes=n1\n"),
              ElementsAre("Block order a,b → b,a"));
}

TEST(Diff, GroupsByNodeRange) {
  EXPECT_THAT(changes_between(
                  "NodeName=cpu[01-08] RealMemory=128000\nNodeName=cpu[09-20] RealMemory=128000 Weight=2\n",
                  "NodeName=DEFAULT RealMemory=256000\nNodeName=cpu[01-08]\nNodeName=cpu[09-16] Weight=2\n"
                  "NodeName=cpu[17-20] RealMemory=128000 Weight=2\n"),
              ElementsAre("RealMemory 128000 → 256000 on cpu[01-16]"));
  EXPECT_THAT(changes_between("NodeName=n[1-3] NodeAddr=10.0.0.[1-3]\n",
                              "NodeName=n[1-3] NodeAddr=10.0.0.1,10.1.0.[2-3]\n"),
              ElementsAre("NodeAddr 10.0.0.[2-3] → 10.1.0.[2-3] on n[2-3]"));
}

TEST(Diff, ShortensLongLists) {
  const std::string start = "SchedulerParameters=bf_continue,bf_max_job_test=2000,max_rpc_cnt=150,";
  EXPECT_THAT(changes_between(start + "bf_window=60\n", start + "bf_window=90,defer\n"),
              ElementsAre("SchedulerParameters …,bf_window=60 → …,bf_window=90,defer"));
}

TEST(Diff, ReportsWhatComesAndGoes) {
  EXPECT_THAT(changes_between("NodeName=n[1-2]\nPartitionName=p Nodes=ALL\nPartitionName=old Nodes=n1\n",
                              "NodeName=n2\nNodeName=n3 RealMemory=9\nNodeName=n4 RealMemory=9\n"
                              "PartitionName=p Nodes=ALL\nPartitionName=new Nodes=n4 MaxTime=5\n"),
              ElementsAre("node n1 removed", "nodes n[3-4] added: RealMemory=9",
                          "partition old removed: Nodes=n1", "n1 removed from partition p",
                          "n[3-4] added to partition p", "partition new added: MaxTime=5 Nodes=n4"));
}

TEST(Diff, ComparesGresByHost) {
  const std::string nodes = "GresTypes=gpu\nNodeName=g[1-2] Gres=gpu:2\n--- gres.conf\n";
  EXPECT_THAT(changes_between(
                  nodes + "Name=gpu File=/dev/g[0-1]\n",
                  nodes + "NodeName=g1 Name=gpu File=/dev/g[0-1]\nNodeName=g2 Name=gpu File=/dev/g[1-2]\n"),
              ElementsAre("File /dev/g[0-1] → /dev/g[1-2] of GRES gpu on g2"));
  EXPECT_THAT(changes_between(nodes + "Name=gpu File=/dev/g[0-1]\n", nodes + "AutoDetect=nvml\n"),
              ElementsAre("AutoDetect off (default) → nvml on g[1-2]",
                          "GRES gpu removed on g[1-2]: File=/dev/g[0-1]"));
  EXPECT_THAT(
      changes_between(nodes + "Name=mps Count=100 File=/dev/g0\n", nodes + "Name=mps Count=1 File=/dev/g0\n"),
      ElementsAre("Count 100 a file → unset of GRES mps on g[1-2]"));
}

TEST(Diff, ComparesTopologyYamlByMeaning) {
  const std::string head = "--- topology.yaml\n- topology: t\n  tree:\n    switches:\n";
  const std::string one = head + "      - {switch: a, nodes: 'n[1-2]'}\n      - {switch: b, children: a}\n";
  EXPECT_THAT(
      changes_between(one, head + "      - {children: a, switch: b}\n      - {switch: a, nodes: 'n2,n1'}\n",
                      Release::v25_05),
      IsEmpty());
  EXPECT_THAT(changes_between(one, head + "      - {switch: a, nodes: n1}\n", Release::v25_05),
              ElementsAre("nodes n[1-2] → n1 of switch a of topology t",
                          "switch b of topology t removed: children=a"));
}

TEST(Diff, ComparesWhatItCannotRead) {
  EXPECT_THAT(
      changes_between("CacheGroups=0\nNodeName=n1 Colour=red\n",
                      "NodeName=n1 Colour=blue\nInclude gone.conf\n"),
      ElementsAre("CacheGroups 0 → unset", "Colour red → blue of NodeName=n1", "Include unset → gone.conf"));
}

TEST(Diff, NoticesWhichDynamicNodesMayJoin) {
  const std::string rest = "PartitionName=p Nodes=s\nMaxNodeCount=9\n";
  EXPECT_THAT(changes_between("NodeSet=s Feature=a\n" + rest, "NodeSet=s Feature=b\n" + rest),
              ElementsAre("Dynamic nodes a → b in partition p"));
}

TEST(Diff, ReportsTheDefaultsThatAnUpgradeChanges) {
  std::vector<std::string> subjects;
  for (const Change& change :
       compare(test::cluster_of("\n", Release::v23_02), test::cluster_of("\n", Release::v23_11))) {
    subjects.push_back(change.subject);
  }
  EXPECT_THAT(subjects, testing::IsSupersetOf({"SelectType", "Slurm release", "TreeWidth"}));
  EXPECT_THAT(subjects, testing::Not(testing::Contains("RoutePlugin")));
}

TEST(Diff, SaysWhenOneReleaseCannotTakeOverFromTheOther) {
  const auto upgrade = [](Release from, Release to) {
    const auto changes = compare(test::cluster_of("\n", from), test::cluster_of("\n", to));
    return *std::ranges::find(changes, "Slurm release", &Change::subject);
  };
  EXPECT_FALSE(upgrade(Release::v23_02, Release::v24_11).may_lose_jobs);
  EXPECT_THAT(upgrade(Release::v23_02, Release::v24_11).why, testing::HasSubstr("slurmdbd first"));
  EXPECT_TRUE(upgrade(Release::v22_05, Release::v24_11).may_lose_jobs);
  EXPECT_THAT(upgrade(Release::v22_05, Release::v24_11).why, testing::HasSubstr("23.11, then to 24.11"));
  EXPECT_TRUE(upgrade(Release::v24_11, Release::v24_05).may_lose_jobs);
}

TEST(Diff, HidesPasswords) {
  EXPECT_THAT(
      changes_between(
          "JobCompPass=one\nStoragePass=one\nJobCompLoc=https://me:one@log/a\n",
          "JobCompPass=two\nStoragePass=two\nJobCompLoc=https://me:t@o@log/a\nJobCompParams=x,token=two\n"),
      ElementsAre("JobCompLoc https://me:(hidden)@log/a → https://me:(hidden)@log/a",
                  "JobCompParams unset → x,token=(hidden)", "JobCompPass (hidden) → (hidden)",
                  "StoragePass (hidden) → (hidden)"));
}

TEST(Diff, ComparesExtraFilesWithTheirModes) {
  const std::vector<ManagedFile> before{{"same", "x", 0644},
                                        {"prolog", "a\n", 0644},
                                        {"slurmdbd.conf", "1", 0600},
                                        {"acct_gather.conf", "ProfileInfluxDBPass=one\n", 0644}};
  const std::vector<ManagedFile> after{{"same", "x", 0644},
                                       {"prolog", "a\n", 0755},
                                       {"slurmdbd.conf", "2", 0600},
                                       {"acct_gather.conf", "ProfileInfluxDBPass=two\n", 0644},
                                       {"jwt.key", "k", 0600}};
  const std::vector<Change> changes = compare_files(before, after, Release::v24_11);
  ASSERT_EQ(changes.size(), 3U);
  EXPECT_THAT(changes[0].patch,
              testing::EndsWith("-ProfileInfluxDBPass=(hidden)\n+ProfileInfluxDBPass=(hidden)\n"));
  EXPECT_EQ(changes[0].needs, Needs::reconfigure);
  EXPECT_EQ(describe(changes[1]), "file jwt.key added: 1 byte, mode 0600");
  EXPECT_EQ(changes[1].patch, "");
  EXPECT_EQ(describe(changes[2]), "file prolog changed: 2 bytes, mode 0644 → 2 bytes, mode 0755");
  EXPECT_EQ(changes[2].needs, Needs::nothing);
}

}  // namespace
}  // namespace confc::diff
