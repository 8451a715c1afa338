#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/compiler/lint/setting_cases.h"

namespace confc::test {
namespace {

using enum Release;

TEST(SettingRules, AreSilentOnSoundCombinations) {
  expect_no_findings({
      {"SlurmctldHost=ctl2.example.org(192.0.2.2)"},
      {"SelectType=select/linear"},
      {"SelectType=select/linear\nSelectTypeParameters=CR_Memory,CR_LLN"},
      {"SelectType=select/cons_tres", v22_05},
      {"SelectTypeParameters=cr_core,CR_CORE_DEFAULT_DIST_BLOCK,CR_ONE_TASK_PER_CORE"},
      {"SelectTypeParameters=CR_Core_Memory"},
      {"MaxNodeCount=64"},
      {"PreemptMode=GANG"},
      {"PreemptType=preempt/partition_prio\nPreemptMode=suspend,gang"},
      {"AccountingStorageType=accounting_storage/slurmdbd\nPreemptType=preempt/"
       "qos\nPreemptMode=WITHIN,CANCEL"},
      {"PriorityDecayHalfLife=0\nPriorityUsageResetPeriod=NONE"},
      {"PriorityWeightAge=1000", v22_05},
      {"AccountingStorageTRES=cpu,Mem,fs/disk"},
      {"MCSPlugin=mcs/user"},
      {"PrologFlags=X11\nNamespaceType=namespace/tmpfs\nSlurmctldParameters=enable_stepmgr\n--- "
       "job_container.conf\nBasePath=/local"},
      {"JobContainerType=job_container/tmpfs\n--- job_container.conf\nBasePath=/local", v20_11},
      {"TaskPlugin=cgroup\nTaskPluginParam=Cores,Autobind=threads,OOMKillStep"},
      {"CommunicationParameters=EnableIPv6,DisableIPv4"},
      {"MessageTimeout=60"},
      {"MessageTimeout=60\nUnkillableStepTimeout=60", v23_11},
      {"HealthCheckInterval=300\nHealthCheckNodeState=ANY,CYCLE"},
      {"SuspendTime=INFINITE"},
      {"SuspendExcNodes=n[1,2]:1,n[3-4]:1\nSuspendExcParts=batch\nSuspendExcStates=down,drain,maint"},
      {"NodeSet=kept Nodes=n1\nSuspendExcNodes=kept"},
      {"PowerAction=up Location=slurmctld Program=/up\nResumeProgram=up"},
      {"StateSaveLocation=/tmpfs/state"},
      {"TaskPlugin=task/affinity\n--- cgroup.conf\nConstrainCores=yes"},
      {"--- slurmdbd.conf\nDbdHost=db\nDbdPort=7031\nStorageType=accounting_storage/mysql"},
  });
}

TEST(SettingRules, RefuseWhatStopsTheController) {
  expect_only("error missing-setting", {{"SlurmSchedLogLevel=1"},
                                        {"MCSPlugin=mcs/group"},
                                        {"MCSParameters=enforced"},
                                        {"--- slurmdbd.conf\nDbdHost=db"}});
  expect_only("error controller-name", {{"SlurmctldHost=ctl1"}, {"SlurmctldHost=ctl2(192.0.2.2"}});
  expect_only("error conflicting-settings", {{"FirstJobId=UNLIMITED"},
                                             {"CommunicationParameters=DisableIPv4"},
                                             {"HealthCheckNodeState=START_ONLY,IDLE"}});
  expect_only("error select-parameters", {{"SelectTypeParameters=CR_Core", v22_05},
                                          {"SelectTypeParameters=CR_Memory"},
                                          {"SelectTypeParameters=CR_LLN"},
                                          {"SelectTypeParameters=CR_CPU,CR_ONE_TASK_PER_CORE"}});
  expect_only("error select-type", {{"MaxNodeCount=64", v22_05}});
  expect_only("error preempt-mode", {{"PreemptMode=REQUEUE"},
                                     {"PreemptMode=WITHIN"},
                                     {"PreemptType=preempt/partition_prio"},
                                     {"PreemptType=preempt/partition_prio\nPreemptMode=CANCEL,REQUEUE"}});
  expect_only("error priority-settings", {{"PriorityDecayHalfLife=0-0"}});
  expect_only("error accounting-storage", {{"AccountingStorageTRES=gres/gpu,license/x"},
                                           {"AccountingStorageTRES=gpu"},
                                           {"AccountingStorageType=accounting_storage/mysql"}});
  expect_only("error prolog-flags",
              {{"PrologFlags=NoHold,X11"},
               {"JobContainerType=tmpfs\n--- job_container.conf\nBasePath=/local", v21_08},
               {"SlurmctldParameters=enable_stepmgr"}});
  expect_only("error task-binding", {{"TaskPluginParam=OOMKillStep"}, {"TaskPluginParam=Autobind=boards"}});
  expect_only("error relative-path", {{"PrologSlurmctld=start.sh", v23_02},
                                      {"StateSaveLocation=\"\""},
                                      {"StateSaveLocation=var/spool/slurmctld"},
                                      {"StateSaveLocation=~/state"}});
  expect_only("error missing-setting", {{"RoutePlugin=route/topology", v22_05}});
  expect_only("error suspend-exclusion", {{"SuspendExcNodes=n[4-1]"}});
  expect_only("error power-action", {{"PowerAction=up Location=slurmd"}});
  expect_only("error cgroup-settings", {{"--- cgroup.conf\nCgroupPlugin=disabled"}});
  expect_only(
      "error job-measurement",
      {{"AccountingStorageType=accounting_storage/slurmdbd\nJobAcctGatherType=jobacct_gather/linux\n"
        "JobAcctGatherParams=OverMemoryKill\nTaskPlugin=cgroup\n--- cgroup.conf\nConstrainRAMSpace=yes"}});
}

TEST(SettingRules, WarnOfWhatSlurmPassesOver) {
  expect_only("warning overridden-setting",
              {{"BackupController=ctl2"}, {"MaxMemPerCPU=2000\nMaxMemPerNode=8000"}});
  expect_only("warning controller-name", {{"SlurmctldHost=127.0.0.1"}, {"SlurmctldHost=2001:db8::1"}});
  expect_only("warning priority-settings", {{"PriorityWeightAge=1\nPriorityWeightFairshare=1"},
                                            {"PriorityWeightQOS=UNLIMITED\nPriorityWeightJobSize=1"}});
  expect_only("warning accounting-storage", {{"AccountingStorageEnforce=limits"}});
  expect_only("warning power-saving",
              {{"SuspendTime=300\nSuspendProgram=/down"}, {"PartitionName=p Nodes=n1 SuspendTime=60"}});
  expect_only("warning suspend-exclusion",
              {{"SuspendExcNodes=n[4-5]:1"}, {"SuspendExcParts=long"}, {"SuspendExcStates=idle"}});
  expect_only("warning relative-path", {{"PrologSlurmctld=start.sh", v22_05},
                                        {"StateSaveLocation=state"},
                                        {"StateSaveLocation=./state/"},
                                        {"StateSaveLocation=../state"}});
  expect_only("warning short-timeout", {{"HealthCheckInterval=60"}});
  expect_only("warning temporary-state",
              {{"StateSaveLocation=/var/run/slurm"}, {"StateSaveLocation=//tmp/"}});
}

TEST(SettingRules, OneMistakeSetsOffNoOtherRule) {
  expect_only("error unknown-key",
              {{"PreemptTyp=preempt/partition_prio\nPreemptMode=REQUEUE"},
               {"AcountingStorageType=accounting_storage/slurmdbd\nAccountingStorageTRES=gres/gpu"}});
  expect_only("error unknown-value",
              {{"PreemptType=preempt/partition_prio\nPreemptMode=REQUE"},
               {"PrologFlags=Contian\nNamespaceType=tmpfs\n--- job_container.conf\nBasePath=/local"}});
  expect_only("error unknown-plugin",
              {{"SelectType=cons_tres\nSelectTypeParameters=CR_Core\nMaxNodeCount=9"}});
  EXPECT_EQ(findings_of("--- slurm.conf\nClusterNam=demo\nSlurmctldHost=ctl1\n" + with_cluster("")),
            std::vector<std::string>{"error unknown-key"});
}

TEST(SettingRules, SuggestADefaultMemoryThatFillsTheSmallestNode) {
  const Diagnostic found =
      finding_for("SelectTypeParameters=CR_Core_Memory\nPartitionName=open Nodes=n[1-2]");
  EXPECT_EQ(found.rule, "missing-default-memory");
  EXPECT_EQ(found.remedy, "Set `DefMemPerCPU=2000`.");
  expect_no_findings(
      {{"SelectTypeParameters=CR_Core_Memory\nPartitionName=whole Nodes=n1 OverSubscribe=EXCLUSIVE"},
       {"SelectTypeParameters=CR_Core\nPartitionName=open Nodes=n1"}});
}

TEST(SettingRules, JoinAUnitWithMemory) {
  EXPECT_EQ(after_safe_fix("SelectTypeParameters=CR_Memory,CR_LLN,CR_Core"),
            "SelectTypeParameters=CR_Core_Memory,CR_LLN\n");
  EXPECT_EQ(after_safe_fix("SelectTypeParameters=CR_Core,CR_CPU"), "no safe fix");
}

}  // namespace
}  // namespace confc::test
