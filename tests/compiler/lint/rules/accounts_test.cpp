#include <gmock/gmock.h>

#include "../setting_cases.h"
#include "compiler/lint/lint.h"

namespace confc::lint {
namespace {

struct AccountsCase {
  std::string accounts;  // what follows the QOS lines and the Cluster line
  std::string wanted;    // "SEVERITY RULE: MESSAGE", or a part of it; empty for no finding
  std::string settings;
  Release release = newest_release;
};

std::string accounts_findings(const std::string& settings, const std::string& files, Release release) {
  std::string found;
  for (const Diagnostic& d : test::lint_of(test::with_cluster(settings) + files, release)) {
    if (d.severity == Severity::note && !d.location.file.ends_with(".cfg")) continue;
    found += std::string(to_string(d.severity)) + " " + d.rule + ": " + d.message + " " + d.remedy + "\n";
  }
  return found;
}

void expect_one(const std::string& found, const std::string& wanted, const std::string& input) {
  EXPECT_THAT(found, testing::HasSubstr(wanted)) << input;
  EXPECT_EQ(std::ranges::count(found, '\n'), wanted.empty() ? 0 : 1) << input << "\n" << found;
}

const std::string enforced =
    "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageEnforce=limits,qos\n";

void expect_of_accounts(std::initializer_list<AccountsCase> cases) {
  for (const auto& [accounts, wanted, settings, release] : cases) {
    const std::string head = settings.find("AccountingStorageType") == std::string::npos ? enforced : "";
    expect_one(accounts_findings(head + settings, "--- accounts.cfg\nQOS - high\nCluster - demo\n" + accounts,
                                 release),
               wanted, accounts + settings);
  }
}

TEST(AccountsLint, NamesThatAreNotDefined) {
  expect_of_accounts(
      {{"Account - physics",
        "warning undefined-account: there is no account `phisics`, so it admits nobody Did you mean "
        "`physics`?",
        "PartitionName=p Nodes=ALL AllowAccounts=root,phisics"},
       {"Account - physics", "",
        "PartitionName=p Nodes=ALL AllowAccounts=Physics AllowQos=ALL DenyQos=normal QOS=HIGH"},
       {"", "error undefined-qos: there is no QOS `x`", "PartitionName=p Nodes=ALL QOS=x", Release::v22_05},
       {"", "warning undefined-qos", "PartitionName=p Nodes=ALL AllowQos=x", Release::v24_11},
       {"", "error undefined-qos", "PartitionName=p Nodes=ALL DenyQos=x"},
       {"Account - a:QOS=+hihg", "Did you mean `high`?"},
       {"Account - a:DefaultQOS=x", "error undefined-qos"},
       {"User - u:Coordinator=x", "warning undefined-account"},
       {"User - u:Partition=bacth", "Did you mean `batch`?"},
       {"Parent - x\nUser - u\nUser - v", "error account-tree: user u in x stands below `x`"},
       {"Parent - a\nAccount - b\nParent - b\nAccount - a", "stands below itself"},
       {"", "accounts of cluster `demo`", "ClusterName=demo2 # confc: ignore repeated-key"},
       {"Acount - physics", "error accounts-syntax", "PartitionName=p Nodes=ALL AllowAccounts=physics"}});
  EXPECT_EQ(accounts_findings(enforced + "PartitionName=p Nodes=ALL QOS=x",
                              "--- accounts.cfg\nCluster - demo:QOS=y", newest_release),
            "");
  EXPECT_EQ(accounts_findings(enforced + "PartitionName=p Nodes=ALL AllowAccounts=x",
                              "--- accounts.cfg\nQOS - y", newest_release),
            "");
}

TEST(AccountsLint, DefaultsThatCannotBeUsed) {
  expect_of_accounts(
      {{"Account - a:DefaultQOS=high\nParent - a\nUser - u\nUser - v",
        "account a may not use its default QOS `high`"},
       {"Account - a:DefaultQOS=high:QOS=+high\nParent - a\nUser - u:QOS=-high", "user u in a may not use"},
       {"QOS - low\nAccount - a:QOS=high,low\nParent - a\nUser - u", "a job without --qos is rejected"},
       {"QOS - low\nAccount - a:QOS=high,low\nParent - a\nUser - u:DefaultQOS=low", ""},
       {"User - u:QOS=high", ""},
       {"User - u:QOS=-normal", "may use no QOS"},
       {"Account - a\nUser - u:DefaultAccount=a", "user u is not in their default account `a`"},
       {"Account - a\nUser - u:DefaultAccount=a\nParent - a\nUser - u:Partition=batch", ""}});
}

TEST(AccountsLint, WhatHasNoEffect) {
  const std::string database = "AccountingStorageType=accounting_storage/slurmdbd\n";
  expect_of_accounts(
      {{"User - u:MaxJobs=1\nUser - v:MaxJobs=2", "`MaxJobs=1` and 1 more like it have no effect",
        database + "AccountingStorageEnforce=qos"},
       {"User - u:MaxJobs=1", "", database + "AccountingStorageEnforce=safe"},
       {"User - u:QOS=+high", "lacks `qos`", database + "AccountingStorageEnforce=limits"},
       {"", "", database + "PartitionName=p Nodes=ALL QOS=high"},
       {"", "no slurmdbd", "AccountingStorageType=accounting_storage/none"},
       {"User - u:GrpTRESMins=cpu=5", "only priority/multifactor", "PriorityType=priority/basic"},
       {"QOS - q:UsageThreshold=0.5", "EnforceUsageThreshold"},
       {"QOS - q:GrpTRES=gres/gpu=1", "warning untracked-tres"},
       {"QOS - q:GrpTRES=gres/gpu:a100=1", "warning untracked-tres", "AccountingStorageTRES=gres/gpu"},
       {"QOS - q:GrpTRES=gpu=1", "error untracked-tres: `gpu` is not a TRES Write `gres/gpu`."},
       {"QOS - q:GrpTRES=GRES/gpu=0,billing=4", "", "AccountingStorageTRES=gres/GPU"},
       {"", "`PriorityWeightQOS` has nothing to weigh", "PriorityWeightQOS=5"},
       {"", "`PriorityWeightAssoc` has nothing to weigh", "PriorityWeightAssoc=5"},
       {"QOS - q:Priority=1", "`PriorityWeightQOS` is 0"},
       {"Account - a:Fairshare=5", "`PriorityWeightFairshare` is 0"},
       {"QOS - q:Priority=1\nAccount - a:Fairshare=5", "",
        "PriorityWeightQOS=5\nPriorityWeightFairshare=1"}});
}

TEST(AccountsLint, LimitsThatNoJobMeets) {
  expect_of_accounts(
      {{"QOS - q:MinTRES=cpu=33", "no partition in which it is used has that much"},
       {"QOS - q:MinTRES=cpu=32,mem=60G,node=4", ""},
       {"QOS - q:MinTRES=cpu=9:MaxTRES=cpu=8", "it also has `MaxTRESPerJob=cpu=8`"},
       {"QOS - q:MaxNodes=1", "larger `MinNodes`", "PartitionName=p Nodes=ALL MinNodes=2 QOS=q"},
       {"User - u:GrpTRES=mem=64", "mem=64G"},
       {"User - u:GrpTRES=cpu=0", "warning impossible-limit"},
       {"User - u:MaxJobs=5:MaxSubmit=0", "note impossible-limit"}});
}

TEST(AccountsLint, LimitsThatAnotherOverrides) {
  const std::string day = "PartitionName=p Nodes=ALL MaxTime=1-0 QOS=q";
  expect_of_accounts(
      {{"Account - a:GrpTRES=cpu=8\nParent - a\nUser - u:GrpTRES=cpu=9", "account a has `GrpTRES=cpu=8`"},
       {"Account - a:GrpJobs=2\nParent - a\nUser - u:MaxJobs=3", "account a has `GrpJobs=2`"},
       {"Account - a:MaxJobs=2:MaxSubmit=2\nParent - a\nUser - u:MaxJobs=3:MaxSubmit=4", ""},
       {"QOS - q:MaxJobsPU=5:MaxSubmitJobsPU=4", "it has `MaxSubmitJobsPerUser=4`"},
       {"QOS - normal:MaxJobsPU=50\nUser - u:MaxJobs=4",
        "QOS normal has `MaxJobsPerUser=50`, which counts instead"},
       {"QOS - normal:MaxJobsPU=50\nAccount - a:MaxJobs=4\nParent - a\nUser - u:QOS=+high", ""},
       {"QOS - q:MaxWall=2-0", "a shorter `MaxTime`", day},
       {"QOS - q:MaxWall=2-0:Flags=PartitionTimeLimit", "", day},
       {"QOS - q:GrpJobs=9\nQOS - r:GrpJobs=2", "", day}});
  const std::string text = "NodeName=n CPUs=1 RealMemory=1000\nPartitionName=p Nodes=n Default=YES QOS=q\n" +
                           enforced + "--- accounts.cfg\nQOS - q:GrpJobs=9\nQOS - r:GrpJobs=2";
  EXPECT_THAT(test::findings_of(text), testing::Contains("warning overridden-limit"));
  EXPECT_THAT(test::findings_of(text + ":Flags=OverPartQOS"),
              testing::Not(testing::Contains("warning overridden-limit")));
}

TEST(AccountsLint, Preemption) {
  const std::string by_qos = "PreemptType=preempt/qos\nPreemptMode=REQUEUE";
  expect_of_accounts({{"QOS - a:Preempt=b\nQOS - b:Preempt=c,high\nQOS - c:Preempt=a",
                       "error qos-preemption: preemption goes in a loop: a → b → c → a", by_qos},
                      {"QOS - a:Preempt=a", "a → a", by_qos},
                      {"QOS - a:Preempt=b,high\nQOS - b:Preempt=high", "", by_qos},
                      {"QOS - a:Preempt=high", "without `PreemptType=preempt/qos`"},
                      {"", "nothing is preempted", by_qos},
                      {"QOS - a:Preempt=b\nQOS - b:PreemptMode=suspend", "without `GANG`", by_qos}});
}

TEST(AccountsLint, WhatSacctmgrCannotTake) {
  expect_of_accounts(
      {{"Account - a:Description=\"it's\"", "error sacctmgr-text: `Description` holds a quote"},
       {"Account - 'a,b'", "holds a comma"},
       {"Account - 'a\tb'", "control character"},
       {"Account - " + std::string(256, 'a'), "255 bytes"},
       {"Account - 'a:b=c d':Description='x=1: `y` #2 é'", ""},
       {"Account - a:QOS='normal,+high'", "both plain names"},
       {"User - Ann", "lower case"},
       {"User - Ann # confc: ignore sacctmgr-text", ""},
       {"# confc: ignore sacctmgr-text\nUser - Ann", ""},
       {"User - u:Comment=x", "`Comment` was added in 23.02", "", Release::v22_05}});
}

// Each verdict is that of scontrol on 26.05.
TEST(AccountsLint, Reservations) {
  const std::pair<std::string, std::string> cases[]{
      {"Duration=5 Users=root Nodes=n[1-9]", "error reservation-resources: reservation r names `n[5-9]`"},
      {"Duration=5 Users=root Nodes=n[1-", "bad host list"},
      {"Duration=5 Users=root Nodes=all", ""},
      {"Duration=5 Users=root PartitionName=batch", ""},
      {"Duration=5 Users=root PartitionName=bacth", "Did you mean `batch`?"},
      {"Duration=5 Users=root NodeCnt=5", "partition batch has 4"},
      {"Duration=5 Users=root Licenses=lic:5 Flags=LICENSE_ONLY", "slurm.conf has 4"},
      {"Duration=5 Users=root Licenses=lic:4", "has no nodes"},
      {"Duration=5 Users=root", "reserves nothing"},
      {"Duration=5 Nodes=n1", "is for nobody"},
      {"Duration=5 Users=a,-b Nodes=n1", "both allows and denies"},
      {"Duration=5 Users=a Groups=b Nodes=n1", "both users and groups"},
      {"Users=root Nodes=n1", "has no end"},
      {"EndTime=2029-01-01 Users=root Nodes=n1", "ends before it starts"},
      {"EndTime=2030-02-30 Users=root Nodes=n1", "for a time"},
      {"EndTime=2031-01-01 Duration=5 Users=root Nodes=n1", "does not lead to its end"},
      {"Duration=5 Users=root Nodes=n1 Flags=DAILY,WEEKLY", "more than one way"},
      {"Duration=5 Users=root Nodes=n1 Flags=REPLACE", "replaces nodes"},
      {"Duration=5 Users=root Nodes=ALL Flags=PART_NODES", "PART_NODES"},
      {"Durration=5 Users=root Nodes=n1", "error accounts-syntax"},
      {"Duration=5 Users=a Nodes=n[1-2]\nRes=s Start=2030-01-01T00:04 Duration=5 Users=b Nodes=n2",
       "holds n2 while reservation r does"},
      {"Duration=5 Users=a Nodes=n[1-2]\nRes=s Start=2030-01-01T00:05 Duration=5 Users=b Nodes=n2", ""}};
  for (const auto& [fields, wanted] : cases)
    expect_one(accounts_findings("Licenses=lic:4",
                                 "--- reservations.cfg\nReservationName=r StartTime=2030-01-01 " + fields,
                                 newest_release),
               wanted, fields);
}

TEST(AccountsLint, AFindingPointsAtItsField) {
  const auto found = check(
      test::cluster_of_files({{"accounts.cfg", "Cluster - c\nAccount - a:Fairshare=1 \\\n  :GrpCPUs=0\n"}}));
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(std::tuple(found[0].location.line, found[0].location.column, found[0].location.width),
            std::tuple(3, 4, 9));
}

TEST(AccountsLint, MistakesInSlurmConfAlone) {
  const std::string database =
      "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageHost=ctl1.example.org\n";
  const std::pair<std::string, std::string> cases[]{
      {"PartitionName=p Nodes=ALL QOS=small AllowQos=small",
       "warning unenforced-limits: the limits of QOS `small` are not applied"},
      {"PartitionName=p Nodes=ALL AllowAccounts=a", "keeps nobody out"},
      {"AccountingStoragePass=madeup", "warning database-in-slurm-conf"},
      {"AccountingStoragePass=/run/munge/other", ""},
      {"SlurmctldPort=6817-6820\nSlurmdPort=6830", "`SlurmctldPort` takes port 6819"},
      {"SlurmctldPort=6817-6820\nSlurmdPort=6830\nAccountingStoragePort=7000", ""},
      {"SlurmctldPort=6820-6830", ""}};
  for (const auto& [lines, wanted] : cases)
    expect_one(accounts_findings(database + lines, "", newest_release), wanted, lines);
  for (const Diagnostic& d : test::lint_of(database + "AccountingStoragePass=madeup\n"))
    EXPECT_THAT(d.message + d.location.text, testing::Not(testing::HasSubstr("madeup")));
}

}  // namespace
}  // namespace confc::lint
