#include <string>

#include <gtest/gtest.h>

#include "tests/compiler/lint/setting_cases.h"

namespace confc::test {
namespace {

using enum Release;

TEST(KeyRules, AreSilentOnWhatSlurmReads) {
  expect_no_findings({
      {"killwait = 0x1e"},
      {"KillWait=UNLIMITED"},
      {"KillWait=007"},
      {"MaxJobCount=64k"},
      {"UsePAM=Down"},
      {"SlurmctldDebug=9"},
      {"SlurmdDebug=DEBUG2"},
      {"EnforcePartLimits=yes"},
      {"DebugFlags=gres,,NO_CONF_HASH"},
      {"PrivateData=job,usage"},
      {"PriorityFlags=FAIR_TREE"},
      {"PriorityMaxAge=7-"},
      {"SlurmctldPort=6820-6823"},
      {"SrunPortRange=60001-63000"},
      {"Licenses=a:10,b;c=2"},
      {"RequeueExit=1-9,18"},
      {"PropagateResourceLimitsExcept=RLIMIT_MEMLOCK,CORE"},
      {"SchedulerParameters=bf_interval=-1,BF_CONTINUE,max_rpc_cnt=150"},
      {"SlurmdParameters=config_overrides"},
      {"SuspendTime=NONE"},
      {"SlurmctldHost=ctl2"},
      {"Prolog=/a\nProlog=/b", v24_05},
      {"KeepAliveTime=30", v21_08},
      {"AccountingStoreJobComment=YES", v20_11},
      {"PartitionName=p Nodes=n1 DefMemPerCPU=1 MaxTime=-1 OverTimeLimit=UNLIMITED"},
      {"--- cgroup.conf\nAllowedRAMSpace=99.5\nCgroupPlugin=cgroup/v2"},
      {"--- slurmdbd.conf\nDbdHost=db\nStorageType=accounting_storage/mysql\nPurgeJobAfter=36h"},
  });
}

TEST(KeyRules, AreSilentOnPluginsThatLoad) {
  expect_no_findings({
      {"SelectType=select/cons_res", v23_02},
      {"AuthType=munge", v23_11},
      {"CryptoType=crypto/munge"},
      {"AuthType=auth/slurm\nCredType=cred/slurm"},
      {"TaskPlugin=affinity,task/cgroup", v20_11},
      {"SwitchType=switch/none"},
      {"JobCompType=none", v23_11},
      {"MpiDefault=pmix"},
      {"MpiDefault=openmpi", v23_11},
      {"TopologyPlugin=topology/default"},
      {"JobSubmitPlugins=lua,job_submit/require_timelimit"},
  });
}

TEST(KeyRules, SayWhyAKeyIsNotKnown) {
  expect_only("error unknown-key", {{"KilWait=30"}, {"NodeName=x Memory=5"}, {"NodeName=x Cores=4"}});
  expect_only("error misplaced-key",
              {{"RealMemory=5"}, {"DbdHost=db"}, {"ConstrainCores=yes"}, {"NodeName=x Default=YES"}});
  expect_only("error newer-key", {{"HashPlugin=hash/sha3", v23_11}});
  expect_only("error removed-key", {{"CacheGroups=0", v21_08},
                                    {"FastSchedule=0"},
                                    {"SallocDefaultCommand=sh"},
                                    {"ChosLoc=/x"},
                                    {"--- cgroup.conf\nCgroupReleaseAgentDir=/x", v22_05}});
  expect_only("warning obsolete-key", {{"FastSchedule=1"},
                                       {"FastSchedule=01"},
                                       {"CacheGroups=0", v20_11},
                                       {"GetEnvTimeout=70000"},
                                       {"--- cgroup.conf\nCgroupAutomount=yes", v23_11}});
}

TEST(KeyRules, NameTheKeyThatWasMeant) {
  EXPECT_EQ(finding_for("KilWait=30").remedy, "Did you mean `KillWait`?");
  EXPECT_EQ(finding_for("NodeName=x Cores=4").remedy, "Did you mean `CoresPerSocket`?");
  const Diagnostic misplaced =
      finding_for("--- slurmdbd.conf\nDbdHost=db\nStorageType=accounting_storage/mysql\nSlurmctldPidFile=/p");
  EXPECT_EQ(misplaced.message, "`SlurmctldPidFile` belongs in slurm.conf");
  EXPECT_EQ(misplaced.remedy, "In slurmdbd.conf the key is `PidFile`.");
  EXPECT_TRUE(misplaced.stops.slurmdbd && !misplaced.stops.slurmctld);
  EXPECT_EQ(finding_for("SelectType=select/cons_res").message,
            "the plugin `select/cons_res` was removed in 23.11");
}

TEST(KeyRules, RefuseMalformedValues) {
  expect_only("error invalid-number", {{"KillWait=65536"},
                                       {"KillWait=1k"},
                                       {"KillWait=-1"},
                                       {"KillWait=08"},
                                       {"NodeName=x RealMemory=16G"},
                                       {"--- cgroup.conf\nAllowedRAMSpace=95%"}});
  expect_only("warning invalid-number", {{"KillWait=30s", v20_11}});
  expect_only("error invalid-boolean", {{"UsePAM=2"}});
  expect_only("error invalid-time", {{"PriorityMaxAge=1w"}, {"PartitionName=p Nodes=n1 MaxTime=1:00:00:00"}});
  expect_only("error invalid-time", {{"PriorityDecayHalfLife=30000-0"},
                                     {"PriorityMaxAge=-5"},
                                     {"PartitionName=p Nodes=n1 MaxTime=35791395"}});
  expect_only("warning invalid-time",
              {{"PreemptExemptTime=-5"}, {"PartitionName=p Nodes=n1 MaxTime=99999-0"}});
  expect_only("error out-of-range", {{"MaxDBDMsgs=10"}, {"PriorityCalcPeriod=UNLIMITED"}, {"FirstJobId=0"}});
  expect_only("warning out-of-range", {{"MinJobAge=1"}, {"FirstJobId=0", v20_11}});
  expect_only("error unknown-value",
              {{"SlurmdDebug=warn"}, {"PrologFlags=RunInJob", v23_11}, {"TaskPluginParam=Sched"}});
  expect_only("warning unknown-value", {{"HealthCheckNodeState=DOWN"}, {"DebugFlags=Task"}});
  expect_only("error invalid-port", {{"SlurmctldPort=0"}, {"SlurmctldPort=6817,6819"}});
  expect_only("error invalid-list", {{"Licenses=a:-1"},
                                     {"Licenses=a:3000000000"},
                                     {"PropagateResourceLimits=ALL,CORE"},
                                     {"BcastExclude=lib"}});
  expect_only("error invalid-option",
              {{"SchedulerParameters=max_script_size=999999999"}, {"SchedulerParameters=max_job_bf=10"}});
  expect_only("warning invalid-option",
              {{"SchedulerParameters=bf_interval=0"}, {"SchedulerParameters=bf_window=2d"}});
  expect_only("warning unknown-option",
              {{"SchedulerParameters=enable_configless"}, {"CommunicationParameters=NoAddrCache"}});
  expect_only("warning misread-number", {{"KillWait=010"}, {"PartitionName=p Nodes=n1 OverTimeLimit=1h"}});
}

TEST(KeyRules, JudgeOnlyTheLastWordButEveryNumber) {
  expect_only("warning repeated-key",
              {{"EnforcePartLimits=x\nEnforcePartLimits=ALL"}, {"Prolog=/a\nProlog=/b", v23_11}});
  EXPECT_EQ(finding_for("KillWait=x\nKillWait=3").rule, "invalid-number");
}

TEST(KeyRules, SayWhichDaemonAPluginStops) {
  expect_only("error unknown-plugin", {{"SelectType=cons_tres"},
                                       {"AuthType=munge", v23_02},
                                       {"JobCompType=jobcomp/text", v23_02},
                                       {"PluginDir=/opt/lib\nSelectType=select/cons_res"}});
  expect_only("warning unknown-plugin", {{"JobSubmitPlugins=ours"},
                                         {"CliFilterPlugins=ours"},
                                         {"JobCompType=jobcomp/text", v22_05},
                                         {"PluginDir=/opt/lib\nSelectType=select/ours"},
                                         {"TaskPlugin=task/none,task/affinity"}});
  const Stops stops = finding_for("ProctrackType=proctrack/cgroups").stops;
  EXPECT_TRUE(stops.slurmd && !stops.slurmctld);
}

TEST(KeyRules, FixWhatIsEvident) {
  EXPECT_EQ(after_safe_fix("FastSchedule=1"), "");
  EXPECT_EQ(after_safe_fix("FastSchedule=2"), "SlurmdParameters=config_overrides\n");
  EXPECT_EQ(after_safe_fix("MemLimitEnforce=NO"), "");
  EXPECT_EQ(after_safe_fix("AccountingStoreJobComment=NO"), "");
  EXPECT_EQ(after_safe_fix("AccountingStoreJobComment=YES # why"),
            "AccountingStoreFlags=job_comment # why\n");
  EXPECT_EQ(after_safe_fix("AccountingStoreJobComment=YES\nAccountingStoreFlags=job_env"),
            "AccountingStoreFlags=job_env,job_comment\n");
  EXPECT_EQ(after_safe_fix("KeepAliveTime=0x10"), "CommunicationParameters=keepalivetime=16\n");
  EXPECT_EQ(after_safe_fix("KeepAliveTime=1\nKeepAliveTime=2"), "KeepAliveTime=2\n");
  EXPECT_EQ(after_safe_fix("TaskPluginParam=Sched"), "");
  EXPECT_EQ(after_safe_fix("TaskPluginParam=Sched,Cores"), "TaskPluginParam=Cores\n");
  EXPECT_EQ(after_safe_fix("DebugFlags=Gres,TimeCray,Steps"), "DebugFlags=Gres,Steps\n");
  EXPECT_EQ(after_safe_fix("SlurmctldParameters=cloud_dns,cloud_reg_addrs"),
            "SlurmctldParameters=cloud_dns\n");
  EXPECT_EQ(after_safe_fix("DebugFlags=ConMgr", v22_05), "no safe fix");
  EXPECT_EQ(after_safe_fix("sbcastparameters = DestDir=/x"), "BcastParameters = DestDir=/x\n");
  EXPECT_EQ(after_safe_fix("RoutePlugin=route/topology"), "TopologyParam=RouteTree\n");
  EXPECT_EQ(after_safe_fix("SelectType=\"select/cons_res\""), "SelectType=\"select/cons_tres\"\n");
  EXPECT_EQ(after_safe_fix("TaskPlugin=affinity,task/CGROUP"), "TaskPlugin=affinity,task/cgroup\n");
  EXPECT_EQ(after_safe_fix("MaxMemPerNode=2G"), "MaxMemPerNode=2048\n");
  EXPECT_EQ(after_safe_fix("KillWait=2min"), "KillWait=120\n");
  EXPECT_EQ(after_safe_fix("PriorityMaxAge=14days"), "PriorityMaxAge=14-00:00:00\n");
  EXPECT_EQ(after_safe_fix("UsePAM=off"), "UsePAM=NO\n");
  EXPECT_EQ(after_safe_fix("KillWait=5\nKillWait=5"), "KillWait=5\n");
  EXPECT_EQ(after_safe_fix("SchedulerParameters=defer,max_job_bf=9"),
            "SchedulerParameters=defer,bf_max_job_test=9\n");
}

TEST(KeyRules, LeaveGuessesToPeople) {
  for (const char* lines : {"KilWait=30", "FastSchedule=0", "MemLimitEnforce=yes", "DefaultStorageHost=db",
                            "NodeName=x RealMemory=16G", "KillWait=20h", "SelectType=select/cons_tress",
                            "KillWait=5\nKillWait=6"}) {
    EXPECT_EQ(after_safe_fix(lines), "no safe fix") << lines;
  }
}

TEST(KeyRules, NeverPrintAPassword) {
  for (const char* lines :
       {"JobCompPass=hunter2\nJobCompPass=hunter3", "DefaultStoragePass=hunter2", "StoragePass=hunter2",
        "--- slurmdbd.conf\nStoragePas=hunter2", "--- slurmdbd.conf\nStoragePass+=hunter2"}) {
    const auto found = lint_of(with_cluster(lines));
    EXPECT_FALSE(found.empty());
    for (const Diagnostic& d : found) {
      const std::string shown = d.message + d.remedy + d.location.text + (d.fix ? d.fix->description : "");
      EXPECT_EQ(shown.find("hunter"), std::string::npos) << shown;
    }
  }
}

}  // namespace
}  // namespace confc::test
