#include <gmock/gmock.h>

#include "tests/scheduler/policy_desk.h"

// The reasons and messages here are those of real controllers.
namespace confc {
namespace {

using test::Campus;
using test::Desk;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string three_partitions =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=a[1-2],b[1-2],d1 CPUs=2\n"
    "PartitionName=a Nodes=a[1-2] Default=YES\nPartitionName=b Nodes=b[1-2]\nPartitionName=down Nodes=d1 "
    "State=DOWN\n";

TEST(SeveralPartitions, OneThatLacksANamedNodeKeepsItFromTheNext) {
  Desk desk(three_partitions);
  EXPECT_EQ(desk.submit("-p b,a -w b1"), "b1:0");
  EXPECT_THAT(desk.why("-p a,b -w b1"), Contains(HasSubstr("only backfill starts it")));
  EXPECT_EQ(desk.text(desk.placer.placements(1).back()), "ReqNodeNotAvail");
  EXPECT_EQ(desk.submit("-p b"), "b2:0");
  EXPECT_EQ(Desk("EnforcePartLimits=ALL\n" + three_partitions).submit("-p b,a -w b1"),
            "Requested nodes not in this partition");
}

TEST(SeveralPartitions, OneThatLacksANamedNodeClearsTheTimeLimitOfAnother) {
  Desk desk(three_partitions + "PartitionName=short Nodes=b[1-2] MaxTime=10\n");
  EXPECT_EQ(desk.submit("-p short,a -w b1 -t 20"), "None");
  EXPECT_EQ(desk.submit("-p a,short -w b1 -t 20"), "PartitionTimeLimit");
  EXPECT_EQ(Desk(three_partitions + "PartitionName=narrow Nodes=b[1-2] MaxNodes=1\n", Release::v24_11)
                .submit("-p narrow,a -N1-2 -w b1"),
            "None");
}

TEST(SeveralPartitions, OneThatIsDownAndLastGivesTheReasonOnceNoPassReachesTheJob) {
  Desk desk("PriorityType=priority/multifactor\n" + three_partitions);
  desk.submit("-N2 --exclusive");
  EXPECT_EQ(desk.submit("-N2 -p a,down --nice=1"), "Resources");
  EXPECT_EQ(desk.submit("-N2 -p a,down --nice=1"), "PartitionDown");
  EXPECT_EQ(desk.submit("-N2 -p down,a --nice=1"), "Priority");
}

TEST(SeveralPartitions, OneThatIsDownQueuesAJobThatNoNodesSuit) {
  const std::string refusal = "Requested node configuration is not available";
  Desk desk(three_partitions, Release::v24_11);
  EXPECT_EQ(desk.submit("-N9 -p down"), "PartitionDown");
  EXPECT_EQ(desk.submit("-N9 -p a,down"), "PartitionDown");
  EXPECT_EQ(desk.submit("-N9 -p down,a"), refusal);
  EXPECT_EQ(Desk(three_partitions, Release::v22_05).submit("-N9 -p down"), refusal);
}

TEST(SeveralPartitions, ThoseThatAreDownCountForNothingUnderAny) {
  Desk desk("EnforcePartLimits=ANY\n" + three_partitions +
                "PartitionName=narrow Nodes=b[1-2] MaxNodes=1\n"
                "PartitionName=off Nodes=a[1-2] State=DOWN\n",
            Release::v24_11);
  EXPECT_EQ(desk.submit("-N2 -p off,narrow"), "Requested partition configuration not available now");
  EXPECT_EQ(desk.submit("-N2 -p narrow,off"), "PartitionDown");
  EXPECT_EQ(desk.submit("-p off,b -w b1"), "b1:0");
  EXPECT_EQ(desk.submit("-p b,off -c3"), "BadConstraints");
}

TEST(SeveralPartitions, OneThatDeniesTheQosGivesTheReasonEvenIfItComesFirst) {
  const Campus campus{.settings = "EnforcePartLimits=ANY", .cpu = "DenyQos=normal"};
  const std::string whole = "--uid=ann --exclusive -p ";
  EXPECT_THAT(campus.place({whole + "gpu", whole + "gpu", whole + "cpu,gpu"}),
              ElementsAre("g1", "Resources", "PartitionConfig"));
}

TEST(SeveralPartitions, OneThatLacksANamedNodeAsksNoLimit) {
  const Campus campus{.science = "MaxTRESPerNode=cpu=2"};
  EXPECT_THAT(campus.place({"--uid=ann -p cpu,gpu -n4 -w n1"}), ElementsAre("None"));
}

TEST(Prefer, MakesAJobWaitForThoseNodesInOldReleases) {
  const auto fate_in = [](Release release) {
    Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n1 CPUs=4 Features=a\n"
        "NodeName=m1 CPUs=4\nPartitionName=p Nodes=ALL Default=YES\n",
        release);
    desk.submit("--exclusive -C a");
    return desk.submit("--prefer=a");
  };
  EXPECT_EQ(fate_in(Release::v24_11), "Priority");
  EXPECT_EQ(fate_in(Release::v26_05), "m1:0");
}

TEST(SeveralPartitions, ABrokenLimitInTheFirstWipesTheReasonOfEachPass) {
  Campus campus{.reservations = "ReservationName=r StartTime=now+1hours Duration=9 Users=root Nodes=g1"};
  const std::string brief = "--uid=ann -p gpu --exclusive -t 5";
  EXPECT_THAT(campus.place({brief, brief, "--uid=ann -p gpu -t 700", "--uid=ann -p cpu,gpu -t 700"}),
              ElementsAre("g1", "Resources", "ReqNodeNotAvail", "Priority"));
}

TEST(SeveralPartitions, OfThoseThatCannotRunAJobTheLastDecidesItsFate) {
  const std::string narrow = three_partitions + "PartitionName=narrow Nodes=b[1-2] MaxNodes=1\n";
  Desk desk(narrow, Release::v24_11);
  EXPECT_EQ(desk.submit("-N3 -p narrow,a"), "Requested node configuration is not available");
  EXPECT_EQ(desk.submit("-N3 -p a,narrow"), "PartitionNodeLimit");
}

TEST(SeveralPartitions, OneThatShutsOutTheAccountLeavesTheReasonToTheOther) {
  const std::string whole = "--uid=ann -p gpu --exclusive";
  EXPECT_THAT(Campus{.cpu = "AllowAccounts=arts"}.place({whole, whole, "--uid=ann -p gpu,cpu"}),
              ElementsAre("g1", "Resources", "Priority"));
}

TEST(NamedNodes, AreKeptForAJobThatALimitHoldsAfterSelection) {
  EXPECT_THAT(Campus{.high = "MaxTRESPerJob=cpu=2"}.place(
                  {"--uid=ann --qos=high -n4 -w n1", "--uid=ann -w n1", "--uid=ann"}),
              ElementsAre("QOSMaxCpuPerJobLimit", "ReqNodeNotAvail", "n2"));
}

TEST(WholeNodes, ALimitThatRefusedThemStillHoldsTheJobWhenNoneIsFree) {
  const Campus campus{.high = "MaxTRESPerJob=cpu=2"};
  const std::string small = "--uid=ann -p gpu";
  const std::string whole = "--uid=ann --qos=high --exclusive -p gpu";
  EXPECT_THAT(campus.place({whole, small, small}), ElementsAre("QOSMaxCpuPerJobLimit", "g1", "g1"));
  EXPECT_THAT(campus.place({small, whole + ",cpu", small}), ElementsAre("g1", "QOSMaxCpuPerJobLimit", "g1"));
  EXPECT_THAT(campus.place({small, whole, small}), ElementsAre("g1", "Resources", "Priority"));
}

TEST(SeveralLimits, WhyBeginsWithTheOneThatTheReasonNames) {
  Desk desk(Campus{.ann = "MaxJobs=1:MaxTRESPerJob=cpu=2"}.files());
  desk.submit("--uid=ann");
  EXPECT_THAT(desk.why("--uid=ann -n4"), ElementsAre(HasSubstr("MaxJobs=1"), HasSubstr("cpu=2")));
  EXPECT_EQ(desk.text(desk.placer.placements(1).back()), "AssocMaxJobsLimit");
}

std::string unequal_partitions(const std::string& of_large = "") {
  return "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=a[1-2] CPUs=8\nNodeName=b[1-2] "
         "CPUs=2\n"
         "PartitionName=a Nodes=a[1-2] Default=YES " +
         of_large + "\nPartitionName=b Nodes=b[1-2]\n";
}

TEST(SeveralPartitions, OneWhoseNodesCannotSuitTheJobGivesAReasonAndStaysOpen) {
  Desk desk(unequal_partitions());
  desk.submit("-N2 -n16");
  EXPECT_EQ(desk.submit("-p a,b -c4"), "BadConstraints");
  EXPECT_EQ(desk.submit("-p a,b -N1 -n4"), "Resources");
  EXPECT_EQ(desk.submit("-p b,a -N1 -n4"), "Priority");
  EXPECT_EQ(desk.submit("-p b"), "b1:0");
}

TEST(SeveralPartitions, AnyThatIsDownQueuesAJobUnderAll) {
  EXPECT_EQ(Desk("EnforcePartLimits=ALL\n" + unequal_partitions("State=DOWN")).submit("-p a,b -N1 -n4"),
            "Resources");
}

TEST(HoldingBack, TakesTheAgeOfBfMinAgeReserve) {
  Desk desk("SchedulerParameters=bf_min_age_reserve=600\n" + unequal_partitions());
  desk.submit("-n12");
  EXPECT_EQ(desk.submit("-n8"), "Resources");
  EXPECT_EQ(desk.submit("-n1"), "a2:4");
}

TEST(HoldingBack, ALicenseStopsEveryJobUnderBfLicenses) {
  Desk desk("SchedulerParameters=bf_licenses\nLicenses=x:1\n" + unequal_partitions());
  desk.submit("-L x");
  EXPECT_EQ(desk.submit("-L x"), "Licenses");
  EXPECT_EQ(desk.submit("-n1"), "Priority");
}

TEST(HoldingBack, BeginsWhenAJobClosesANodeThatIsLeftToOneWithTooFew) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu\nNodeName=g1 CPUs=2 "
      "Gres=gpu:1\nNodeName=n[1-2] CPUs=2\n"
      "PartitionName=all Nodes=ALL Default=YES\nPartitionName=g Nodes=g1\n--- gres.conf\nNodeName=g1 "
      "Name=gpu File=/dev/nvidia0\n");
  desk.submit("-p g");
  desk.submit("-p g --exclusive");
  EXPECT_EQ(desk.submit("--gres=gpu:1"), "ReqNodeNotAvail");
  EXPECT_EQ(desk.submit("--exclusive"), "n1:0-1");
  EXPECT_EQ(desk.submit("-n1"), "Priority");
}

