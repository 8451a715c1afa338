#include "compiler/accounting/tree.h"

#include <gmock/gmock.h>

#include "compiler/accounting/changes.h"
#include "samples.h"

namespace confc::accounting {
namespace {

TEST(AssociationTree, LimitsAreInheritedTresByTres) {
  const Accounting accounting = accounts_of(sample_accounts);
  const AssociationTree tree(accounting);
  std::vector<std::string> lines;
  for (const auto& [attribute, value, source] :
       tree.in_force(*accounting.find_association("physics", "bob", "gpu")))
    lines.push_back(std::string(facts_of(attribute).command) + " " + format_value(attribute, value) + " " +
                    to_string(source->key));
  EXPECT_THAT(lines, testing::ElementsAre("MaxTRESPerJob mem=1536M account physics",
                                          "MaxTRESPerJob node=8 the cluster",
                                          "MaxJobs 2 user bob in physics on partition gpu",
                                          "MaxWall 1-00:00:00 account physics",
                                          "QOS high user bob in physics on partition gpu",
                                          "GrpTRES cpu=64,gres/gpu:a100=3 account science"));
  const AttributeValues ann = tree.effective(*accounting.find_association("physics", "ann"));
  EXPECT_EQ(shown(ann, Attribute::max_jobs), "10");
  EXPECT_EQ(shown(ann, Attribute::qos), "high,normal");
  EXPECT_EQ(shown(ann, Attribute::grp_tres), "unset");
}

TEST(AssociationTree, LoopsAndOrphansHangBelowRoot) {
  const Accounting accounting = accounts_of(
      "Cluster - c:MaxJobs=7\nParent - a\nAccount - b\nParent - b\nAccount - a\nParent - s\nAccount - "
      "s\nParent - gone\nUser - u");
  const AssociationTree tree(accounting);
  ASSERT_EQ(tree.top_down().size(), 5);
  for (const Association* association : tree.top_down())
    EXPECT_EQ(tree.effective(*association).number(Attribute::max_jobs), 7);
}

TEST(AccountingChanges, EachHasItsBeforeAndAfter) {
  const auto changes = changes_between(
      accounts_of(
          "QOS - old\nCluster - c\nAccount - a:MaxJobs=10:GrpJobs=1\nAccount - b\nParent - a\nUser - u"),
      accounts_of("QOS - new\nCluster - c\nAccount - a:MaxJobs=4\nParent - a\nAccount - b\nUser - v"));
  ASSERT_EQ(changes.qos.size(), 2);
  EXPECT_FALSE(changes.qos[0].before || changes.qos[1].after);
  ASSERT_EQ(changes.associations.size(), 4);
  EXPECT_THAT(
      changes.associations[0].attributes,
      testing::ElementsAre(AttributeChange{Attribute::grp_jobs, std::uint64_t{1}, std::nullopt},
                           AttributeChange{Attribute::max_jobs, std::uint64_t{10}, std::uint64_t{4}}));
  EXPECT_EQ(changes.associations[3].after->parent, "a");
  EXPECT_EQ(changes.users.size(), 2);
  EXPECT_TRUE(changes.accounts.empty());
}

TEST(AccountingChanges, WhatADatabaseFillsInIsNoChange) {
  const Accounting typed = accounts_of(
      "QOS - q:Priority=0:UsageFactor=1:Description=Fast\nCluster - c\nAccount - a\nParent - a\nUser - u");
  const Accounting dumped = accounts_of(
      "QOS - normal\nQOS - q:Description='fast'\nCluster - c:Fairshare=1:QOS='normal'\n"
      "User - root:DefaultAccount=root:AdminLevel=Administrator:Fairshare=1\n"
      "Account - a:Description=a:Organization=a:Fairshare=1\nParent - a\nUser - "
      "u:DefaultAccount=a:Fairshare=1");
  EXPECT_TRUE(changes_between(dumped, typed).empty());
  EXPECT_FALSE(
      changes_between(accounts_of("Cluster - c\nUser - u"), accounts_of("Cluster - c\nUser - u:Priority=0"))
          .empty());
}

TEST(AccountingChanges, AFileWithoutQosLinesRemovesNone) {
  EXPECT_TRUE(changes_between(accounts_of("QOS - q\nCluster - c"), accounts_of("Cluster - c")).empty());
}

}  // namespace
}  // namespace confc::accounting
