#include <gmock/gmock.h>

#include "tests/compiler/spec/specs.h"

namespace confc::spec {
namespace {

using test::compile_body;
using test::compiled_lines;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

TEST(Compile, KnowsASpecByItsName) {
  EXPECT_TRUE(is_spec_path("a/CLUSTER.YML"));
  EXPECT_FALSE(is_spec_path("a/topology.yaml"));
  EXPECT_FALSE(is_spec_path("a.yaml/slurm.conf"));
}

TEST(Compile, AddsNothingUnasked) {
  EXPECT_THAT(compiled_lines(""), IsEmpty());
  EXPECT_EQ(compile_body("")->files.size(), 1U);
  EXPECT_THAT(compiled_lines("node_sets:\n  n[1-2]: {Gres: 'gpu:1'}\npartitions:\n  p: {Nodes: 'n1,n2'}"),
              ElementsAre("NodeName=n[1-2] Gres=gpu:1", "PartitionName=p Nodes=n1,n2"));
}

TEST(Compile, OrderOfKeysDoesNotShow) {
  EXPECT_EQ(
      compile_body("settings: {KillWait: 1, AuthType: a}\nnode_sets: {n: {weight: 1, cpus: 2}}")->files,
      compile_body("node_sets: {n: {cpus: 2, weight: 1}}\nsettings: {AuthType: a, KillWait: 1}")->files);
}

TEST(Compile, ListsJoinOrRepeat) {
  EXPECT_THAT(compiled_lines(
                  "controllers: [b(10.0.0.2), a]\nsettings: {Prolog: [/z, /a], DebugFlags: [Gres, Power]}"),
              ElementsAre("SlurmctldHost=b(10.0.0.2)", "SlurmctldHost=a", "Prolog=/z", "Prolog=/a",
                          "DebugFlags=Gres,Power"));
}

TEST(Compile, SlurmsKeysTakeNaturalUnits) {
  EXPECT_THAT(compiled_lines("settings: {DefMemPerCPU: 4GiB, SlurmdTimeout: 5m, OverTimeLimit: 2h, "
                             "PriorityMaxAge: 7d, SuspendTime: 1h, MaxMemPerNode: 4k, Licenses: 5m}"),
              UnorderedElementsAre("DefMemPerCPU=4096", "SlurmdTimeout=300", "OverTimeLimit=120",
                                   "PriorityMaxAge=7-00:00:00", "SuspendTime=3600", "MaxMemPerNode=4k",
                                   "Licenses=5m"));
}

TEST(Compile, ScalarsMeanWhatWasTyped) {
  EXPECT_THAT(compiled_lines("name: no\nnode_sets:\n  010: {weight: 010, features: [off, 1e3]}\n"
                             "partitions:\n  null: {nodes: 010, max_time: 1:00:00, default: no}"),
              ElementsAre("ClusterName=no", "NodeName=010 Features=off,1e3 Weight=10",
                          "PartitionName=null Nodes=010 Default=NO MaxTime=1:00:00"));
}

TEST(Compile, ASetOutranksItsTypeAndThatItsMachine) {
  EXPECT_THAT(
      compiled_lines(R"(node_types:
  t: {machine_type: n2-standard-8, threads_per_core: 1, features: a, weight: 5}
node_sets:
  a: {nodes: "a1,a2,a3", type: t, Feature: b, SocketsPerBoard: 1}
  r[1-3]n[1-4]: {memory: 1.5TiB}
)"),
      ElementsAre("NodeName=a[1-3] SocketsPerBoard=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=31408 "
                  "Feature=b Weight=5",
                  "NodeName=r[1-3]n[1-4] RealMemory=1572864"));
}

TEST(Compile, PartitionsNameSetsAndHosts) {
  EXPECT_THAT(compiled_lines(R"(node_sets: {a: {nodes: "n[1-2]"}, b: {nodes: "n[3-4]"}, "m[1-2]": }
lines: [{Feature: ib, NodeSet: fast}, {NodeName: x}]
partitions:
  p: {nodes: [a, b, n2]}
  q: {nodes: "a,m2,fast,x"}
  r: {nodes: ALL}
  s: {nodes: []}
)"),
              IsSupersetOf({"NodeSet=fast Feature=ib", "PartitionName=p Nodes=n[1-4]",
                            "PartitionName=q Nodes=n[1-2],m2,fast,x", "PartitionName=r Nodes=ALL",
                            "PartitionName=s Nodes=\"\""}));
}

TEST(Compile, GpusStandOnce) {
  const char* body = R"(settings: {GresTypes: mps}
node_sets:
  g[1-2]:
    Gres: mps:100
    gpus: [{type: a100, count: 4, cores: [0-3, 4-7]}, "t4:1"]
  h: {gpus: {count: 2, autodetect: nvml}}
  i: {gpus: {count: 2, files: "/dev/dri/renderD[128-129]", Flags: amd_gpu_env}}
)";
  EXPECT_THAT(compiled_lines(body),
              ElementsAre("GresTypes=mps,gpu", "NodeName=g[1-2] Gres=mps:100,gpu:a100:4,gpu:t4:1",
                          "NodeName=h Gres=gpu:2", "NodeName=i Gres=gpu:2"));
  EXPECT_THAT(compiled_lines(body, "gres.conf"),
              ElementsAre("NodeName=g[1-2] Name=gpu Type=a100 File=/dev/nvidia[0-1] Cores=0-3",
                          "NodeName=g[1-2] Name=gpu Type=a100 File=/dev/nvidia[2-3] Cores=4-7",
                          "NodeName=g[1-2] Name=gpu Type=t4 File=/dev/nvidia4", "NodeName=h AutoDetect=nvml",
                          "NodeName=i Name=gpu File=/dev/dri/renderD[128-129] Flags=amd_gpu_env"));
  EXPECT_THAT(compiled_lines("node_sets: {n: {machine_type: a4-highgpu-8g, gpus: 0}}", "gres.conf"),
              ElementsAre("no gres.conf"));
}

TEST(Compile, SharingPicksTheSelectPlugin) {
  EXPECT_THAT(compiled_lines("partitions: {a: {sharing: cores}, b: {sharing: exclusive}}"),
              ElementsAre("SelectType=select/cons_tres", "SelectTypeParameters=CR_Core",
                          "PartitionName=a OverSubscribe=NO", "PartitionName=b OverSubscribe=EXCLUSIVE"));
  EXPECT_THAT(compiled_lines("settings: {SelectType: select/linear}\npartitions: {b: {sharing: exclusive}}"),
              ElementsAre("SelectType=select/linear", "PartitionName=b OverSubscribe=EXCLUSIVE"));
}

TEST(Compile, MemoryIsCountedOnlyWhereItHasADefault) {
  const std::string counted = "SelectTypeParameters=CR_Core_Memory";
  EXPECT_THAT(compiled_lines("settings: {DefMemPerCPU: 1G}\npartitions: {a: {sharing: cores}}"),
              Contains(counted));
  EXPECT_THAT(compiled_lines("partitions: {a: {sharing: cores, DefMemPerCPU: 1G}, b: {sharing: exclusive}}"),
              Contains(counted));
  EXPECT_THAT(compiled_lines("partitions: {a: {sharing: cores, DefMemPerCPU: 1G}, b: {sharing: cores}}"),
              Contains("SelectTypeParameters=CR_Core"));
}

const std::string power_programs = "power_saving: {resume_program: /up, suspend_program: /down";

TEST(Compile, OnlyDynamicNodesAreSuspended) {
  EXPECT_THAT(compiled_lines(power_programs + R"(}
node_sets:
  metal:
  c: {static: 2, dynamic: 3, capacity: spot, NodeAddr: "10.0.0.[1-5]"}
)"),
              UnorderedElementsAre("ResumeProgram=/up", "SuspendProgram=/down", "SuspendTime=300",
                                   "ResumeTimeout=300", "SuspendTimeout=300", "SuspendExcNodes=c-[1-2],metal",
                                   "NodeName=metal", "NodeName=c-[1-2] NodeAddr=10.0.0.[1-2] Features=spot",
                                   "NodeName=c-[3-5] NodeAddr=10.0.0.[3-5] State=CLOUD Features=spot"));
  EXPECT_THAT(
      compiled_lines(power_programs + ", keep_on: a}\nnode_sets: {a: , b: , c: {static: 1, dynamic: 1}}"),
      Contains("SuspendExcNodes=a,c-1"));
  EXPECT_THAT(
      compiled_lines(power_programs + ", suspend_after: 1h}\nnode_sets: {a: }"),
      UnorderedElementsAre("ResumeProgram=/up", "SuspendProgram=/down", "SuspendTime=3600", "NodeName=a"));
}

TEST(Compile, FlexStartPartitionsWaitLonger) {
  const std::string body = R"(}
node_sets: {f: {dynamic: 1, capacity: flex-start}, r: {static: 1, capacity: reservation, reservation: block}}
partitions: {f: {nodes: f}, r: {nodes: r}}
)";
  EXPECT_THAT(compiled_lines(power_programs + body),
              IsSupersetOf({"PartitionName=f Nodes=f-1 ResumeTimeout=7200", "PartitionName=r Nodes=r-1",
                            "NodeName=r-1 Features=reservation,reservation-block"}));
  EXPECT_THAT(compiled_lines(power_programs + ", resume_timeout: 1h" + body),
              Contains("PartitionName=f Nodes=f-1"));
}