TEST(SeveralPartitions, AClaimInOneLetsAJobBetweenCloseTheNext) {
  const Campus campus{.cpu = "\nPartitionName=two Nodes=n[1-2] PriorityTier=2",
                      .high = "MaxTRESPerJob=cpu=2"};
  EXPECT_THAT(campus.place({"--uid=ann -N2 -w n[1-2]", "--uid=ann --qos=high -N3",
                            "--uid=ann -p two,cpu --exclusive"}),
              ElementsAre("n[1-2]", testing::StartsWith("Nodes required for job"), "Priority"));
}

TEST(SeveralPartitions, AreAllTestedOnSubmissionUnderAll) {
  const auto last_job = [](const std::string& settings) {
    Desk desk(settings + unequal_partitions());
    for (const char* job : {"-N2 -n16", "-p b -N2 -n4", "-p a", "-p b"}) desk.submit(job);
    return desk.submit("-p a,b -c4");
  };
  EXPECT_EQ(last_job(""), "Priority");
  EXPECT_EQ(last_job("EnforcePartLimits=ALL\n"), "BadConstraints");
}

TEST(HoldingBack, AJobTooYoungForItCanLoseItsLicenses) {
  Desk desk("SchedulerParameters=bf_min_age_reserve=600\nLicenses=x:1\n" + unequal_partitions());
  for (const char* job : {"-n12", "-n8 -L x", "-L x"}) desk.submit(job);
  EXPECT_EQ(desk.text(desk.placer.placements(1).back()), "Licenses");
}

}  // namespace
}  // namespace confc
