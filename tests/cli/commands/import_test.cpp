#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::cli {
namespace {

TEST(ImportCommand, GivesASpecWithAnEmptyDiffForEachExample) {
  for (const std::string example : {"two-queues", "five-partitions", "cloud-burst", "gpu-cloud"}) {
    const test::Folder folder;
    const std::string spec = test::repository_path("examples/" + example + "/cluster.yaml");
    ASSERT_EQ(test::run_confc({"compile", spec, "-o", folder.path("etc"), "--slurm-version", "24.11"}).status,
              0)
        << example;
    const auto imported = test::run_confc({"import", folder.path("etc"), "--slurm-version", "24.11"});
    EXPECT_EQ(imported.status, 0) << imported.err;
    const auto compared =
        test::run_confc({"diff", folder.path("etc"), folder.write("cluster.yaml", imported.out)});
    EXPECT_EQ(compared.status, 0) << compared.out << compared.err;
  }
}

TEST(ImportCommand, KeepsNotesOutOfTheSpec) {
  const test::Folder folder;
  folder.write("plugstack.conf", "");
  const auto outcome =
      test::run_confc({"import", folder.write("slurm.conf", "ClusterName=a\r\nSlurmctldHost=b\r\n")});
  EXPECT_EQ(outcome.out, "version: 1\nname: a\ncontrollers: [b]\n");
  EXPECT_THAT(outcome.err, testing::HasSubstr("plugstack.conf"));
}

TEST(ImportCommand, WritesNothingForWhatItCannotRead) {
  const test::Folder folder;
  for (const std::string& path : {folder.write("slurm.conf", "ClusterName=a\nInclude gone.conf\n"),
                                  folder.write("spec.yaml", "version: 1\n"),
                                  folder.write("bad.yaml", "resources: [\n"), folder.path("missing")}) {
    const auto outcome = test::run_confc({"import", path});
    EXPECT_EQ(outcome.status, 2) << path;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::HasSubstr(path));
  }
}

}  // namespace
}  // namespace confc::cli