TEST(Compile, TopologyTurnsItsPluginOn) {
  const std::string nodes = "node_sets: {a: {nodes: 'n[1-4]'}}\n";
  const std::string tree =
      nodes + "topology: {switches: {s1: {nodes: a}, top: {switches: s1, LinkSpeed: 9}}}";
  EXPECT_THAT(compiled_lines(tree), Contains("TopologyPlugin=topology/tree"));
  EXPECT_THAT(compiled_lines(tree, "topology.conf"),
              ElementsAre("SwitchName=s1 Nodes=n[1-4]", "SwitchName=top LinkSpeed=9 Switches=s1"));
  const std::string blocks = nodes + "topology: {block_sizes: [2, 4], blocks: {b: {nodes: [n1, n2]}}}";
  EXPECT_THAT(compiled_lines(blocks), Contains("TopologyPlugin=topology/block"));
  EXPECT_THAT(compiled_lines(blocks, "topology.conf"),
              ElementsAre("BlockSizes=2,4", "BlockName=b Nodes=n[1-2]"));
  EXPECT_THAT(compiled_lines(nodes + "topology: {rings: {r: {nodes: [n3, n1]}}}", "topology.conf"),
              ElementsAre("RingName=r Nodes=n[3,1]"));
  EXPECT_THAT(compiled_lines("topology: {lines: [{SwitchName: s, Nodes: n}]}"), IsEmpty());
  EXPECT_THAT(compiled_lines("topology:\n  yaml: |\n    - topology: t\n      flat: true\n", "topology.yaml"),
              ElementsAre("- topology: t", "  flat: true"));
}

