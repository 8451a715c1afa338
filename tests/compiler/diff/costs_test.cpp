#include "compiler/diff/costs.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/schema/describe.h"
#include "compiler/schema/key.h"
#include "tests/support/cluster.h"

namespace confc::diff {
namespace {

// The dearest need, with "!" when any of the changes may lose jobs.
std::string cost_between(const std::string& before, const std::string& after, Release release) {
  const auto changes = compare(test::cluster_of(before, release), test::cluster_of(after, release));
  if (changes.empty()) return "no change";
  return std::string(to_string(most_needed(changes))) +
         (std::ranges::any_of(changes, &Change::may_lose_jobs) ? "!" : "");
}

TEST(Costs, DependOnTheRelease) {
  struct Case {
    std::string before, after, on_22_05, on_24_11;
  };
  const std::string keep = "ReconfigFlags=KeepPartInfo\n";
  const std::string gpus = "GresTypes=gpu\nNodeName=n1 Gres=gpu:2\n--- gres.conf\n";
  const std::string database = "AccountingStorageType=accounting_storage/slurmdbd\n";
  const std::vector<Case> cases{
      {"NodeName=n1\n", "NodeName=n[1-2]\n", "restart", "reconfigure"},
      {"NodeName=n[1-2]\n", "NodeName=n1\n", "restart!", "reconfigure!"},
      {"NodeName=n1 RealMemory=1\n", "NodeName=n1 RealMemory=2 Weight=3 Features=a\n", "reconfigure",
       "reconfigure"},
      {"NodeName=n1 CoresPerSocket=2\n", "NodeName=n1 CoresPerSocket=4\n", "restart!", "reconfigure!"},
      {"NodeName=n1\n", "NodeName=n1 State=DOWN\n", "reconfigure!", "reconfigure!"},
      {"NodeName=n1\n", "NodeName=n1 State=DRAIN\n", "reconfigure", "reconfigure"},
      {"PartitionName=a\n", "PartitionName=a MaxTime=1\nPartitionName=b\n", "reconfigure", "reconfigure"},
      {"PartitionName=a\nPartitionName=b\n", "PartitionName=a\n", "reconfigure!", "reconfigure!"},
      {"NodeName=n1\nPartitionName=a Nodes=n1\n", "NodeName=n1\nPartitionName=a\n", "reconfigure",
       "reconfigure"},
      {keep + "PartitionName=a\n", keep + "PartitionName=a MaxTime=1\n", "restart", "manual"},
      {"NodeName=n1 Gres=gpu:2\n", "NodeName=n1 Gres=gpu:1\n", "restart!", "reconfigure!"},
      {"NodeName=n1\n", "NodeName=n1 Gres=gpu:1\n", "restart", "reconfigure"},
      {gpus + "Name=gpu File=/dev/g[0-1]\n", gpus + "Name=gpu File=/dev/g0\n", "restart!", "reconfigure!"},
      {"SelectType=select/linear\n", "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n",
       "restart!", "reconfigure!"},
      {"SelectTypeParameters=CR_Core\n", "SelectTypeParameters=CR_CPU\n", "restart", "reconfigure"},
      {"\n", "SlurmctldHost=backup\n", "restart", "reconfigure"},
      {"--- slurm.conf\nSlurmctldHost=a\n", "--- slurm.conf\nSlurmctldHost=b\n", "restart!", "restart"},
      {"MaxJobCount=5\n", "MaxJobCount=6\n", "restart", "reconfigure"},
      {"MaxJobCount=6\n", "MaxJobCount=5\n", "restart", "reconfigure!"},
      {"OverTimeLimit=UNLIMITED\n", "OverTimeLimit=5\n", "reconfigure!", "reconfigure!"},
      {"PartitionName=a OverTimeLimit=5\n", "PartitionName=a\n", "reconfigure!", "reconfigure!"},
      {"PartitionName=a\n", "PartitionName=a OverTimeLimit=5\n", "reconfigure", "reconfigure"},
      {"PartitionName=a\n", "PartitionName=a OverTimeLimit=0\n", "no change", "no change"},
      {database, database + "AccountingStorageEnforce=limits\n", "restart!", "reconfigure!"},
      {database, database + "AccountingStorageEnforce=safe\n", "restart", "reconfigure"},
      {"SlurmctldPort=1\n", "SlurmctldPort=2\n", "restart!", "restart!"},
      {"ClusterName=a\n", "ClusterName=b\n", "manual!", "manual!"},
      {"StateSaveLocation=/a\n", "StateSaveLocation=/b\n", "manual!", "manual!"},
      {"\n", "SlurmctldParameters=enable_configless\n", "restart", "reconfigure"},
      {"SlurmctldParameters=enable_configless\n", "SlurmctldParameters=enable_configless,cloud_dns\n",
       "reconfigure", "reconfigure"},
      {"FastSchedule=1\n", "\n", "nothing", "nothing"},
      {"\n", "Colour=red\n", "manual", "manual"},
      {"\n", "--- topology.conf\nSwitchName=s Nodes=n1\n", "nothing", "nothing"},
  };
  for (const Case& each : cases) {
    EXPECT_EQ(cost_between(each.before, each.after, Release::v22_05), each.on_22_05) << each.after;
    EXPECT_EQ(cost_between(each.before, each.after, Release::v24_11), each.on_24_11) << each.after;
  }
}

TEST(Costs, KeepJobsFromConsResToConsTres) {
  EXPECT_EQ(cost_between("SelectType=select/cons_res\n", "SelectType=select/cons_tres\n", Release::v22_05),
            "restart");
  EXPECT_EQ(cost_between("SelectType=select/cons_tres\n", "SelectType=select/cons_res\n", Release::v22_05),
            "restart!");
}

TEST(Costs, ANamespaceFileNeedsARestartOnAnEmptyNode) {
  for (const char* name : {"job_container.conf", "namespace.yaml"}) {
    const std::vector<ManagedFile> before{{name, "old"}};
    const std::vector<ManagedFile> after{{name, "new"}};
    const Change change = compare_files(before, after, newest_release).at(0);
    EXPECT_EQ(change.needs, Needs::restart);
    EXPECT_TRUE(change.may_lose_jobs);
  }
}

TEST(Costs, NameOnlyKeysThatExist) {
  const std::set<std::string> subjects{"Slurm release", "Include"};
  for (const CostRule& rule : cost_rules()) {
    if (rule.area == "file") continue;
    for (const std::string& name : rule.keys) {
      const auto usual = [&](const Key* key) { return key->name == name && key->alias_of.empty(); };
      EXPECT_TRUE(subjects.contains(name) || std::ranges::any_of(find_keys(name), usual)) << name;
    }
  }
}

TEST(Costs, CoverEveryKeyOfEveryRelease) {
  for (const Release release : all_releases) {
    for (const Scope scope :
         {Scope::slurm, Scope::node, Scope::partition, Scope::gres_line, Scope::switch_line, Scope::cgroup}) {
      for (const Key& key : keys_of(scope)) EXPECT_NE(explain_cost(key, release), "") << key.name;
    }
  }
}

TEST(Costs, AreExplainedCaseByCase) {
  EXPECT_THAT(
      explain_cost(*find_key(Scope::slurm, "NodeName"), Release::v22_05),
      testing::MatchesRegex("when removed: restart, may lose jobs\\. [^\n]*\notherwise: restart\\. [^\n]*"));
  EXPECT_THAT(explain_cost(*find_key(Scope::slurm, "OverTimeLimit"), Release::v22_05),
              testing::MatchesRegex("reconfigure\\. [^\n]*\nwhen lowered: may lose jobs\\. [^\n]*"));
  EXPECT_EQ(explain_cost(*find_key(Scope::slurmdbd, "StoragePass"), Release::v22_05), "");
}

TEST(Costs, RefuseAMalformedRule) {
  EXPECT_TRUE(read_cost_rules("rules: [{needs: restart, why: x, releases: ..23.02}]"));
  EXPECT_FALSE(read_cost_rules("rules: [{needs: restart, why: x, may_lose_jobs: some}]"));
  EXPECT_FALSE(read_cost_rules("rules: [{needs: reboot, why: x}]"));
  EXPECT_FALSE(read_cost_rules("rules: [{needs: restart, why: x, releases: ..23.03}]"));
  EXPECT_FALSE(read_cost_rules("rules: [{needs: restart, why: x, when: moved}]"));
}

}  // namespace
}  // namespace confc::diff
