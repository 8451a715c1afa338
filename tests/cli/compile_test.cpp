#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "cli/disk.h"
#include "cli/render/json.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

class CompileCommand : public testing::Test {
 protected:
  const std::string base =
      "version: 1\nname: demo\nslurm_version: 24.11\ncontrollers: head\n"
      "partitions: {all: {nodes: ALL, default: true}}\nnode_sets:\n  n[1-2]:\n    cpus: 2\n";

  Outcome compile(const std::string& text, std::vector<std::string> options = {}) {
    options.insert(options.begin(),
                   {"compile", folder.write("cluster.yaml", text), "-o", folder.path("out")});
    return run_confc(options);
  }

  bool exists(std::string_view name) const { return std::filesystem::exists(folder.path(name)); }

  Folder folder;
};

TEST_F(CompileCommand, WritesWhatMeansTheSameAsTheSpec) {
  ASSERT_EQ(compile(base + "    gpus: 2\n").status, 0);
  EXPECT_THAT(cli::disk().list(folder.path("out")), testing::ElementsAre("gres.conf", "slurm.conf"));
  EXPECT_EQ(run_confc({"show", folder.path("cluster.yaml")}).out,
            run_confc({"show", folder.path("out"), "--slurm-version", "24.11"}).out);
}

TEST_F(CompileCommand, ErrorsNameTheSpecsLineAndWriteNothingUnlessForced) {
  const std::string broken = base + "    Weight: heavy\n";
  const Outcome refused = compile(broken, {"--format", "json"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_FALSE(exists("out"));
  const auto report = cli::Json::parse(refused.out);
  const auto error =
      std::ranges::find_if(report["diagnostics"], [](const auto& d) { return d["severity"] == "error"; });
  ASSERT_NE(error, report["diagnostics"].end());
  EXPECT_EQ((*error)["file"], folder.path("cluster.yaml"));
  EXPECT_EQ((*error)["line"], 9);
  EXPECT_EQ(compile(broken, {"--force"}).status, 0);
  EXPECT_THAT(folder.read("out/slurm.conf"), testing::HasSubstr("Weight=heavy"));
}

TEST_F(CompileCommand, ASpecThatCannotBeReadIsBadInputEvenWhenForced) {
  const Outcome outcome = compile(base + "    memroy: 1GiB\n", {"--force"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("cluster.yaml:9:5"));
  EXPECT_FALSE(exists("out"));
  EXPECT_EQ(run_confc({"compile", folder.write("slurm.conf", "ClusterName=a\n")}).status, 2);
}

TEST_F(CompileCommand, ASecondPlaceIsAlsoALineOfTheSpec) {
  EXPECT_THAT(compile(base + "  n2:\n").out,
              testing::AllOf(testing::HasSubstr("cluster.yaml:9:"), testing::HasSubstr("cluster.yaml:7.")));
}

TEST_F(CompileCommand, AFaultInEmbeddedYamlCitesNoLineOfTheBlock) {
  const Outcome outcome = compile(
      "version: 1\nname: a\ncontrollers: [c]\ntopology:\n  yaml: |\n    - topology: t\n      flat: true\n    "
      "  flat: true\n");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("cluster.yaml:8:.*`flat` is already set"));
  EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("line 2")));
}

TEST_F(CompileCommand, AnIgnoreCommentHoldsForTheSpecAndItsOutput) {
  const auto advice = testing::HasSubstr("[missing-memory]");
  EXPECT_THAT(compile(base).out, advice);
  std::string ignoring = base;
  ignoring.insert(base.find("  n[1-2]"), "  # confc: ignore missing-memory\n");
  EXPECT_THAT(compile(ignoring).out, testing::AllOf(testing::HasSubstr("wrote"), testing::Not(advice)));
  EXPECT_THAT(run_confc({"lint", folder.path("out")}).out, testing::Not(advice));
}