TEST(Compile, ConstraintsTurnTheCgroupPluginsOn) {
  const char* body = "cgroups: {constrain: [memory, cores], AllowedSwapSpace: 0}";
  EXPECT_THAT(compiled_lines(body),
              ElementsAre("ProctrackType=proctrack/cgroup", "TaskPlugin=task/cgroup,task/affinity"));
  EXPECT_THAT(compiled_lines(body, "cgroup.conf"),
              ElementsAre("AllowedSwapSpace=0", "ConstrainCores=yes", "ConstrainRAMSpace=yes"));
  EXPECT_THAT(compiled_lines("cgroups: {ConstrainCores: yes}"), IsEmpty());
}

TEST(Compile, RelativeProgramsAreShipped) {
  const auto compiled = compile_body(
      "fleet: {config_dir: /opt/slurm}\nprolog: ./bin/p.sh\nepilog: /e\nhealth_check: {program: bin/p.sh}\n"
      "extra_files: job_submit.lua",
      {{"bin/p.sh", ""}, {"job_submit.lua", ""}});
  ASSERT_TRUE(compiled) << to_string(compiled.error());
  EXPECT_THAT(compiled->extra_files, ElementsAre(testing::Field(&ExtraFile::path, "job_submit.lua")));
  EXPECT_THAT(split(compiled->files.at("slurm.conf"), "\n"),
              IsSupersetOf({"Prolog=/opt/slurm/bin/p.sh", "Epilog=/e",
                            "HealthCheckProgram=/opt/slurm/bin/p.sh", "HealthCheckInterval=300"}));
}

TEST(Compile, TheReleaseComesFromTheCallerThenTheSpec) {
  EXPECT_EQ(compile_body("slurm_version: 23.02", {}, {.release = Release::v22_05})->release, Release::v22_05);
  EXPECT_EQ(compile_body("slurm_version: 23.02", {}, {.fallback_release = Release::v22_05})->release,
            Release::v23_02);
  EXPECT_FALSE(compile_body("")->release_named);
}

TEST(Compile, GeneratedTextLeadsBackToItsLine) {
  const auto compiled =
      compile_body("node_types:\n  t:\n    memory: 1GiB\nnode_sets:\n  n: {type: t, cpus: 2}\n");
  ASSERT_EQ(split_fields(compiled->files.at("slurm.conf"), '\n').at(3), "NodeName=n CPUs=2 RealMemory=1024");
  const Location memory = compiled->origin({"out/slurm.conf", 4, 30});
  EXPECT_EQ(memory.file, "cluster.yaml");
  EXPECT_EQ(memory.line, 4);
  EXPECT_EQ(memory.text.substr(memory.column - 1, memory.width), "memory");
  EXPECT_EQ(compiled->origin({"slurm.conf", 4, 12}).line, 6);
  EXPECT_EQ(compiled->origin({"other.conf", 4, 12}).file, "other.conf");
}

TEST(Compile, APartitionOutranksItsType) {
  const std::string types =
      "node_sets: {n1: {}, n2: {}}\npartition_types:\n  t: {nodes: n1, max_time: 1h, sharing: exclusive, "
      "QOS: q}\n";
  EXPECT_THAT(
      test::compiled_lines(types +
                           "partitions: {a: {type: t}, b: {type: t, Nodes: n2, MaxTime: 5, sharing: cores}}"),
      testing::IsSupersetOf({"PartitionName=a Nodes=n1 MaxTime=01:00:00 OverSubscribe=EXCLUSIVE QOS=q",
                             "PartitionName=b Nodes=n2 MaxTime=5 OverSubscribe=NO QOS=q"}));
  EXPECT_THAT(test::compile_error(types + "partitions: {a: {type: u}}"),
              testing::HasSubstr("no partition type is named `u`"));
}

TEST(Compile, AProgramsTextMayStandInTheSpec) {
  EXPECT_THAT(test::compiled_lines("prolog: p.sh\nextra_files: [{path: p.sh, mode: 0755, text: x}]"),
              testing::Contains("Prolog=/etc/slurm/p.sh"));
  EXPECT_THAT(test::compile_error("extra_files: [{path: ./gres.conf, mode: 0644, text: x}]"),
              testing::HasSubstr("is made from the spec"));
}

}  // namespace
}  // namespace confc::spec
