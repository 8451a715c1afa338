#include "compiler/spec/import/import.h"

#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "compiler/diff/diff.h"
#include "compiler/spec/compile.h"
#include "tests/support/cluster.h"
#include "tests/support/random_site.h"

namespace confc::spec {
namespace {

using Files = std::map<std::string, std::string>;

Files files_of_spec(const std::string& text, Release release) {
  const auto compiled =
      compile(MemoryFileSystem({{"cluster.yaml", text}}), "cluster.yaml", {.release = release});
  return compiled ? compiled->files : Files{{"slurm.conf", "Error=" + compiled.error().cause}};
}

// The spec of a configuration, which must compile to the same cluster.
// The blank lines before it leave the spec room for its usual layout.
std::string imported_text(const std::string& config, Release release = Release::v24_11,
                          std::size_t room = 50) {
  const Cluster cluster = test::cluster_of(std::string(room, '\n') + config, release);
  const Imported imported = import_cluster(cluster);
  EXPECT_THAT(imported.faults, testing::IsEmpty()) << imported.text;
  EXPECT_TRUE(
      diff::compare(cluster, test::cluster_of_files(files_of_spec(imported.text, release), release)).empty());
  return imported.text;
}

TEST(Import, WritesWhatAPersonWould) {
  EXPECT_EQ(
      imported_text("SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\nKillWait=30\n"
                    "Prolog=/etc/slurm/prolog\nTopologyPlugin=topology/tree\n"
                    "ResumeProgram=/bin/up\nSuspendProgram=/bin/down\nSuspendTime=600\n"
                    "NodeName=DEFAULT Procs=32 RealMemory=524288\n"
                    "NodeName=cpu1 NodeAddr=10.0.0.1\nNodeName=cpu2 NodeAddr=10.0.0.2\n"
                    "NodeName=old[1-2] Weight=9\nNodeName=gpu[1-2] Gres=gpu:v100:2\n"
                    "PartitionName=batch Nodes=cpu[1-2],old1 Default=YES MaxTime=2-0\n"
                    "PartitionName=gpu Nodes=gpu1,gpu2 Shared=EXCLUSIVE QOS=gpu\n"
                    "--- gres.conf\nNodeName=gpu[1-2] Name=gpu Type=v100 File=/dev/nvidia0 Cores=0-15\n"
                    "NodeName=gpu[1-2] Name=gpu Type=v100 File=/dev/nvidia1 Cores=16-31\n"
                    "--- topology.conf\nSwitchName=leaf Nodes=cpu[1-2],gpu[1-2],old[1-2]\nSwitchName=top "
                    "Switches=leaf\n"),
      R"(version: 1
name: demo
controllers: [ctl1]

settings:
  KillWait: 30

node_types:
  cpu: {cpus: 32, memory: 512GiB}

node_sets:
  cpu: {nodes: "cpu[1-2]", type: cpu, NodeAddr: "10.0.0.[1-2]"}
  old: {nodes: "old[1-2]", type: cpu, weight: 9}
  gpu: {nodes: "gpu[1-2]", cpus: 32, memory: 512GiB, gpus: {type: v100, count: 2, cores: [0-15, 16-31]}}

partitions:
  batch: {nodes: [cpu, old1], sharing: cores, default: true, max_time: 2d}
  gpu: {nodes: gpu, sharing: exclusive, QOS: gpu}

topology:
  switches:
    leaf: {nodes: [cpu, old, gpu]}
    top: {switches: leaf}

power_saving:
  resume_program: /bin/up
  suspend_program: /bin/down
  suspend_after: 10m

prolog: /etc/slurm/prolog
)");
}

TEST(Import, KeepsSlurmsNamesWhereAFieldWouldSayMore) {
  const std::string text = imported_text(
      "GresTypes=gpu\nSelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nProlog=prolog.sh\n"
      "NodeName=g1 Gres=gpu:1\nNodeName=c1\nPartitionName=p Nodes=ALL\n--- gres.conf\nName=gpu "
      "File=/dev/nvidia0\n");
  for (const char* part : {"Gres: gpu:1", "- {Name: gpu, File: /dev/nvidia0}", "  Prolog: prolog.sh",
                           "SelectTypeParameters: CR_Core_Memory", "sharing: cores"}) {
    EXPECT_THAT(text, testing::HasSubstr(part));
  }
}

TEST(Import, JoinsLinesWhereverTheyStand) {
  EXPECT_THAT(imported_text("NodeName=n2\nNodeName=m1 CPUs=2\nNodeName=n1\n"),
              testing::HasSubstr("n: {nodes: \"n[1-2]\"}"));
}

TEST(Import, DropsNothing) {
  for (const char* config : {
           "NodeName=n[1-2] Features=a\nNodeSet=s Feature=a\nDownNodes=n1 Reason=\"x: [y], "
           "\\#z\"\nPartitionName=p Nodes=s\n",
           "NodeName=n[1-2] NodeHostname=localhost Port=[7001-7002]\nNodeName=n3 NodeHostname=localhost "
           "Port=7003\n",
           "PartitionName=a\nPartitionName=DEFAULT MaxTime=5\nPartitionName=b Nodes=\"\"\n",
           "NodeName=null\nNodeName=no1 Features=~,010\nPartitionName=true Nodes=null\n",
           "Prolog=/a\nProlog=/b\nCryptoType=crypto/munge\nCacheGroups=0\nMailDomain=\"\"\n",
           "NodeName=n1 Reason=caf\xe9\n",
           "FrontendName=DEFAULT Port=9\nFrontendName=f[1-2]\n",
           "NodeName=n1\n--- gres.conf\nAutoDetect=nvml\nNodeName=other Name=gpu File=/dev/x\n--- "
           "cgroup.conf\nConstrainCores=yes\n",
           "NodeName=n1\n--- topology.conf\nSwitchName=s Nodes=n1 LinkSpeed=5\n",
       }) {
    SCOPED_TRACE(config);
    imported_text(config);
  }
  imported_text("NodeName=n1\n--- topology.yaml\n---\n- topology: t  # flat\n\n  flat: true\n",
                Release::v25_05);
}

TEST(Import, SaysWhatASpecCannotHold) {
  const Imported imported = import_cluster(test::cluster_of("Colour=red\n"));
  EXPECT_THAT(imported.text, testing::HasSubstr("Colour: red"));
  EXPECT_THAT(imported.faults, testing::ElementsAre(testing::HasSubstr("Colour")));
}

TEST(Import, LeavesOutSlurmdbdConf) {
  const Imported imported =
      import_cluster(test::cluster_of("JobCompPass=mine\n--- slurmdbd.conf\nStoragePass=secret\n"));
  EXPECT_THAT(imported.text, testing::Not(testing::HasSubstr("secret")));
  EXPECT_THAT(imported.notes,
              testing::ElementsAre(testing::StartsWith("JobCompPass"), testing::StartsWith("slurmdbd.conf")));
}

Files imported_and_compiled(const Files& files, Release release) {
  return files_of_spec(import_cluster(test::cluster_of_files(files, release)).text, release);
}

TEST(ImportProperty, CompileImportCompileIsAFixedPoint) {
  EXPECT_TRUE(rc::check([] {
    const Release release = *rc::gen::elementOf(all_releases);
    const Files original = test::spell_site(test::random_site());
    const Files compiled = imported_and_compiled(original, release);
    RC_ASSERT(
        diff::compare(test::cluster_of_files(original, release), test::cluster_of_files(compiled, release))
            .empty());
    // Comments keep lines apart that the next import joins.
    const Files again = imported_and_compiled(compiled, release);
    RC_ASSERT(imported_and_compiled(again, release) == again);
  }));
}

void expect_parts(const std::string& text, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) EXPECT_THAT(text, testing::HasSubstr(part));
}

TEST(Import, CarriesCommentsToWhatTheyDescribe) {
  expect_parts(
      imported_text(
          "########\n# NFS is slow\nKillWait=90\n#KillWait=30\nSelectType=select/cons_tres # by cores\n"
          "SelectTypeParameters=CR_Core\n\n#MinJobAge=5\n# checks the disks\nProlog=/p\n"
          "# JobCompPass=hunter2\n\n# rack 1\nNodeName=DEFAULT CPUs=2\nNodeName=n1\nNodeName=n2\n"
          "NodeName=n3 # confc: ignore no-memory\n# rack 2\nNodeName=n4\n# for all\nPartitionName=p "
          "Nodes=ALL\n# the end\n"
          "--- topology.conf\n# top of the rack\nSwitchName=s Nodes=n[1-4]\n"
          "--- gres.conf\n# the fast link\nNodeName=n2 Name=bw Count=1\n--- cgroup.conf\nAllowedRAMSpace=90 "
          "# some slack\n"),
      {"  # NFS is slow\n  KillWait: 90\n  #KillWait=30\n  SelectType: select/cons_tres  # by cores\n",
       "  #MinJobAge=5\n", "\n# checks the disks\nprolog: /p\n", "JobCompPass=(hidden)",
       "  # rack 1\n  n[1-2]: {cpus: 2}\n", "  n3: {cpus: 2}  # confc: ignore no-memory\n  # rack 2\n  n4: ",
       "  # for all\n  p: {", "\n# the end\n", "    # top of the rack\n    - {SwitchName: s",
       "    # the fast link\n    - {NodeName: n2", "AllowedRAMSpace: 90  # some slack\n"});
}

TEST(Import, NamesTypesInTheSitesOwnWords) {
  expect_parts(
      imported_text(
          "NodeName=DEFAULT Features=a,b,c\nNodeName=elf1 CPUs=8 RealMemory=1000\nNodeName=elf2 CPUs=8 "
          "RealMemory=1001\n"
          "NodeName=elf3 CPUs=8 RealMemory=1000 Features=a,ssd,b,c\nNodeName=g1 CPUs=4 Features=ib Weight=1\n"
          "NodeName=g2 CPUs=4 Features=ib Weight=2\nNodeName=g3 CPUs=6 Weight=1\nNodeName=g4 CPUs=6 "
          "Features=a,b,c Weight=2\n"),
      {"  elf: {cpus: 8, memory: 1000MiB, features: [a, b, c]}\n", "  elf2: {type: elf, memory: 1001MiB}\n",
       "  elf3: {type: elf, more_features: [ssd]}\n", "  g-ib: {cpus: 4, features: [ib]}\n",
       "  g-a: {cpus: 6, "});
}

TEST(Import, FactorsPartitionsAndGresLines) {
  std::string config = "NodeName=n[1-4]\nPartitionName=other Nodes=n1\n";
  std::string gres =
      "--- gres.conf\nNodeName=n1 Name=a File=/dev/a1\nNodeName=n2 Name=a File=/dev/a0\nNodeName=n2 Name=a "
      "File=/dev/a1\n";
  for (const std::string number : {"1", "2", "3", "4"}) {
    config += "PartitionName=lab" + number + " Nodes=n" + number +
              " MaxTime=60 PriorityTier=2 TRESBillingWeights=CPU=1.0,Mem=0.25G\n";
    gres += "NodeName=n" + number + " Name=bw Count=4\n";
  }
  expect_parts(imported_text(config + gres),
               {"  lab: {max_time: 1h, PriorityTier: 2, ", "  lab4: {nodes: n4, type: lab}\n",
                "  other: {nodes: n1}\n", "{NodeName: \"n[1-4]\", Name: bw",
                "{NodeName: n2, Name: a, File: /dev/a1}"});
}

TEST(Import, TightensItsLayoutToStayShorter) {
  const std::string config =
      "KillWait=9 # slow\n#Epilog=\n#Prolog=\n#TmpFS=\nMinJobAge=5\nWaitTime=1\nUsePAM=0\nNodeName=n1\n";
  EXPECT_THAT(imported_text(config, Release::v24_11, 3),
              testing::HasSubstr("  #Epilog=  #Prolog=  #TmpFS=\n  MinJobAge: 5\n"));
  EXPECT_THAT(imported_text(config, Release::v24_11, 2),
              testing::HasSubstr("  WaitTime: 1, UsePAM: 0}\nnode_sets:\n"));
}

TEST(Import, WrapsALongList) {
  std::string features = "avx";
  for (int i = 0; i < 40; ++i) features += ",flag" + std::to_string(i);
  const std::string text = imported_text("NodeName=n1 CPUs=2 Features=" + features + "\n");
  EXPECT_THAT(text, testing::HasSubstr("  n1: {cpus: 2, features: [avx, flag0, "));
  EXPECT_THAT(text, testing::ContainsRegex(",\n    flag[0-9]+, [^\n]*flag39]}\n"));
}

}  // namespace
}  // namespace confc::spec
