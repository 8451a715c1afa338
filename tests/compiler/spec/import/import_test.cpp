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
std::string imported_text(const std::string& config, Release release = Release::v24_11) {
  const Cluster cluster = test::cluster_of(config, release);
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
  32c-512g: {cpus: 32, memory: 512GiB}
  32c-512g-2xv100: {cpus: 32, memory: 512GiB, gpus: {type: v100, count: 2, cores: [0-15, 16-31]}}

node_sets:
  cpu: {nodes: "cpu[1-2]", type: 32c-512g, NodeAddr: "10.0.0.[1-2]"}
  old: {nodes: "old[1-2]", type: 32c-512g, weight: 9}
  gpu: {nodes: "gpu[1-2]", type: 32c-512g-2xv100}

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
    RC_ASSERT(imported_and_compiled(compiled, release) == compiled);
  }));
}

TEST(Import, WrapsALongList) {
  std::string features = "avx";
  for (int i = 0; i < 40; ++i) features += ",flag" + std::to_string(i);
  const std::string text = imported_text("NodeName=n1 CPUs=2 Features=" + features + "\n");
  EXPECT_THAT(text, testing::HasSubstr("    features: [avx, flag0, "));
  EXPECT_THAT(text, testing::ContainsRegex(",\n      flag[0-9]+, [^\n]*flag39]\n"));
}

}  // namespace
}  // namespace confc::spec
