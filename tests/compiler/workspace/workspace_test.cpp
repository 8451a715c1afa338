#include <map>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/workspace/comparison.h"
#include "compiler/workspace/compilation.h"
#include "compiler/workspace/input.h"
#include "compiler/workspace/lint_run.h"
#include "compiler/workspace/targets.h"

// Each tree is held in memory, as a git revision would be, so a read that went to the disk would fail.
namespace confc::workspace {
namespace {

using testing::ElementsAre;

std::map<std::string, std::string> site_tree() {
  return {
      {".git/HEAD", ""},
      {".confc.yaml", "slurm_version: 24.11\nextra_files: [motd]\n"},
      {"etc/slurm.conf", "ClusterName=a\nSlurmctldHost=c\nInclude nodes.conf\nPartitionName=p Nodes=ALL\n"},
      {"etc/nodes.conf", "NodeName=n[1-2]\n"},
      {"etc/motd", "hello\n"}};
}

TEST(Workspace, LoadsSettingsAndFilesFromTheTreeAlone) {
  const MemoryFileSystem tree(site_tree());
  const auto input = load_input(tree, "etc");
  ASSERT_TRUE(input) << to_string(input.error());
  EXPECT_EQ(input->cluster.release(), Release::v24_11);
  EXPECT_EQ(input->cluster.nodes.size(), 2U);
  EXPECT_EQ(input->files.extra.at(0).bytes, "hello\n");
  EXPECT_EQ(load_input(tree, "etc", {.release = Release::v22_05})->cluster.release(), Release::v22_05);
  EXPECT_THAT(lint_targets(tree, {"etc/nodes.conf", "etc/motd", "./etc"}, {}, true), ElementsAre("etc"));
}

TEST(Workspace, ComparesOnePathInTwoTrees) {
  auto edited = site_tree();
  edited["etc/nodes.conf"] = "NodeName=n[1-2] Weight=5\n";
  edited["etc/motd"] = "bye\n";
  const MemoryFileSystem before(site_tree());
  const MemoryFileSystem after(edited);
  const auto comparison = compare_paths({before, "etc"}, {after, "etc"}, {});
  ASSERT_TRUE(comparison) << to_string(comparison.error());
  ASSERT_EQ(comparison->changes.size(), 2U);
  EXPECT_EQ(comparison->changes[0].subject, "Weight");
}

TEST(Workspace, FixesInRoundsWithoutWriting) {
  auto files = site_tree();
  files["etc/nodes.conf"] = std::string("\xFF\xFE");
  for (const char c : std::string("NodeName=n[1-2] State=UP\n")) files["etc/nodes.conf"] += {c, '\0'};
  const LintOutcome outcome = lint_all(MemoryFileSystem(files), {.targets = {"etc"}, .fix = true});
  EXPECT_EQ(outcome.fixed_files.at("etc/nodes.conf"), "NodeName=n[1-2] State=UNKNOWN\n");
}

TEST(Workspace, NamesEveryMistakeOfTheProjectsSettings) {
  auto files = site_tree();
  files[".confc.yaml"] = "colour: red\nslurm_version: 9\nrules: {sintax: off, syntax: loud}\n";
  const Error error = load_input(MemoryFileSystem(files), "etc").error();
  ASSERT_EQ(error.others.size(), 3U);
  EXPECT_EQ(error.others.back().file, ".confc.yaml");
}

TEST(Workspace, NoForceCompilesAnInvalidSpec) {
  const std::map<std::string, std::string> files{{"cluster.yaml", "version: 1\ncolour: red\nsize: 2\n"}};
  const auto planned = plan_compilation(MemoryFileSystem(files), "cluster.yaml", {.force = true});
  ASSERT_TRUE(planned);
  EXPECT_EQ(planned->diagnostics.size(), 2U);
  EXPECT_FALSE(planned->update);
}

}  // namespace
}  // namespace confc::workspace