TEST_F(CompileCommand, FindingsHidePasswords) {
  const Outcome outcome = compile(base + "settings: {AccountingStoragePass: hunter2, KillWait: soon}\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out + outcome.err, testing::Not(testing::HasSubstr("hunter2")));
}

TEST_F(CompileCommand, CheckFailsWhenStaleAndWritesNothing) {
  EXPECT_EQ(compile(base, {"--check"}).status, 1);
  EXPECT_FALSE(exists("out"));
  ASSERT_EQ(compile(base).status, 0);
  EXPECT_EQ(compile(base, {"--check"}).status, 0);
  EXPECT_EQ(compile(base + "    weight: 2\n", {"--check"}).status, 1);
  folder.write("out/slurm.conf", folder.read("out/slurm.conf") + "# edited\n");
  EXPECT_EQ(compile(base, {"--check"}).status, 1);
}

TEST_F(CompileCommand, CheckFindsTheSpecOfEachChangedFile) {
  folder.write(".git/HEAD", "");
  for (const std::string cluster : {"a", "b"}) {
    ASSERT_EQ(run_confc({"compile", folder.write(cluster + "/cluster.yaml", base + "output: etc\n")}).status,
              0);
  }
  const std::vector<std::string> hook{"compile", "--check", folder.path("a/cluster.yaml"),
                                      folder.path("b/etc/slurm.conf"), folder.write("web/nginx.conf", "")};
  EXPECT_EQ(run_confc(hook).status, 0);
  folder.write("b/etc/slurm.conf", folder.read("b/etc/slurm.conf") + "KillWait=1\n");
  const Outcome stale = run_confc(hook);
  EXPECT_EQ(stale.status, 1);
  EXPECT_THAT(stale.out, testing::HasSubstr("stale " + folder.path("b/etc/slurm.conf")));
}

TEST_F(CompileCommand, RemovesOnlyItsOwnLeftovers) {
  ASSERT_EQ(compile(base + "    gpus: 2\n").status, 0);
  folder.write("out/cgroup.conf", "ConstrainCores=yes\n");
  EXPECT_THAT(compile(base).out, testing::HasSubstr("stray " + folder.path("out/cgroup.conf")));
  EXPECT_FALSE(exists("out/gres.conf"));
  EXPECT_TRUE(exists("out/cgroup.conf"));
  EXPECT_EQ(compile(base, {"--check"}).status, 1);
}

TEST_F(CompileCommand, ReplacesByRenameAndKeepsHandWrittenFiles) {
  std::filesystem::create_hard_link(folder.write("out/slurm.conf", "# mine\n"), folder.path("reader"));
  folder.write("out/slurm.conf.orig", "# older\n");
  ASSERT_EQ(compile(base).status, 0);
  EXPECT_EQ(folder.read("reader"), "# mine\n");
  EXPECT_EQ(folder.read("out/slurm.conf.orig"), "# older\n");
  EXPECT_EQ(folder.read("out/slurm.conf.orig2"), "# mine\n");
}

TEST_F(CompileCommand, WritesNothingWhenAFolderIsInTheWay) {
  folder.write("out/slurm.conf/x", "");
  EXPECT_EQ(compile(base + "    gpus: 2\n").status, 2);
  EXPECT_FALSE(exists("out/gres.conf"));
}

TEST_F(CompileCommand, CopiesProgramsWithTheirModes) {
  const std::string script = folder.write("bin/prolog", "#!/bin/sh\n");
  EXPECT_THAT(compile(base + "prolog: bin/prolog\n").err, testing::HasSubstr("not executable"));
  std::filesystem::permissions(script, std::filesystem::perms{0750});
  ASSERT_EQ(compile(base + "prolog: bin/prolog\n").status, 0);
  EXPECT_EQ(cli::disk().mode(folder.path("out/bin/prolog")), 0750U);
}

TEST_F(CompileCommand, HandKeptFilesAreEditedAndCheckedByMeaning) {
  EXPECT_EQ(compile(base, {"--in-place"}).status, 2);
  const std::string top = "# Ours\nClusterName=demo\nSlurmctldHost=head\n";
  const std::string bottom = "PartitionName=all Nodes=n[1-2] Default=yes\n";
  folder.write("out/slurm.conf", top + "NodeName=n1,n2 Procs=1\n" + bottom);
  EXPECT_THAT(compile(base, {"--check"}).out, testing::HasSubstr("--in-place"));
  ASSERT_EQ(compile(base, {"--in-place"}).status, 0);
  EXPECT_EQ(folder.read("out/slurm.conf"), top + "NodeName=n1,n2 Procs=2\n" + bottom);
  EXPECT_EQ(compile(base, {"--check"}).status, 0);
}

TEST_F(CompileCommand, WritesNothingWhenTheOutputFolderLacksItsOption) {
  const Outcome run = run_confc({"compile", folder.write("cluster.yaml", base), folder.path("out")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::HasSubstr("goes after -o"));
  std::filesystem::create_directory(folder.path("out"));
  EXPECT_EQ(run_confc({"compile", folder.path("cluster.yaml"), folder.path("out")}).status, 2);
  EXPECT_FALSE(exists("slurm.conf"));
}

TEST_F(CompileCommand, AFolderWithoutSlurmConfStandsForItsSpec) {
  folder.write("cluster.yaml", base);
  EXPECT_THAT(run_confc({"show", folder.path()}).out, testing::HasSubstr("n[1-2]"));
}

}  // namespace
}  // namespace confc::test
