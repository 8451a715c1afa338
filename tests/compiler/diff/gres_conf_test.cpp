#include "compiler/diff/gres_conf.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/model/gres.h"
#include "compiler/model/load.h"
#include "tests/support/cluster.h"

namespace confc::diff {
namespace {

Cluster cluster_with_gres_conf(const std::string& text) {
  return test::cluster_of_files(
      {{"slurm.conf", "GresTypes=gpu\nNodeName=n[1-3] CPUs=8 Gres=gpu:1\n"}, {"gres.conf", text}});
}

TEST(GresConf, StandsInForTheLinesThatAClusterForgets) {
  const std::string others =
      "NodeName=n1 Name=gpu File=/dev/a Cores=0\nNodeName=n2 Name=gpu File=/dev/a Cores=0\n";
  Cluster before = cluster_with_gres_conf(others + "NodeName=n3 Name=gpu File=/dev/a Cores=0\n");
  Cluster after = cluster_with_gres_conf(others + "NodeName=n3 Name=gpu File=/dev/a Cores=1 Colour=red\n");
  const GresConf old_gres(*before.config);
  const GresConf new_gres(*after.config);
  EXPECT_EQ(old_gres.statements.size(), 1U);

  before.forget_gres_lines();
  after.forget_gres_lines();
  EXPECT_THAT(before.config->gres.records, testing::IsEmpty());
  std::vector<std::string> lines;
  for (const Change& change : compare(before, old_gres, after, new_gres)) lines.push_back(describe(change));
  EXPECT_THAT(lines,
              testing::ElementsAre("Cores 0 → 1 of GRES gpu on n3", "Colour unset → red of NodeName=n3"));
}

TEST(GresConf, IsTheSameWhenRepeatedLinesGetNoRecord) {
  const MemoryFileSystem files(
      {{"slurm.conf", "NodeName=n[1-3]\n"},
       {"gres.conf",
        "NodeName=n1 Name=gpu File=/dev/a\nInclude more.conf\nName=x\nNodeName=n3 Name=gpu File=/dev/a\n"
        "Include more.conf\nNodeName=n[2-3] Name=gpu File=/dev/a\n"},
       {"more.conf", "NodeName=n2 Name=gpu File=/dev/b\nNodeName=n2 Name=gpu File=/dev/a\n"}});
  const Config whole = load_config(files, "slurm.conf", {}).value();
  const Config brief = load_config(files, "slurm.conf", {.skips_repeated_gres = true}).value();
  EXPECT_EQ(whole.gres.records.size(), 8U);
  EXPECT_EQ(brief.gres.records.size(), 4U);
  EXPECT_THAT(GresConf(brief).statement_of, testing::ElementsAre(0, 1, 0, 2, 0, 1, 0, 0));
  EXPECT_EQ(GresConf(brief).by_host, GresConf(whole).by_host);
}

TEST(GresConf, IsKeptWhileACopyOfTheClusterNeedsIt) {
  Cluster cluster = cluster_with_gres_conf("NodeName=n1 Name=gpu File=/dev/a\n");
  const Cluster copy = cluster;
  cluster.forget_gres_lines();
  EXPECT_EQ(copy.gres().lines.size(), 1U);
}

}  // namespace
}  // namespace confc::diff
