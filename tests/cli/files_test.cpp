#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/disk.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

class LocalFiles : public testing::Test {
 protected:
  std::string put(const std::string& name, const std::string& bytes, unsigned mode = 0644) const {
    std::string path = folder.write(name, bytes);
    std::filesystem::permissions(path, static_cast<std::filesystem::perms>(mode));
    std::filesystem::permissions(folder_of(path), std::filesystem::perms{0755});
    return path;
  }

  void put_sites(const std::string& rest, unsigned mode = 0644) const {
    for (const std::string side : {"old", "new"})
      put(side + "/slurm.conf", "ClusterName=site\nSlurmctldHost=head\n" + rest, mode);
  }

  // In every format at once.
  std::string diff() const {
    std::string text;
    for (const char* format : {"text", "json", "markdown"}) {
      const auto run = run_confc({"diff", folder.path("old"), folder.path("new"), "--format", format});
      text += run.out + run.err;
    }
    return text;
  }

  const std::string spec =
      "version: 1\nname: demo\ncontrollers: head\nnode_sets: {n: {nodes: n1}}\npartitions: {all: {nodes: "
      "n}}\n";
  Folder folder;
};

TEST_F(LocalFiles, DiffComparesWhatTheConfigurationUses) {
  put_sites("Prolog=/etc/slurm/prolog.d/*\n");
  put("old/prolog.d/10", "one\n", 0755);
  put("old/prolog.d/retired", "x\n", 0755);
  put("new/prolog.d/10", "two\n", 0755);
  put("new/job_submit.lua", "");
  EXPECT_THAT(diff(),
              testing::AllOf(testing::HasSubstr("+two"), testing::HasSubstr("prolog.d/retired removed"),
                             testing::HasSubstr("job_submit.lua added")));
}

TEST_F(LocalFiles, AFileThatCannotBeReadKeepsNeitherLintNorDiffFromTheRest) {
  put_sites("");
  put("old/job_submit.lua", "");
  std::filesystem::create_symlink("/dev/null", folder.path("new/job_submit.lua"));
  EXPECT_THAT(diff(),
              testing::AllOf(testing::HasSubstr("so it is not compared"), testing::HasSubstr("No changes")));
  EXPECT_NE(run_confc({"lint", folder.path("new")}).status, 2);
}

TEST_F(LocalFiles, TheUmaskOfACloneIsNoChangeButTheExecuteBitIs) {
  put_sites("Prolog=/etc/slurm/p\n");
  put("old/p", "x\n", 0755);
  put("new/p", "x\n", 0700);
  EXPECT_THAT(diff(), testing::HasSubstr("No changes"));
  put("new/p", "x\n", 0644);
  EXPECT_THAT(diff(), testing::HasSubstr("needs nothing: Only its mode changes"));
}

TEST_F(LocalFiles, NothingOfAPrivateFileIsShown) {
  put_sites(
      "Prolog=/etc/slurm/p\nEpilog=/etc/slurm/e\nAuthAltParameters=jwt_key=/etc/slurm/k\nInclude db.conf\n"
      "HealthCheckProgram=/etc/slurm/closed/h\n");
  for (const std::string side : {"old", "new"}) {
    put(side + "/p", "login hunter-" + side + "\n", 0700);
    put(side + "/e", "login hunter-" + side + "\n", 0755);
    put(side + "/k", "hunter-" + side + "\n");
    put(side + "/db.conf", "AccountingStorageUser=hunter-" + side + "\n", 0600);
    put(side + "/closed/h", "login hunter-" + side + "\n", 0755);
    std::filesystem::permissions(folder.path(side + "/closed"), std::filesystem::perms{0700});
    put(side + "/.confc.yaml", "extra_files: [{path: e, mode: 0750}]\n");
  }
  EXPECT_THAT(diff(), testing::HasSubstr("5 changes"));
  EXPECT_THAT(diff(), testing::Not(testing::HasSubstr("hunter")));
  for (const char* name : {"p", "e", "k", "closed/h", "db.conf"}) {
    const std::string path = folder.path(std::string("new/") + name);
    const auto git = run_confc(
        {"diff", path, folder.path(std::string("old/") + name), "0", "100644", path, "0", "100644"});
    EXPECT_THAT(git.out, testing::HasSubstr("1 change"));
    EXPECT_THAT(git.out + git.err, testing::Not(testing::HasSubstr("hunter")));
  }
}

TEST_F(LocalFiles, LintQuotesNoPrivateFile) {
  put_sites("Include db.conf\n");
  put("new/db.conf", "hunter1\nKillWait=hunter2\nhunter3=1\nMailDomain: hunter4\n", 0600);
  for (const char* option :
       {"--format=text", "--format=json", "--format=sarif", "--format=github", "--diff"}) {
    const auto run = run_confc({"lint", folder.path("new"), option});
    EXPECT_THAT(run.out, testing::HasSubstr("db.conf"));
    EXPECT_THAT(run.out + run.err, testing::Not(testing::HasSubstr("hunter")));
  }
  EXPECT_THAT(diff(), testing::Not(testing::HasSubstr("hunter")));
}

TEST_F(LocalFiles, LintStillQuotesACloneMadeUnderUmask077) {
  put_sites("Include nodes.conf\nKillWait=soon\n", 0600);
  put("new/nodes.conf", "NodeName=n1 CPUs=many\n", 0600);
  EXPECT_THAT(run_confc({"lint", folder.path("new")}).out,
              testing::AllOf(testing::HasSubstr("KillWait=soon"), testing::HasSubstr("CPUs=many")));
}

TEST_F(LocalFiles, CompileCopiesWhatTheSpecUsesAndNamesARetiredScript) {
  const std::string path = put("cluster.yaml", spec +
                                                   "prolog: /etc/slurm/prolog.d/*\n"
                                                   "extra_files: [{path: job_submit.lua, mode: 0600}]\n");
  put("prolog.d/10", "#!/bin/sh\n", 0755);
  put("job_submit.lua", "");
  put("plugstack.conf", "");
  put("out/prolog.d/retired", "", 0755);
  const auto run = run_confc({"compile", path, "-o", folder.path("out")});
  EXPECT_THAT(run.out, testing::ContainsRegex("stray .*prolog.d/retired")) << run.err;
  EXPECT_EQ(cli::disk().mode(folder.path("out/prolog.d/10")), 0755U);
  EXPECT_EQ(cli::disk().mode(folder.path("out/job_submit.lua")), 0600U);
  EXPECT_EQ(cli::disk().mode(folder.path("out/plugstack.conf")), 0644U);

  std::filesystem::remove(folder.path("out/prolog.d/retired"));
  put("out/job_submit.lua", "", 0644);
  EXPECT_EQ(run_confc({"compile", path, "-o", folder.path("out"), "--check"}).status, 0);
}

TEST_F(LocalFiles, CompileKeepsNoOriginalWhereAPatternWouldRunIt) {
  const std::string path = put("cluster.yaml", spec + "prolog: /etc/slurm/prolog.d/*\n");
  put("prolog.d/10", "new\n", 0755);
  put("out/prolog.d/10", "old\n", 0750);
  put("out/slurm.conf", "ClusterName=demo\n");
  ASSERT_EQ(run_confc({"compile", path, "-o", folder.path("out")}).status, 0);
  EXPECT_THAT(cli::disk().list(folder.path("out/prolog.d")), testing::ElementsAre(".10.orig", "10"));
  EXPECT_EQ(cli::disk().mode(folder.path("out/prolog.d/10")), 0750U);
}

}  // namespace
}  // namespace confc::test
