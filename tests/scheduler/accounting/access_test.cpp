#include <gmock/gmock.h>

#include "scheduler/accounting/unknown.h"
#include "tests/scheduler/policy_desk.h"

namespace confc::scheduling {
namespace {

using test::Campus;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string bad_account = "rejected: Invalid account or account/partition combination specified";
const std::string bad_qos = "rejected: Invalid qos specification";

TEST(Access, FollowsWhatIsEnforced) {
  const std::vector<std::string> jobs{"--uid=eve", "--uid=ann -A arts", "--uid=cy -q high",
                                      "--uid=cy -q ghost"};
  EXPECT_THAT(Campus{.enforce = ""}.place(jobs), testing::Each("n1"));
  EXPECT_THAT(Campus{.enforce = "associations"}.place(jobs),
              ElementsAre(bad_account, bad_account, "n1", "n1"));
  EXPECT_THAT(Campus{.enforce = "qos"}.place(jobs), ElementsAre(bad_account, bad_account, bad_qos, bad_qos));
  EXPECT_THAT((Campus{.enforce = "wckeys", .ann = "DefaultWCKey=x:WCKeys=x,y"}.place(
                  {"--uid=ann", "--uid=ann --wckey=y", "--uid=ann --wckey=z", "--uid=bob"})),
              ElementsAre("n1", "n1", "rejected: Invalid wckey specification",
                          "rejected: Invalid wckey specification"));
}

TEST(Access, AJobGetsItsUsersDefaults) {
  test::Desk desk(Campus{.enforce = "", .science = "DefaultQOS=high"}.files());
  const auto terms = [&](std::string_view job) {
    const Placement placement = desk.placement(job);
    return std::string(placement.account) + " " + std::string(placement.qos);
  };
  EXPECT_EQ(terms("--uid=ann"), "physics high");
  EXPECT_EQ(terms("--uid=ann -A PHYSICS -q Normal"), "physics normal");
  EXPECT_EQ(terms("--uid=cy -A physics"), "arts normal");
}

TEST(Access, AnAssociationMayBeForOnePartition) {
  EXPECT_THAT(
      Campus{.ann = "Partition=gpu"}.place({"--uid=ann -p gpu", "--uid=ann", "--uid=ann -p gpu,cpu"}),
      ElementsAre("g1", bad_account, StartsWith("rejected: Multiple partition job request not supported")));
}

TEST(Access, AFaultyListLeavesAJobWithoutQosUnlessThoseAreEnforced) {
  Campus campus{.enforce = "limits", .normal = "MaxWall=10", .high = "Flags=RequiresReservation"};
  for (const std::string list : {"normal,high", "normal,ghost", "normal,normal"}) {
    campus.enforce = "limits";
    EXPECT_THAT(campus.place({"--uid=ann -t 30 -q " + list}), ElementsAre("n1")) << list;
    campus.enforce = "limits,qos";
    EXPECT_THAT(campus.place({"--uid=ann -t 30 -q " + list}), ElementsAre(bad_qos)) << list;
  }
}

TEST(Access, AJobOverALimitInOnePartitionAndShutOutOfTheLastShowsNoReason) {
  const Campus campus{.settings = "PartitionName=short Nodes=n1 MaxTime=10", .cpu = "AllowAccounts=arts"};
  EXPECT_THAT(campus.place({"--uid=ann -t 30 -p short,cpu"}, Release::v24_11), ElementsAre("None"));
}

TEST(Access, LimitsAreAskedIfOnePartitionFailsOnlyForADerivedSize) {
  const Campus campus{.settings = "EnforcePartLimits=ANY\nPartitionName=short Nodes=n1 MaxTime=10",
                      .cpu = "MaxNodes=1",
                      .normal = "MaxSubmitJobsPU=1"};
  EXPECT_THAT(campus.place({"--uid=ann", "--uid=ann -p short,cpu -n 4 -t 30"}, Release::v26_05),
              ElementsAre("n1", "rejected: QOSMaxSubmitJobPerUserLimit"));
}

TEST(Access, AllowAccountsCoversTheAccountsBelowFrom2302) {
  const Campus campus{.cpu = "AllowAccounts=science"};
  EXPECT_THAT(campus.place({"--uid=ann", "--uid=cy"}), ElementsAre("n1", "PartitionConfig"));
  EXPECT_THAT(
      campus.place({"--uid=ann"}, Release::v22_05),
      ElementsAre("Job's account not permitted to use this partition (cpu allows science not physics)"));
  EXPECT_THAT((Campus{.settings = "EnforcePartLimits=ANY", .cpu = "DenyAccounts=arts"}.place(
                  {"--uid=cy", "--uid=cy -p cpu,gpu"})),
              ElementsAre(bad_account, "g1"));
}

TEST(Access, AnAllowListSetsAsideTheDenyList) {
  EXPECT_THAT(
      Campus{.cpu = "AllowQos=high DenyQos=high"}.place({"--uid=ann -q high", "--uid=ann"}),
      ElementsAre("n1", "Job's QOS not permitted to use this partition (cpu allows high not normal)"));
}

TEST(Access, GroupsCountWhereTheyAreKnown) {
  const Campus campus{.cpu = "AllowGroups=staff"};
  const std::vector<std::string> jobs{"--uid=ann --gid=staff", "--uid=bob --gid=guests", "--uid=cy"};
  EXPECT_THAT(campus.place(jobs), ElementsAre("n1", HasSubstr("not in group permitted"), "n1"));
  EXPECT_THAT(campus.place(jobs, Release::v22_05),
              ElementsAre("n1", "rejected: User's group not permitted to use this partition", "n1"));
  EXPECT_THAT(test::Desk(campus.files()).placement("--uid=cy").assumptions,
              ElementsAre(HasSubstr("groups are not known")));
}

TEST(Access, AListOfQosRunsUnderTheFirstThatLetsIt) {
  const Campus campus{.high = "Priority=9:GrpJobs=1"};
  test::Desk desk(campus.files());
  EXPECT_EQ(desk.placement("--uid=ann -q high,normal").qos, "high");
  EXPECT_EQ(desk.placement("--uid=ann -q high,normal").qos, "normal");
  EXPECT_THAT(campus.place({"--uid=ann -q high,normal"}, Release::v24_05), ElementsAre(bad_qos));
}

TEST(Access, AQosMayWaiveThePartitionsSize) {
  EXPECT_THAT((Campus{.cpu = "MaxNodes=1", .high = "Flags=PartitionMaxNodes"}.place(
                  {"--uid=ann -N2", "--uid=ann -N2 -q high"})),
              ElementsAre("PartitionNodeLimit", "n[1-2]"));
  EXPECT_THAT(Campus{.cpu = "RootOnly=YES"}.place({"--uid=ann", "--uid=root"}),
              ElementsAre("rejected: Access/permission denied", "n1"));
}

TEST(Access, RootIsKeptOutUnlessThePartitionSaysOtherwise) {
  test::Desk desk(
      "SelectType=select/cons_tres\nDisableRootJobs=YES\nNodeName=n[1-2]\n"
      "PartitionName=a Nodes=ALL Default=YES\nPartitionName=b Nodes=ALL DisableRootJobs=NO\n");
  EXPECT_EQ(desk.submit("--uid=root"), "Invalid user id");
  EXPECT_EQ(desk.submit("--uid=root -p b"), "n1:0:1");
  EXPECT_EQ(desk.submit("-n1"), "n2:0:1");
}

TEST(Access, NoPersonalLimitBindsAJobWithoutAUser) {
  const Campus campus{.cpu = "AllowAccounts=science",
                      .normal = "MaxJobsPU=0:MaxTRESPerJob=cpu=4",
                      .science = "MaxJobs=0:GrpJobs=1"};
  EXPECT_THAT(
      campus.place({"-n1", "-q high", "-n5", "-A physics", "-A physics", "-A ghost", "-A arts -q high"}),
      ElementsAre("n1", "n1", "QOSMaxCpuPerJobLimit", "n1", "AssocGrpJobsLimit", bad_account, bad_qos));
  test::Desk desk(campus.files());
  EXPECT_THAT(desk.placement("-n1").assumptions, ElementsAre(HasSubstr("no personal limit binds")));
  EXPECT_THAT(desk.placement("--uid=1234").assumptions, ElementsAre(HasSubstr("no personal limit binds")));
  EXPECT_THAT(desk.placement("--uid=ann").assumptions, testing::IsEmpty());
}

TEST(Access, WithoutAccountsNothingIsEnforcedAndThatIsSaid) {
  test::Desk desk(
      "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageEnforce=qos\nNodeName=n1\n"
      "PartitionName=p Nodes=n1 Default=YES AllowQos=high\n");
  EXPECT_EQ(desk.submit("--uid=eve -q low"), "n1:0:1");
  EXPECT_THAT(unknown_policy(desk.cluster), ElementsAre("AccountingStorageEnforce=qos", "AllowQos on p"));
  EXPECT_THAT(unknown_policy(test::cluster_of(Campus{.cpu = "AllowQos=high"}.files())), testing::IsEmpty());
}

}  // namespace
}  // namespace confc::scheduling
