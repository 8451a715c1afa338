#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "tests/compiler/lint/rules/verdict.h"

namespace confc::test {
namespace {

constexpr std::string_view four_nodes =
    "NodeName=n[1-4] CPUs=8 RealMemory=16000\nPartitionName=batch Nodes=n[1-4] Default=YES\n";

std::string after_nodes(std::string_view lines) { return std::string(four_nodes).append(lines); }

TEST(PluginFiles, AcctGatherKnowsAKeyOnlyWithItsPlugin) {
  expect_verdicts(
      four_nodes,
      {{"--- acct_gather.conf\nEnergyIPMIFrequency=60\nEnergyIPMICalcAdjustment=yes",
        "acct-gather stops both"},
       {"AcctGatherEnergyType=acct_gather_energy/ipmi\n--- acct_gather.conf\nEnergyIPMIFrequency=60", ""},
       {"AcctGatherEnergyType=acct_gather_energy/xcc\n--- acct_gather.conf\nEnergyIPMIFrequency=60", ""},
       {"AcctGatherEnergyType=acct_gather_energy/xcc\n--- acct_gather.conf\nEnergyIPMIPowerSensors=Node=1",
        "acct-gather stops both"},
       {"AcctGatherEnergyType=acct_gather_energy/ipmi\n--- acct_gather.conf\nEnergyIPMIPowerSensors=Socket=1",
        "acct-gather stops slurmd"},
       {"--- acct_gather.conf\nInfinibandOFEDPort=1", "acct-gather stops both"},
       {"--- acct_gather.conf\nEnergyIPMIFrequenzy=60", "unknown-key stops both"},
       {"--- acct_gather.conf\nSysfsInterfaces=eth0", "newer-key stops both", Release::v21_08},
       {"EnergyIPMIFrequency=60", "misplaced-key stops both"},
       {"--- acct_gather.conf\n# nothing yet", ""}});
}

TEST(PluginFiles, AProfilePluginNeedsItsKeys) {
  expect_verdicts(after_nodes("AcctGatherProfileType=acct_gather_profile/influxdb\n--- acct_gather.conf\n"
                              "ProfileInfluxDBHost=db:8086\n"),
                  {{"", "acct-gather stops both"},
                   {"ProfileInfluxDBDatabase=jobs", ""},
                   {"ProfileInfluxDBDatabase=jobs", "acct-gather stops both", Release::v24_11},
                   {"ProfileInfluxDBDatabase=jobs\nProfileInfluxDBPass=x", "acct-gather stops both"},
                   {"ProfileInfluxDBDatabase=jobs\nProfileInfluxDBDefault=CPU", "acct-gather stops both"},
                   {"ProfileInfluxDBDatabase=jobs\nProfileInfluxDBDefault=Task,Filesystem", "acct-gather"},
                   {"ProfileInfluxDBDatabase=jobs\nProfileInfluxDBExtraTags=uid", "acct-gather stops both"}});
  expect_verdicts(four_nodes, {{"AcctGatherProfileType=acct_gather_profile/hdf5", "missing-file"}});
}

TEST(PluginFiles, JobContainerGivesEachNodeABasePath) {
  expect_verdicts(
      after_nodes("JobContainerType=job_container/tmpfs\nPrologFlags=Contain\n--- job_container.conf\n"),
      {{"AutoBasePath=true\nBasePath=/scratch/jc InitScript=/opt/init", "", Release::v24_11},
       {"AutoBasePath=true BasePath=/scratch/jc", "one-setting-a-line stops slurmd", Release::v24_11},
       {"BasePath=/scratch/jc\nInitScript=/opt/init", "misplaced-key stops slurmd", Release::v24_11},
       {"BasePath=/scratch/jc\nCloneNSScript=/opt/clone", "job-container", Release::v24_11},
       {"BasePath=/scratch/jc\nShared=true", "newer-key stops slurmd", Release::v22_05},
       {"BasePath=/tmp/jc", "job-container stops slurmd", Release::v22_05},
       {"BasePath=/tmp/jc", "", Release::v24_11},
       {"BasePath=/local Dirs=/local/tmp", "job-container stops slurmd", Release::v24_11},
       {"BasePath=/a\nNodeName=n1 Shared=true", "job-container stops slurmd", Release::v24_11},
       {"NodeName=n[1-2] BasePath=/a", "job-container stops slurmd", Release::v23_02},
       {"NodeName=n[1-2] BasePath=/a", "job-container", Release::v24_11},
       {"BasePath=none\nNodeName=n[1-2] BasePath=/a", "", Release::v24_11},
       {"NodeName=n[1-2] BasePath=/a\nBasePath=/b", "job-container", Release::v24_11}});
}

TEST(PluginFiles, AMistakeIsAnErrorOnlyWhereADaemonStops) {
  expect_verdicts(
      four_nodes,
      {{"--- job_container.conf\nBasPath=/a", "unknown-key"},
       {"--- mpi.conf\nPMIxEnv=OMPI_MCA_btl=self,tcp", ""},
       {"--- mpi.conf\nPMIxTimout=5", "unknown-key"},
       {"--- mpi.conf\nPMIxTimeout=soon", "invalid-number"},
       {"MpiDefault=pmix\n--- mpi.conf\nPMIxTimeout=soon", "invalid-number stops both"},
       {"--- mpi.conf\nPMIxTimeout=soon", "", Release::v21_08},
       {"--- oci.conf\nRunTimeRun=crun run\nRunTimeKill=k\nRunTimeDelete=d", "syntax"},
       {"--- oci.conf\nRunTimeRun=r\nRunTimeStart=s\nRunTimeKill=k\nRunTimeDelete=d", "oci-runtime"},
       {"--- oci.conf\nIgnoreFileConfigJson=true\nEnvExclude=^SLURM_CONF$", ""},
       {"BurstBufferType=burst_buffer/datawarp\n--- burst_buffer.conf\nPool=a",
        "unknown-key stops slurmctld"},
       {"BurstBufferType=burst_buffer/datawarp\n--- burst_buffer.conf\nValidateTimeout=30", "burst-buffer"}});
}

TEST(PluginFiles, HelpersHaveStrictNamesAndOneHelperEach) {
  expect_verdicts(
      after_nodes("NodeFeaturesPlugins=helpers\nRebootProgram=/sbin/reboot\n--- helpers.conf\n"),
      {{"Feature=mig=on,mig=off Helper=/h\nMutuallyExclusive=mig=on,mig=off", ""},
       {"Feature=a Helper=/h\nFeature=a Helper=/other", "feature-helpers stops both", Release::v22_05},
       {"Feature=mig-on Helper=/h", "feature-helpers stops both"},
       {"Feature=a Helper=/h\nNodeName=n1 Feature=a Helper=/other", "feature-helpers stops slurmd"},
       {"NodeName=n1 Feature=a Helper=/h\nNodeName=n2 Feature=a Helper=/other", ""},
       {"Feature=a Helper=/h\nMutuallyExclusive=a,b", "feature-helpers"},
       {"Feature=a Helper=/h Flags=rebootless", "newer-key stops both", Release::v23_11}});
}

TEST(PluginFiles, YamlFilesHaveTheirShape) {
  expect_verdicts(
      after_nodes("NamespaceType=namespace/linux\nPrologFlags=Contain\n--- namespace.yaml\n"),
      {{"defaults: {base_path: /a, clone_ns_flags: [CLONE_NEWPID]}\n"
        "node_confs:\n- nodes: [n1]\n  options: {shared: true}",
        ""},
       {"defaults: {base_path: /a, shared: maybe}", "namespace-yaml stops slurmd"},
       {"defaults: {base_path: /tmp}", "namespace-yaml stops slurmd"},
       {"defaults: {base_path: /tmp, dirs: /dev/shm}", ""},
       {"defaults: {base_path: /a, dir_confs: [{path: /t}, {path: /t}]}", "namespace-yaml stops slurmd"},
       {"defaults: {base_path: /a, dir_confs: []}", "namespace-yaml", Release::v25_11},
       {"node_confs:\n- nodes: n1", "namespace-yaml stops slurmd"},
       {"defaults: [", "namespace-yaml stops slurmd"}});
  expect_verdicts(
      after_nodes("--- resources.yaml\n- resource: power\n  layers:\n  - {nodes: 'n[1-2]', count: 9}\n"),
      {{"  mode: MODE_2", ""},
       {"", "resources-yaml stops slurmctld"},
       {"  mode: MODE_3", "resources-yaml stops slurmctld", Release::v25_05},
       {"  mode: anything", "", Release::v24_11},
       {"  - {nodes: n3, count: 9}\n  mode: MODE_3", "resources-yaml stops slurmctld"},
       {"  - {nodes: 'n[1-2]', count: 9}\n  mode: MODE_1", "resources-yaml stops slurmctld"},
       {"  - {nodes: n3, count: 9, base: [{name: fans, value: 10}]}\n  mode: MODE_1",
        "resources-yaml stops slurmctld"}});
}

TEST(PluginFiles, ThePluginStackFollowsItsPatterns) {
  expect_verdicts(after_nodes("--- plugstack.conf\n"),
                  {{"include /etc/slurm/plugstack.conf.d/*.conf", ""},
                   {"include /opt/site/spank.conf", ""},
                   {"include spank.conf", "plugin-stack"},
                   {"include d/*.conf\n--- d/a.conf\nrequire a.so\n--- d/README\nsome words", "plugin-stack"},
                   {"include d/*\n--- d/a\ninclude b\n--- d/b\noptional b.so x=1", ""},
                   {"include plugstack.*", "plugin-stack stops slurmd"},
                   {"required a.so\r\noptional b.so\r", "plugin-stack stops slurmd"},
                   {"optional b.so\r", "plugin-stack"},
                   {"required \"a.so\"", "plugin-stack stops slurmd"},
                   {"required a.so\nrequired a.so", "plugin-stack"},
                   {"Required a.so  # confc: ignore plugin-stack", ""}});
  expect_verdicts(after_nodes("SlurmctldParameters=enable_configless\n--- plugstack.conf\n"),
                  {{"include /etc/slurm/d/*.conf\n--- d/a.conf\nrequired a.so", "include-not-served"},
                   {"include a.conf\n--- a.conf\nrequired a.so", ""},
                   {"include /etc/slurm/d/*.conf", ""}});
}

TEST(PluginFiles, LuaIsCompiledAndNeverRun) {
  expect_verdicts(
      after_nodes(
          "JobSubmitPlugins=lua\n--- job_submit.lua\n#!/usr/bin/lua\nfunction slurm_job_submit() end\n"),
      {{"function slurm_job_modify() end\nos.exit(3)\nwhile true do end", ""},
       {"slurm_job_modify = slurm_job_submit", ""},
       {"-- function slurm_job_modify() end", "lua-script stops slurmctld"},
       {"print('in slurm_job_modify')", "lua-script stops slurmctld"},
       {"local function slurm_job_modify() end", "lua-script stops slurmctld"},
       {"dofile('/etc/site/more.lua')", "lua-script"},
       {"function slurm_job_modify() if a != b then end end", "lua-script stops slurmctld"},
       {"function slurm_job_modify() return ('a.b'):match('a\\.b') end", "lua-script"}});
  expect_verdicts(four_nodes, {{"--- job_submit.lua\nfunction (", "lua-script"},
                               {"CliFilterPlugins=lua\n--- cli_filter.lua\nreturn 0", "lua-script"},
                               {"JobSubmitPlugins=lua\n--- job_submit.lua\ndofile('/opt/submit.lua')", ""}});
  const Diagnostic found = finding_of("lua-script", "--- job_submit.lua\n\npassword = 'hunter2\n");
  EXPECT_EQ(found.location.line, 2);
  EXPECT_THAT(found.message + found.location.text, testing::Not(testing::HasSubstr("hunter2")));
}

TEST(PluginFiles, ScriptsMustBeAbleToStart) {
  expect_verdicts(after_nodes("Prolog=/etc/slurm/prolog.d/*\n--- prolog.d/10-a\n"),
                  {{"#! /usr/bin/env bash\ntrue", ""},
                   {"true", "unrunnable-script"},
                   {"\n#!/bin/sh", "unrunnable-script"},
                   {"#!bin/sh", "unrunnable-script"},
                   {"#!/usr/bin/python3\nprint(1)\r", ""},
                   {std::string_view("\177ELF\0\0", 6), ""}});
  EXPECT_EQ(safely_fixed("unrunnable-script", "Epilog=/etc/slurm/e\n--- e\n#!/bin/sh\r\ntrue\r"),
            "#!/bin/sh\ntrue\n");
}

}  // namespace
}  // namespace confc::test
