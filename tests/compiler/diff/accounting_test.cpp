#include "compiler/diff/accounting.h"

#include <gmock/gmock.h>

#include "../accounting/samples.h"
#include "compiler/workspace/comparison.h"

namespace confc::diff {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> lines_of(const std::vector<Change>& changes) {
  std::vector<std::string> lines;
  for (const Change& change : changes) lines.push_back(describe(change) + (change.may_lose_jobs ? "!" : ""));
  return lines;
}

// Compares a tree with itself after one replacement.
std::vector<std::string> after_edit(const std::string& from, const std::string& to) {
  const std::string tree =
      "QOS - normal\nQOS - high:MaxTRESPU=cpu=9,gres/gpu=1\nCluster - c\nAccount - arts:MaxJobs=1\n"
      "Account - physics:MaxJobs=10:GrpTRES=cpu=64:MaxTRES=cpu=4,node=2:QOS=high,normal\nParent - physics\n"
      "User - ann\nUser - ann:Partition=gpu\nUser - bob:MaxJobs=20:MaxTRES=cpu=6\nAccount - "
      "theory:Fairshare=2\n"
      "Parent - theory\nUser - cy\nUser - dee:QOS=-high\n";
  std::string edited = tree;
  edited.replace(edited.find(from), from.size(), to);
  return lines_of(compare_accounting(accounting::accounts_of(tree), accounting::accounts_of(edited)));
}

std::vector<std::string> between_folders(const std::map<std::string, std::string>& tree,
                                         const std::string& before = "a", const std::string& after = "b") {
  const MemoryFileSystem files(tree);
  const auto comparison = workspace::compare_paths({files, before}, {files, after}, {});
  return comparison ? lines_of(comparison->changes) : std::vector{to_string(comparison.error())};
}

TEST(AccountsDiff, AnInheritedLimitCountsTheUsersWhomItReaches) {
  EXPECT_THAT(after_edit("MaxJobs=10", "MaxJobs=4"), ElementsAre("MaxJobs 10 → 4 for 3 users under physics"));
  EXPECT_THAT(after_edit("cpu=4,node=2", "cpu=8,node=2"),
              ElementsAre("MaxTRESPerJob cpu=4 → cpu=8 for 3 users under physics"));
  EXPECT_THAT(after_edit("Cluster - c", "Cluster - c:MaxWall=60"),
              ElementsAre("MaxWall unset → 1:00:00 for 4 users under root"));
  EXPECT_THAT(after_edit("arts:MaxJobs=1", "arts"),
              ElementsAre("MaxJobs 1 → unset of account arts, which reaches no user"));
}

TEST(AccountsDiff, ALimitThatIsTakenOutFallsBackOnTheInheritedOne) {
  EXPECT_THAT(after_edit("bob:MaxJobs=20", "bob"), ElementsAre("MaxJobs 20 → 10 for user bob in physics"));
  EXPECT_THAT(after_edit("Fairshare=2", "MaxJobs=10"),
              ElementsAre("Fairshare 2 → 1 (default) of account theory, shared by 2 users",
                          "MaxJobs unset → 10 of account theory"));
}

TEST(AccountsDiff, AMoveShowsWhatItsUsersInherit) {
  EXPECT_THAT(after_edit("Account - theory", "Parent - arts\nAccount - theory"),
              ElementsAre("Parent physics → arts of account theory",
                          "MaxTRESPerJob cpu=4,node=2 → unset for 2 users under theory",
                          "MaxJobs 10 → 1 for 2 users under theory",
                          "QOS high,normal → normal for 1 user under theory"));
}

TEST(AccountsDiff, QosAndGroupLimits) {
  EXPECT_THAT(after_edit("gres/gpu=1", "gres/gpu=8"),
              ElementsAre("MaxTRESPerUser gres/gpu=1 → gres/gpu=8 of QOS high, which 3 users may use"));
  EXPECT_THAT(after_edit("GrpTRES=cpu=64", "GrpTRES=cpu=64:GrpWall=5"),
              ElementsAre("GrpWall unset → 5:00 of account physics, shared by 4 users!"));
  EXPECT_THAT(after_edit("QOS - normal", "QOS - normal\nQOS - low:Priority=0:MaxJobs=2"),
              ElementsAre("QOS low added: MaxJobsPerUser=2"));
}

TEST(AccountsDiff, UsersWithTheSameChangeAreOneLine) {
  EXPECT_THAT(after_edit("User - cy\n", "User - x\nUser - y\nUser - z:AdminLevel=Operator\n"),
              ElementsAre("user cy in theory removed!", "2 users in theory (x, y) added",
                          "user z in theory added: AdminLevel=Operator"));
  EXPECT_THAT(after_edit("User - cy", "User - cy:Coordinator=theory"),
              ElementsAre("Coordinator unset → theory for user cy"));
}

TEST(AccountsDiff, SpellingIsNoChange) {
  EXPECT_THAT(after_edit("MaxTRES=cpu=4,node=2:QOS=high,normal",
                         "qos='Normal,high':MaxNodes=2:MaxCPUs=4:Fairshare=1"),
              IsEmpty());
}

TEST(ReservationsDiff, ComparesMeaning) {
  const auto edit = [](const std::string& fields) {
    return lines_of(compare_reservations(
        accounting::reservations_of("ReservationName=r Start=2027-03-01 Duration=120 Nodes=n[1-2]"),
        accounting::reservations_of("ReservationName=r " + fields)));
  };
  EXPECT_THAT(edit("Nodes=n2,n1 StartTime=2027-03-01T00:00 Duration=2:00:00"), IsEmpty());
  EXPECT_THAT(edit("Start=2027-03-01 Duration=60 Nodes=n[1-2] PartitionName=p"),
              ElementsAre("Duration 2:00:00 → 1:00:00 of reservation r!",
                          "PartitionName unset → p of reservation r"));
}

TEST(AccountsDiff, FilesThatComeAndGo) {
  const std::string conf = "ClusterName=c\n";
  const std::map<std::string, std::string> tree{
      {"a/slurm.conf", conf},
      {"b/slurm.conf", conf},
      {"b/accounts.cfg", "QOS - q\nCluster - c:MaxJobs=1\nAccount - x\n"},
      {"c/tux.cfg", "Cluster - c\n"},
      {"c/new.cfg", "Cluster - c\nUser - u:MaxJobs=x"}};
  EXPECT_THAT(between_folders(tree), ElementsAre("QOS q added", "account x added: Parent=root",
                                                 testing::StartsWith("MaxJobs unset → 1")));
  EXPECT_THAT(between_folders(tree, "b", "a"), ElementsAre("accounts.cfg removed"));
  EXPECT_THAT(between_folders(tree, "c/tux.cfg", "c/new.cfg"),
              ElementsAre(testing::StartsWith("c/new.cfg:2:18: MaxJobs")));
}

TEST(SlurmdbdDiff, ShowsSettingsAndHidesSecrets) {
  const auto edit = [](const std::string& text) {
    return between_folders({{"a/slurmdbd.conf", "StoragePass=hunter1\n"}, {"b/slurmdbd.conf", text}},
                           "a/slurmdbd.conf", "b/slurmdbd.conf");
  };
  EXPECT_THAT(edit("storagepass=hunter1 # same\nDbdPort=6819\n"), IsEmpty());
  EXPECT_THAT(edit("StoragePass=(on-host)\n"), IsEmpty());
  EXPECT_THAT(edit("StoragePass=Hunter1\nDbdPort=7000\n"),
              ElementsAre("DbdPort 6819 (default) → 7000 of slurmdbd.conf",
                          "StoragePass (hidden) → (hidden) of slurmdbd.conf"));
  for (const std::string text : {"StoragePass=x hunter=2\n", "StoragePas=hunter\n", "StoragePass hunter\n",
                                 "StorageUser= StoragePass=hunter\n"})
    EXPECT_THAT(edit(text), testing::AllOf(testing::Not(IsEmpty()),
                                           testing::Each(testing::Not(testing::HasSubstr("hunter")))))
        << text;
}

}  // namespace
}  // namespace confc::diff
