#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/diff/diff.h"
#include "compiler/source/text.h"
#include "compiler/workspace/comparison.h"

namespace confc::diff {
namespace {

Change change_to(const std::string& name, const std::string& before, const std::string& after,
                 Release release = newest_release) {
  return compare_files(std::vector<ManagedFile>{{name, before}}, std::vector<ManagedFile>{{name, after}},
                       release)
      .at(0);
}

TEST(PluginFileDiff, NamesTheSettingsThatChange) {
  EXPECT_EQ(describe(change_to("mpi.conf", "", "pmixtimeout=600\n")),
            "file mpi.conf changed: PMIxTimeout 300 (default) → 600");
  EXPECT_EQ(
      describe(change_to("job_container.conf", "NodeName=n1 BasePath=/a\n", "NodeName=n1 BasePath=/b\n")),
      "file job_container.conf changed: NodeName=n1 BasePath=/a → BasePath=/b");
  EXPECT_EQ(describe(change_to("plugstack.conf", "optional a.so\n", "required a.so x=1\n")),
            "file plugstack.conf changed: a.so optional → required x=1");
  EXPECT_EQ(
      describe(change_to("namespace.yaml", "defaults: {base_path: /a}\n", "defaults: {base_path: /b}\n")),
      "file namespace.yaml changed: defaults.base_path /a → /b");
}

TEST(PluginFileDiff, NeedsNothingOnlyWhenTheMeaningIsTheSame) {
  EXPECT_EQ(
      change_to("job_container.conf", "BasePath=/a Shared=yes\n", "# new\nbasepath=\"/a\" shared=true\n")
          .needs,
      Needs::nothing);
  EXPECT_EQ(change_to("resources.yaml", "- {resource: a}\n", "# new\n- resource: a\n").needs, Needs::nothing);
  EXPECT_EQ(change_to("mpi.conf", "", "PMIxTimeout=300\n").needs, Needs::nothing);
  EXPECT_EQ(change_to("mpi.conf", "", "PMIxTimeout=5\n", Release::v21_08).needs, Needs::nothing);
  EXPECT_EQ(change_to("mpi.conf", "Include a\n", "Include a\nPMIxTimeout=300\n").needs, Needs::reconfigure);
  EXPECT_EQ(change_to("mpi.conf", "one\n", "two\n").needs, Needs::reconfigure);
  EXPECT_EQ(
      change_to("plugstack.conf", "optional a.so\noptional b.so\n", "optional b.so\noptional a.so\n").needs,
      Needs::reconfigure);
  EXPECT_TRUE(change_to("job_container.conf", "BasePath=/a\nNodeName=n1 BasePath=/b\n",
                        "NodeName=n1 BasePath=/b\nBasePath=/a\n")
                  .may_lose_jobs);
}

TEST(PluginFileDiff, HidesSecretsAndStillReportsThem) {
  for (const std::string key : {"ProfileInfluxDBPass", "EnergyIPMIPassword", "EnergyIPMIk_g"}) {
    const Change change = change_to("acct_gather.conf", key + "=hunter2\n", key + "=hunter3\n");
    EXPECT_EQ(change.needs, Needs::reconfigure);
    EXPECT_THAT(describe(change) + change.patch,
                testing::AllOf(testing::HasSubstr(key), testing::Not(testing::HasSubstr("hunter"))));
  }
  const std::vector<ManagedFile> before{{"mpi.conf", "PMIxEnv=A=1\n", 0600}};
  const std::vector<ManagedFile> after{{"mpi.conf", "PMIxEnv=A=2\n", 0600}};
  EXPECT_THAT(compare_files(before, after, newest_release).at(0).settings, testing::IsEmpty());
}

TEST(PluginFileDiff, AnIncludedFileCostsWhatItsIncluderDoes) {
  const auto tree = [](const std::string& plugin, const std::string& comment) {
    return MemoryFileSystem({{"slurm.conf", "ClusterName=demo\n"},
                             {"plugstack.conf", comment + "include /etc/slurm/d/*.conf\n"},
                             {"d/a.conf", "required " + plugin + "\n"}});
  };
  const auto comparison =
      workspace::compare_paths({tree("a.so", ""), "."}, {tree("b.so", "# new\n"), "."}, {});
  ASSERT_EQ(comparison.value().changes.size(), 1U);
  EXPECT_EQ(comparison->changes[0].subject, "d/a.conf");
  EXPECT_EQ(comparison->changes[0].needs, Needs::reconfigure);
}

}  // namespace
}  // namespace confc::diff
