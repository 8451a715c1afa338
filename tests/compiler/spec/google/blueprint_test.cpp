#include <algorithm>
#include <string>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/compiler/spec/google/documents.h"

// The expected lines are what the Toolkit's conf.py writes for the same settings.
namespace confc::spec {
namespace {

using test::blueprint_of;
using test::GoogleCase;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

GoogleCase site(const std::string& node_set, const std::string& partition = "",
                const std::string& controller = "") {
  return {blueprint_of("deployment_name: c, project_id: ", node_set, partition, controller)};
}

TEST(Blueprint, HasTheToolkitsDefaultsAndNames) {
  EXPECT_THAT(
      GoogleCase{blueprint_of("deployment_name: 1-HPC-slurm-2026")}.file(),
      AllOf(HasSubstr("ClusterName=hpcslurm20\nSlurmctldHost=hpcslurm20-controller\n"),
            HasSubstr("NodeName=hpcslurm20-yset-[0-9] CPUs=30 Boards=1 SocketsPerBoard=2 CoresPerSocket=15 "
                      "ThreadsPerCore=1 RealMemory=238160 State=CLOUD\n"),
            HasSubstr("PartitionName=p Nodes=yset State=UP DefMemPerCPU=7938 OverSubscribe=EXCLUSIVE "
                      "PowerDownOnIdle=YES ResumeTimeout=300 SuspendTime=300 SuspendTimeout=120 "
                      "Topology=topology/tree\n")));
}

TEST(Blueprint, CountsProcessorsAsTheToolkitDoes) {
  for (const auto& [settings, expected] : {
           std::pair{"machine_type: a3-megagpu-8g, advanced_machine_features: {threads_per_core: null}",
                     "CPUs=208 Boards=1 SocketsPerBoard=2 CoresPerSocket=52 ThreadsPerCore=2 "
                     "RealMemory=1860368 Gres=gpu:8"},
           {"machine_type: a4-highgpu-8g",
            "CPUs=112 Boards=1 SocketsPerBoard=1 CoresPerSocket=112 ThreadsPerCore=1"},
           {"machine_type: h3-standard-88",
            "CPUs=88 Boards=1 SocketsPerBoard=2 CoresPerSocket=44 ThreadsPerCore=1"},
           {"machine_type: c3-highcpu-176", "CPUs=88 Boards=1 SocketsPerBoard=4 CoresPerSocket=22 "},
           {"machine_type: n2-custom-8-32768",
            "CPUs=4 Boards=1 SocketsPerBoard=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=31408"},
           {"advanced_machine_features: {visible_core_count: 8}",
            "CPUs=16 Boards=1 SocketsPerBoard=2 CoresPerSocket=4 ThreadsPerCore=2"},
           {"node_conf: {RealMemory: 1000, Boards: null, Features: 'a,b'}",
            "CPUs=30 SocketsPerBoard=2 CoresPerSocket=15 ThreadsPerCore=1 RealMemory=1000 State=CLOUD "
            "Features=a,b"},
       }) {
    EXPECT_THAT(site(settings).file(), HasSubstr(expected));
  }
}

TEST(Blueprint, NamesGpusFromSlurm2505) {
  GoogleCase gpus =
      site("machine_type: n1-standard-8, guest_accelerator: [{type: nvidia-tesla-t4, count: 2}]");
  EXPECT_THAT(gpus.file("gres.conf"),
              HasSubstr("NodeName=c-yset-[0-9] Name=gpu Type=nvidia-tesla-t4 File=/dev/nvidia[0-1]\n"));
  gpus.release = Release::v24_11;
  EXPECT_THAT(gpus.file("gres.conf"), HasSubstr("Name=gpu File="));
  EXPECT_THAT(gpus.file("topology.conf"),
              HasSubstr("SwitchName=s0 Switches=s0_0\nSwitchName=s0_0 Nodes=c-yset-[0-9]\n"));
}

TEST(Blueprint, PutsStaticA4xNodesIntoBlocksOf18) {
  const std::string racks =
      "machine_type: a4x-highgpu-4g, node_count_static: 36, node_count_dynamic_max: 0, accelerator_topology: "
      "1x72";
  const GoogleCase reserved = site(racks + ", reservation_name: r", "exclusive: false");
  EXPECT_THAT(reserved.file(),
              AllOf(HasSubstr("Topology=topology/block"), HasSubstr("SuspendExcNodes=c-yset-[0-35]\n")));
  EXPECT_THAT(reserved.file("topology.yaml"),
              HasSubstr("cluster_default: true\n  block:\n    block_sizes: [18, 576]\n    blocks:\n"
                        "    - {block: \"yset-0\", nodes: \"c-yset-[0-17]\"}\n    - {block: \"yset-1\", "
                        "nodes: \"c-yset-[18-35]\"}\n"));
  EXPECT_THAT(site(racks).file(), HasSubstr("Topology=topology/tree"));
}

TEST(Blueprint, LaysSettingsOverTheGeneratedOnes) {
  EXPECT_THAT(
      site("dws_flex: {}",
           "is_default: true, suspend_time: -1, partition_conf: {DefMemPerCPU: null, ResumeTimeout: 9, "
           "oversubscribe: 'NO'}",
           "enable_slurm_auth: true, cloud_parameters: {scheduler_parameters: [a, b], tree_width: null, "
           "resume_rate: 5}")
          .file(),
      AllOf(HasSubstr("Default=YES State=UP OverSubscribe=NO PowerDownOnIdle=YES ResumeTimeout=65535 "
                      "SuspendTime=INFINITE "
                      "SuspendTimeout=120 Topology=topology/tree\n"),
            HasSubstr("AuthType=auth/slurm\n"), HasSubstr("SchedulerParameters=a,b\n"),
            HasSubstr("TreeWidth=128\n"), HasSubstr("ResumeRate=5\n")));
}

TEST(Blueprint, NamesEveryBlankThatCountsAndNoOther) {
  GoogleCase blanks{
      blueprint_of("deployment_name: , size: , zone: , machine_type: n2-standard-4",
                   "node_count_dynamic_max: $(vars.size), zone: $(vars.zone), disk_type: $(nonsense")};
  EXPECT_THAT(blanks.file(), AllOf(HasSubstr("site.yaml:1:8: the variable `deployment_name` is blank"),
                                   HasSubstr("--set size=VALUE"), Not(HasSubstr("zone"))));
  blanks.variables = "{deployment_name: d, size: 1}";
  EXPECT_THAT(blanks.file(), HasSubstr("NodeName=d-yset-0 CPUs=2 "));
}

std::string value_of(const std::string& text) {
  const std::string file = GoogleCase{blueprint_of("deployment_name: c, n: 4, m: {a: [x, $(vars.n)], b: "
                                                   "$(vars.blank)}, blank: , loop: $(vars.loop)",
                                                   "node_conf: {Reason: '" + text + "'}")}
                               .file();
  const std::size_t at = file.find("Reason=");
  return at == std::string::npos ? file : file.substr(at + 7, file.find('\n', at) - at - 7);
}

TEST(Blueprint, WorksOutExpressions) {
  for (const auto& [text, expected] : {
           std::pair{"$(vars.n * (2 + 1) - 10 / 4 % 2)", "11.5"},
           {"a-$(vars.m.a[1])-$(vars.m[\"a\"].0)", "a-4-x"},
           {"$(vars.n >= 4 && !false ? \"y${vars.n})\" : vars.blank)", "y4)"},
           {"$(join(\"+\", flatten(concat([1], [[2], vars.m.a]))))", "1+2+x+4"},
           {"$(format(\"%s%d%%\", upper(substr(replace(\"a-b-c\", \"-\", \"\"), 1, 5)), max(1, ceil(2.5))))",
            "BC3%"},
           {"$(lookup(merge(vars.m, {b = 1, \"c\": 2}), \"b\", 0))", "1"},
           {"$(coalesce(\"\", null, -vars.n))", "-4"},
           {"((var.n))", "4"},
           {"\\$(x)", "$(x)"},
       }) {
    EXPECT_EQ(value_of(text), expected);
  }
  for (const auto& [text, cause] : {std::pair{"$(vars.m.b)", "`blank` is blank"},
                                    {"$(vars.other)", "`other` is not set"},
                                    {"$(vars.loop)", "defined by itself"},
                                    {"$(net.name)", "net.name is known only once"},
                                    {"$(md5(1))", "this call of md5()"},
                                    {"$(1 / 0)", "`/` cannot take"},
                                    {"$(vars.n", "cut short"}}) {
    EXPECT_THAT(value_of(text), HasSubstr(cause));
  }
}

TEST(Blueprint, RefusesWhatGrowsWithoutBound) {
  EXPECT_THAT(value_of("$(" + std::string(100000, '(')), HasSubstr("nested more than 64"));
  EXPECT_THAT(value_of("$(" + std::string(100000, '-')), HasSubstr("nested more than 64"));
  std::string variables = "v0: aaaaaaaa";
  for (int i = 1; i <= 12; ++i) {
    variables += ", v" + std::to_string(i) + ": ";
    for (int copy = 0; copy < 10; ++copy) variables += "$(vars.v" + std::to_string(i - 1) + ")";
  }
  EXPECT_THAT(GoogleCase{blueprint_of(variables + ", deployment_name: $(vars.v12)")}.file(),
              HasSubstr("too much data"));
  EXPECT_THAT(site("node_count_static: 1000000, node_count_dynamic_max: 1").file(),
              HasSubstr("more than 1000000 nodes"));
}

TEST(Blueprint, NamesTheLineOfAMistake) {
  EXPECT_THAT(site("machine_type: c2-standrd-60").file(),
              AllOf(HasSubstr("site.yaml:5:"), HasSubstr("Did you mean `c2-standard-60`?")));
  EXPECT_THAT(site("node_count_dynamic_mx: 2").file(), HasSubstr("Did you mean `node_count_dynamic_max`?"));
  EXPECT_THAT(site("node_count_static: many").file(), HasSubstr("must be a whole number"));
  EXPECT_THAT(site("node_count_dynamic_max: 0").file(), HasSubstr("has no nodes"));
  EXPECT_THAT(site("node_conf: {Reason: \"a\\nInclude /x\"}").file(), HasSubstr("cannot hold this text"));
  EXPECT_THAT(site("node_conf: {a b: c}").file(), HasSubstr("cannot be a key"));
  EXPECT_THAT(site("", "nodeset: [$(Myset.nodeset)]").file(),
              AllOf(HasSubstr("site.yaml:9:"), HasSubstr("Did you mean `My_set`?")));
  EXPECT_THAT(site("", "", "partitions: []").file(), HasSubstr("the cluster does not use part"));
  EXPECT_THAT(site("", "", "slurm_cluster_name: a b").file(), HasSubstr("site.yaml:13:"));
  EXPECT_THAT(GoogleCase{"deployment_groups: []\n"}.file(), HasSubstr("makes no Slurm cluster"));
}

TEST(Blueprint, FillsInASitesTemplate) {
  GoogleCase own = site("", "", "slurm_conf_tpl: '$(ghpc_stage(\"own.tpl\"))'");
  own.beside["own.tpl"] = "ClusterName={name} # {{x}}\n{slurmctld_hosts}\ninclude cloud.conf\nKillWait=5";
  const Compiled compiled = own.compiled();
  const std::string text = own.file();
  EXPECT_THAT(text, AllOf(HasSubstr("ClusterName=c # {x}\nSlurmctldHost=c-controller\n"),
                          HasSubstr("NodeName="), Not(HasSubstr("SelectType"))));
  const Location last = compiled.origin({"slurm.conf", static_cast<int>(std::ranges::count(text, '\n'))});
  EXPECT_EQ(last.file + ":" + std::to_string(last.line), "own.tpl:4");
  own.beside["own.tpl"] = "\nClusterName={nme}\n";
  EXPECT_THAT(own.file(), AllOf(HasSubstr("own.tpl:2:1: the Toolkit cannot fill in `{nme}`"),
                                HasSubstr("does not include cloud.conf")));
  EXPECT_THAT(site("", "", "slurm_conf_tpl: x/schedmd-slurm-gcp-v6-controller/etc/htc-slurm.conf.tpl").file(),
              AllOf(HasSubstr("MaxJobCount=500000"), Not(HasSubstr("DebugFlags"))));
}

TEST(Blueprint, HasTheControllersScripts) {
  const GoogleCase scripts = site("", "",
                                  "epilog_scripts: [{filename: a.b.sh, content: 'echo $(vars.project_id)'}], "
                                  "enable_chs_gpu_health_check_prolog: true");
  EXPECT_THAT(
      scripts.file(),
      HasSubstr("Prolog=/slurm/custom_scripts/prolog.d/*\nEpilog=/slurm/custom_scripts/epilog.d/*\n"));
  const ExtraFile script = scripts.compiled().extra_files.at(0);
  EXPECT_EQ(script.path, "/slurm/custom_scripts/epilog.d/a_b.sh");
  EXPECT_EQ(script.text, "echo $(vars.project_id)");
}

TEST(Blueprint, ReadsTpusAndNodesThatRegister) {
  const std::string source = "source: schedmd-slurm-gcp-v6-";
  const GoogleCase others{
      site("", "", "partitions: '$(concat(part.partitions, t.partitions, d.partitions))'").document +
      "  - {id: tpu, " + source +
      "nodeset-tpu, settings: {node_type: v4-16, node_count_dynamic_max: 4}}\n"
      "  - {id: dyn, " +
      source +
      "nodeset-dynamic, settings: {feature: mig}}\n"
      "  - {id: t, " +
      source +
      "partition, use: [tpu], settings: {partition_name: t}}\n"
      "  - {id: d, " +
      source + "partition, use: [dyn], settings: {partition_name: d}}\n"};
  EXPECT_THAT(others.file(), AllOf(HasSubstr("NodeName=c-tpu-[0-3] CPUs=240 "),
                                   HasSubstr("NodeSet=dyn Feature=mig\n"), HasSubstr("SuspendExcParts=d\n"),
                                   HasSubstr("JobSubmitPlugins=lua\n"), Not(HasSubstr("cloud_dns"))));
  EXPECT_THAT(others.file("topology.yaml"), HasSubstr("{switch: s1_0_1, nodes: \"c-tpu-[2-3]\"}"));
}

TEST(ClusterDirector, ReadsWhatGcloudPrints) {
  GoogleCase described{
      "compute_resources:\n  r: {config: {new_reserved_instances: {reservation: x}}}\n"
      "  f: {config: {newFlexStartInstances: {machineType: n2-standard-8}}}\n"
      "orchestrator:\n  slurm:\n    login_nodes: {count: '2'}\n    partitions: [{id: all, nodeSetIds: [a-b, "
      "c, none]}]\n"
      "    nodeSets: [{id: a-b, computeId: r, staticNodeCount: '18'}, {id: c, computeId: f, "
      "maxDynamicNodeCount: 1}, {id: none, computeId: f}]\n"};
  EXPECT_THAT(described.file(), AllOf(HasSubstr("--set name=VALUE"),
                                      HasSubstr("site.yaml:2:16: r does not name its machine type")));
  described.variables = "{name: projects/p/locations/l/clusters/lab, r.machineType: a4x-highgpu-4g}";
  EXPECT_THAT(
      described.file(),
      AllOf(HasSubstr("NodeName=lab-a-b-[0-17] CPUs=140 Boards=1 SocketsPerBoard=2 CoresPerSocket=70 "
                      "ThreadsPerCore=1 "),
            HasSubstr("NodeName=lab-c-0 CPUs=8 "),
            HasSubstr(
                "PartitionName=all Nodes=a-b,c Default=YES State=UP DefMemPerCPU=3926 ResumeTimeout=65535")));
  EXPECT_EQ(described.compiled().fleet.extra_hosts, "lab-login-[001-002]");
  described.document += "    defaultPartition: al\n";
  EXPECT_THAT(described.file(), HasSubstr("no partition has the id `al`"));
}

}  // namespace
}  // namespace confc::spec
