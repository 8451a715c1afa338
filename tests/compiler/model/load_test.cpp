#include "compiler/model/load.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/model/managed_file.h"
#include "tests/support/cluster.h"

namespace confc {
namespace {

using ::testing::ElementsAre;

Config loaded(const std::map<std::string, std::string>& files, const LoadOptions& options = {}) {
  return load_config(MemoryFileSystem(files), "site/slurm.conf", options).value();
}

TEST(Load, ReadsAnIncludeUnderTheInstallFolderFromBesideSlurmConf) {
  const Config config = loaded({{"site/slurm.conf", "ClusterName=Big\nInclude /opt/etc/d/%c.conf\n"},
                                {"site/d/big.conf", "KillWait=7\n"}},
                               {.config_dir = "/opt/etc/"});
  EXPECT_EQ(config.slurm.includes.at(0).outcome, Include::Outcome::read);
  EXPECT_EQ(config.files.at(1).name, "d/big.conf");
  EXPECT_EQ(config.number("KillWait"), 7U);
}

TEST(Load, PrefersACopyBesideSlurmConfToAPathElsewhere) {
  std::map<std::string, std::string> files{{"site/slurm.conf", "Include /srv/a.conf\n"},
                                           {"/srv/a.conf", "KillWait=1\n"}};
  EXPECT_EQ(loaded(files).number("KillWait"), 1U);
  files["site/a.conf"] = "KillWait=2\n";
  EXPECT_EQ(loaded(files).number("KillWait"), 2U);
  EXPECT_EQ(loaded(files).slurm.includes.at(0).outcome, Include::Outcome::read_from_copy);
}

TEST(Load, ANestedRelativeIncludeStartsWhereTheReleaseStartsIt) {
  const std::map<std::string, std::string> files{{"site/slurm.conf", "Include d/a.conf\n"},
                                                 {"site/d/a.conf", "Include b.conf\n"},
                                                 {"site/d/b.conf", "KillWait=1\n"},
                                                 {"site/b.conf", "KillWait=2\n"}};
  EXPECT_EQ(loaded(files, {.release = Release::v22_05}).number("KillWait"), 1U);
  EXPECT_EQ(loaded(files, {.release = Release::v23_02}).number("KillWait"), 2U);
}

TEST(Load, StopsAtCyclesDepthAndDoubling) {
  EXPECT_EQ(loaded({{"site/slurm.conf", "Include ./slurm.conf\n"}}).slurm.includes.at(0).outcome,
            Include::Outcome::cycle);
  const auto chain = [](int depth, int copies) {
    std::map<std::string, std::string> files{{"site/slurm.conf", "Include 1\n"},
                                             {fmt::format("site/{}", depth), "KillWait=1\n"}};
    for (int i = 1; i < depth; ++i) {
      for (int copy = 0; copy < copies; ++copy)
        files[fmt::format("site/{}", i)] += fmt::format("Include {}\n", i + 1);
    }
    return loaded(files).slurm.incomplete;
  };
  EXPECT_FALSE(chain(32, 1));
  EXPECT_TRUE(chain(33, 1));
  EXPECT_TRUE(chain(30, 2));
}

TEST(Load, RefusesABinaryFile) {
  const auto config = load_config(MemoryFileSystem({{"slurm.conf", std::string("A=1\n\0\0\0", 7)}}), ".", {});
  EXPECT_EQ(to_string(config.error()), "slurm.conf:2: not a text file: it holds a NUL byte");
}

TEST(Load, NeverManagesSlurmdbdConfOrWhatItIncludes) {
  const Cluster cluster = test::cluster_of(
      "--- slurmdbd.conf\nInclude secret.conf\n--- secret.conf\nStoragePass=x\n--- gres.conf\n");
  std::vector<std::string> names;
  for (const ManagedFile& file : managed_files(*cluster.config)) names.push_back(file.name);
  EXPECT_THAT(names, ElementsAre("slurm.conf", "gres.conf"));
}

TEST(Load, ResolvesDefaultsSetsAndTheLastDefaultPartition) {
  const Cluster cluster = test::cluster_of(
      "NodeName=DEFAULT Sockets=2 CoresPerSocket=4 Feature=ib\nnodename=n[10,9] "
      "ThreadsPerCore=2\nNodeName=DEFAULT Feature=eth\n"
      "NodeName=m1 Procs=8\nNodeSet=fast Feature=ib\nPartitionName=DEFAULT MaxTime=1-0\n"
      "PartitionName=a Nodes=fast Default=YES\nPartitionName=b Nodes=ALL Default=YES MaxTime=INFINITE\n");
  EXPECT_EQ(cluster.fold(cluster.partitions.at(0).nodes), "n[9-10]");
  EXPECT_EQ(cluster.partitions.at(0).max_time, 1440U);
  EXPECT_EQ(cluster.partitions.at(1).total_cpus, 40U);
  EXPECT_EQ(cluster.default_partition()->name, "b");
  EXPECT_EQ(cluster.nodes.at(1).name, "n9");
}

}  // namespace
}  // namespace confc
