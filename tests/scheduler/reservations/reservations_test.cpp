#include <gmock/gmock.h>

#include "scheduler/explain/policy_obstacle.h"
#include "tests/scheduler/policy_desk.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using test::Campus;
using testing::ElementsAre;

const std::string denied = "rejected: Access denied to requested reservation";

Campus with(const std::string& fields, const std::string& when = "StartTime=now Duration=100") {
  return {.settings = "Licenses=solver:4", .reservations = "ReservationName=r " + when + " " + fields};
}

TEST(Reservations, KeepTheirNodesForTheirOwnJobs) {
  EXPECT_THAT(with("Users=ann Nodes=n[1-2]")
                  .place({"--uid=ann", "--uid=ann --reservation=r", "--uid=bob --reservation=r",
                          "--uid=ann -N3", "--uid=ann -N3 --reservation=r", "--uid=ann --reservation=x"}),
              ElementsAre("n3", "n1", denied, "ReqNodeNotAvail",
                          "rejected: Requested node configuration is not available",
                          "rejected: Requested reservation is invalid"));
}

const std::string one_gpu = "--uid=ann -p gpu --gres=gpu:1";

// On a node with one socket, because with one core in each, Slurm reserves more cores than it was asked for.
Campus with_gpus(const std::string& tres) {
  Campus campus = with("Users=ann Nodes=g1 TRES=" + tres);
  campus.settings = "NodeName=DEFAULT Sockets=1 CoresPerSocket=8";
  return campus;
}

TEST(Reservations, OfGpusAndCoresLeaveTheRestOfTheNode) {
  test::Desk desk(with_gpus("gres/gpu=2,cpu=2").files());
  EXPECT_EQ(desk.submit(one_gpu + " --reservation=r"), "g1:0:1000:gpu:a100:1(IDX:0)");
  EXPECT_THAT(desk.submit(one_gpu), testing::StartsWith("g1:2:1000:gpu:a100:1"));
  EXPECT_THAT(desk.submit(one_gpu), testing::StartsWith("g1:3:1000:gpu:a100:1"));
  EXPECT_THAT(desk.why(one_gpu), testing::Contains("reservation `r` has cores and GRES of g1"));
}

TEST(Reservations, OfGpusAloneTakeEveryCoreBesideThem) {
  EXPECT_THAT(with_gpus("gres/gpu=1").place({"--uid=ann -p gpu"}), ElementsAre("Resources"));
}

TEST(Reservations, OfGpusBindOnlyJobsThatSpellThemAlike) {
  const std::string typed = "--uid=ann -p gpu --gres=gpu:a100:";
  const Campus campus = with_gpus("gres/gpu=2,cpu=2");
  EXPECT_THAT(campus.place({typed + "1 --reservation=r"}), ElementsAre("Resources"));
  EXPECT_THAT(campus.place({typed + "4"}), ElementsAre("g1"));
}

TEST(Reservations, OfGpusMindOnlyOthersThatSpellThemAlike) {
  Campus campus = with_gpus("gres/gpu:a100=2,cpu=6");
  campus.reservations += "\nReservationName=s StartTime=now Duration=100 Users=ann Nodes=g1 TRES=gres/gpu=2";
  EXPECT_THAT(campus.place({"--uid=bob -p gpu"}, Release::v24_11), ElementsAre("Resources"));
}

TEST(Reservations, OfOneGpuCloseItsWholeLineOfGresConfInOlderReleases) {
  const Campus campus = with_gpus("gres/gpu=1,cpu=2");
  EXPECT_THAT(campus.place({one_gpu}, Release::v24_11), ElementsAre("Resources"));
  EXPECT_THAT(campus.place({one_gpu}, Release::v26_05), ElementsAre("g1"));
}

TEST(Reservations, CountCpusAsCoresAndMultiplyThosePerNode) {
  test::Desk desk(with("Users=ann NodeCnt=2 TRESPerNode=cpu=3").files());
  EXPECT_EQ(desk.submit("--uid=bob -N2 -w n[1-2]"), "n1:3:1000 n2:3:1000");
}

TEST(Reservations, AdmitByUserAndAccount) {
  const std::vector<std::string> jobs{"--uid=ann --reservation=r", "--uid=cy --reservation=r"};
  EXPECT_THAT(with("Accounts=science NodeCnt=1").place(jobs), ElementsAre("n1", denied));
  EXPECT_THAT(with("Accounts=-science NodeCnt=1").place(jobs), ElementsAre(denied, "n1"));
  EXPECT_THAT(with("Users=-cy NodeCnt=1").place(jobs), ElementsAre("n1", denied));
  EXPECT_THAT(with("Users=ann,cy Accounts=arts NodeCnt=1").place(jobs), ElementsAre(denied, "n1"));
}

TEST(Reservations, HaveAQueueOfTheirOwn) {
  const std::string inside = "--uid=ann --exclusive --reservation=r";
  EXPECT_THAT(with("Users=ann Nodes=n1").place({inside, inside, inside, "--uid=bob"}),
              ElementsAre("n1", "Resources", "Priority", "n2"));
}

TEST(Reservations, ThatLieAheadKeepOutOnlyJobsThatWouldReachThem) {
  const Campus campus = with("Users=root Nodes=ALL Flags=MAINT", "StartTime=now+1hours Duration=30");
  EXPECT_THAT(campus.place({"--uid=ann -t 61", "--uid=ann -t 59", "--uid=root --reservation=r"}),
              ElementsAre("ReqNodeNotAvail", "n1", "Reservation"));
  test::Desk desk(campus.files());
  EXPECT_THAT(reservations_in_the_way(desk.scheduler, desk.admit("--uid=ann -t 61")),
              ElementsAre("reservation `r` takes n[1-4] in 1:00:00, before its time limit would be up"));
  EXPECT_THAT(Simulated(campus.files(), "--uid=ann -t 61\n--uid=ann -t 59\n--uid=root -t 5 --reservation=r\n")
                  .starts(),
              ElementsAre(5400, 0, 3600));
}

TEST(Reservations, FollowTheirFlags) {
  EXPECT_THAT(with("Users=ann Nodes=n3 Flags=FLEX")
                  .place({"--uid=ann --reservation=r", "--uid=ann -N2 --reservation=r"}),
              ElementsAre("n3", "n[3-4]"));
  EXPECT_THAT(with("Users=ann Nodes=n3 Flags=MAGNETIC")
                  .place({"--uid=ann -t 5 -c8", "--uid=ann -t 5", "--uid=bob -t 5"}),
              ElementsAre("n3", "n4", "n4"));
  EXPECT_THAT(with("Users=ann Nodes=n1 Flags=TIME_FLOAT", "StartTime=now+1hours Duration=30")
                  .place({"--uid=bob -t 90", "--uid=bob -t 5 -c8", "--uid=ann --reservation=r"}),
              ElementsAre("n2", "n1", denied));
  EXPECT_THAT(with("Users=ann Licenses=solver:3 Flags=ANY_NODES")
                  .place({"--uid=bob -L solver:2", "--uid=ann -L solver:2 --reservation=r"}),
              ElementsAre("Licenses", "n1"));
}

TEST(Reservations, MayHoldSomeCoresOfANode) {
  test::Desk desk(with("Users=ann Nodes=n1 CoreCnt=2").files());
  EXPECT_EQ(desk.submit("--uid=bob -w n1 -n2"), "n1:2-3:2000");
  EXPECT_EQ(desk.submit("--uid=ann --reservation=r -n2"), "n1:0-1:2000");
  EXPECT_EQ(desk.submit("--uid=ann --reservation=r"), "Resources");
}

TEST(Reservations, MayBeRequired) {
  Campus campus = with("Users=ann Nodes=n1,g1");
  campus.cpu = "ReqResv=YES";
  campus.high = "Flags=RequiresReservation";
  EXPECT_THAT(campus.place({"--uid=ann", "--uid=ann -p gpu -q high", "--uid=ann -q high --reservation=r"}),
              ElementsAre("rejected: Access/permission denied", "rejected: Invalid qos specification", "n1"));
}

TEST(Reservations, AreNotRequiredOfAJobThatHasAnotherPartition) {
  EXPECT_THAT(Campus{.cpu = "ReqResv=YES"}.place({"--uid=ann -p gpu,cpu", "--uid=ann -p cpu,gpu -N1"}),
              ElementsAre("g1", "g1"));
}

TEST(Reservations, RequiredByTheFirstPartitionLeaveAJobWithoutASize) {
  const Campus campus{.cpu = "ReqResv=YES"};
  const std::vector<std::string> jobs{"--uid=ann -p cpu,gpu", "--uid=ann -p cpu,gpu -n1"};
  EXPECT_THAT(campus.place(jobs, Release::v24_11), ElementsAre("PartitionNodeLimit", "PartitionNodeLimit"));
  EXPECT_THAT(campus.place(jobs, Release::v26_05),
              ElementsAre("PartitionNodeLimit", "rejected: Task count specification invalid"));
  EXPECT_THAT(test::Desk(campus.files()).why(jobs[0]),
              testing::Contains(testing::HasSubstr("unless it has -N")));
}

Campus before_maintenance(const std::string& fields, const std::string& maintained = "ALL") {
  Campus campus = with("Users=ann " + fields, "StartTime=now Duration=600");
  campus.reservations +=
      "\nReservationName=m StartTime=now+80minutes Duration=60 Users=root Flags=MAINT Nodes=" + maintained;
  return campus;
}

TEST(Reservations, ThatOthersCoverAreKeptByAJobThatWouldReachThose) {
  EXPECT_THAT(
      before_maintenance("Nodes=n[3-4]")
          .place({"--uid=ann --reservation=r -t 90", "--uid=ann --reservation=r -t 30", "--uid=bob -t 30"}),
      ElementsAre("ReqNodeNotAvail", "ReqNodeNotAvail", "n1"));
}

TEST(Reservations, ThatOthersCoverQueueAJobThatIsTooLargeForThem) {
  EXPECT_THAT(before_maintenance("Nodes=n4").place({"--uid=ann --reservation=r -N2 -t 90"}),
              ElementsAre("ReqNodeNotAvail"));
}

TEST(Reservations, ThatOthersLeaveTooFewNodesRejectAJob) {
  EXPECT_THAT(before_maintenance("Nodes=n[3-4]", "n4")
                  .place({"--uid=ann --reservation=r -N2 -t 90", "--uid=ann --reservation=r -N2 -t 30"}),
              ElementsAre("rejected: Requested node configuration is not available", "n[3-4]"));
}

TEST(Reservations, ThatOthersLeaveTooFewNodesKeepAJobThatIsQueuedAlready) {
  test::Desk desk(before_maintenance("Nodes=n[3-4]", "n4").files());
  EXPECT_TRUE(
      desk.scheduler.admit(desk.request("--uid=ann --reservation=r -N2 -t 90"), {.is_accepted = true}));
}

TEST(Reservations, AttractOnlyJobsThatWouldGetNoMoreNodesOutside) {
  const Campus campus = with("Users=ann Nodes=n4 Flags=MAGNETIC");
  EXPECT_THAT(campus.place({"--uid=ann -N1-2 -t 5"}), ElementsAre("n[1-2]"));
  EXPECT_THAT(campus.place({"--uid=ann -N1 -t 5"}), ElementsAre("n4"));
}

TEST(Reservations, AttractNoJobThatIsAsLongAsTheyAre) {
  EXPECT_THAT(with("Users=ann Nodes=n4 Flags=MAGNETIC")
                  .place({"--uid=ann -t 100", "--uid=ann -t 99"}, Release::v26_05),
              ElementsAre("n1", "n4"));
}

TEST(Reservations, ThatAttractAJobKeepItFromOtherNodesThatItNames) {
  EXPECT_THAT(
      with("Users=ann Nodes=n4 Flags=MAGNETIC").place({"--uid=ann -w n1 -t 5", "--uid=bob -w n2 -t 5"}),
      ElementsAre("ReqNodeNotAvail", "n2"));
}

TEST(Reservations, WhoseJobsTwiceFindAPartitionTooSmallEndThePass) {
  const std::string wide = "--uid=ann --reservation=r -N3 -t 30";
  const std::vector<std::string> jobs{"--uid=ann --reservation=r -t 90", wide, wide,
                                      "--uid=bob -p gpu -t 30"};
  const Campus campus = before_maintenance("Nodes=n[2-4]");
  EXPECT_EQ(campus.place(jobs, Release::v22_05).back(), "g1");
  EXPECT_NE(campus.place(jobs, Release::v24_11).back(), "g1");
}

TEST(Reservations, ThatWillAttractJobsLeaveThoseBehindTheFirstNoNodes) {
  const std::string job = "--uid=ann -p gpu -t 5";
  const std::string no_nodes = "Nodes required for job";
  EXPECT_THAT(with("Users=ann Nodes=g1 Flags=MAGNETIC", "StartTime=now+1hours Duration=30")
                  .place({job, job, job}, Release::v24_11),
              ElementsAre("Reservation", testing::StartsWith(no_nodes), testing::StartsWith(no_nodes)));
}

// `cpu` ends with the line of another partition.
Campus with_two_nodes(Campus campus) {
  campus.cpu = "\nPartitionName=two Nodes=n[1-2]";
  return campus;
}

TEST(Reservations, InTheWayAreOverlookedWhileAJobClosesTheOtherNodes) {
  EXPECT_THAT(with_two_nodes(before_maintenance("Nodes=n4", "n1"))
                  .place({"--uid=bob -w n2 --exclusive -t 5", "--uid=bob -p two -N2 -t 5",
                          "--uid=bob -p two -n12 -t 90"},
                         Release::v24_11),
              ElementsAre("n2", "Resources", "Priority"));
}

TEST(Reservations, ThatOthersPartlyCoverAreTheReason) {
  EXPECT_THAT(with_two_nodes(before_maintenance("Nodes=n[2-3]", "n[1-2]"))
                  .place({"--uid=ann --reservation=r -p two,cpu -N2 -t 90"}),
              ElementsAre("Reservation"));
}

TEST(Reservations, ThatOthersCoverLeaveTheReasonToAPartitionOutsideThem) {
  EXPECT_THAT(
      before_maintenance("Nodes=n4").place({"--uid=ann --reservation=r -p cpu,gpu -t 90"}, Release::v24_11),
      ElementsAre("BadConstraints"));
}

TEST(Reservations, LeaveNoReasonWhereOnePartitionBarsTheJobAndTheNextLiesOutside) {
  EXPECT_THAT(with("Users=ann Nodes=n4", "StartTime=now Duration=600")
                  .place({"--uid=ann --reservation=r -p cpu,gpu -t 1200"}, Release::v24_11),
              ElementsAre("None"));
}

TEST(Reservations, AttractNoJobThatGetsMoreNodesInItsFirstPartition) {
  EXPECT_THAT(with("Users=ann Nodes=g1 Flags=MAGNETIC", "StartTime=now Duration=600")
                  .place({"--uid=ann -p cpu,gpu -N1-3 -t 5"}),
              ElementsAre("n[1-3]"));
}

TEST(Reservations, ThatAreFlexibleCloseAPartitionOnlyOnceAnotherOfItsJobsComes) {
  const Campus campus = with_two_nodes(with("Users=ann Nodes=n1 Flags=FLEX", "StartTime=now Duration=600"));
  const std::string own = "--uid=ann --reservation=r --exclusive ";
  EXPECT_EQ(campus.place({own + "-N3", own + "-N4", "--uid=bob -p two"}).back(), "ReqNodeNotAvail");
  EXPECT_THAT(campus.place({own + "-N3", own + "-N4", "--uid=bob -p cpu", "--uid=bob -p two"}),
              ElementsAre("n[1-3]", "Resources", "Priority", testing::StartsWith("Nodes required for job")));
}

TEST(Reservations, ThatAreClosedOverruleTheReasonOfALimit) {
  Campus campus = with("Users=ann,bob Nodes=n1");
  campus.ann = "MaxJobs=1";
  const std::string whole = " --reservation=r --exclusive -t 5";
  EXPECT_THAT(campus.place({"--uid=ann" + whole, "--uid=bob" + whole, "--uid=ann" + whole}),
              ElementsAre("n1", "Resources", "Priority"));
}

TEST(Reservations, ThatWillAttractAJobCanMakeAnEarlierOneHoldItBack) {
  EXPECT_THAT(with_two_nodes(with("Users=ann Nodes=n1 Flags=MAGNETIC", "StartTime=now+1hours Duration=600"))
                  .place({"--uid=bob -p two -N2 -t 90", "--uid=ann -p two -t 30"}, Release::v24_11),
              ElementsAre(testing::StartsWith("Nodes required for job"), "Reservation"));
}

TEST(Reservations, TakeTheirCoresAsAJobWould) {
  const auto first_free = [](const std::string& unit) {
    test::Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=" + unit +
        "\nNodeName=n1 Sockets=2 CoresPerSocket=4\nPartitionName=a Nodes=n1 Default=YES\n"
        "--- reservations.cfg\nReservationName=r StartTime=now Duration=9 Users=ann Nodes=n1 CoreCnt=4\n");
    return desk.submit("--uid=bob -n2");
  };
  EXPECT_EQ(first_free("CR_Core"), "n1:2,6");
  EXPECT_EQ(first_free("CR_CPU"), "n1:4-5");
}

TEST(Reservations, EndTheirJobsAndRecur) {
  const Simulated run(with("Users=ann Nodes=n1 Flags=DAILY", "StartTime=now Duration=10").files(),
                      "--uid=ann --reservation=r -t 60\nat=700 runs=5 --uid=ann --reservation=r\n");
  EXPECT_EQ(run.fates()[0], "timeout 0-600 n1");
  EXPECT_EQ(run.fates()[1], "completed 86400-86405 n1");
}

TEST(Reservations, ThatAlwaysStandInTheWayLetASimulationEnd) {
  const Simulated run(with("Users=root Nodes=ALL Flags=HOURLY", "StartTime=now Duration=10").files(),
                      "--uid=ann -t 55\n");
  EXPECT_THAT(run.fates(), ElementsAre("pending ReqNodeNotAvail"));
}

TEST(Timetable, FollowsTheControllersClock) {
  // Friday 2027-01-01, at 12:00 on a clock that is an hour ahead of UTC.
  const StartingState start{.time = 1798801200, .utc_offset = 3600};
  EXPECT_EQ(parse_moment("2027-01-01T13:30", start), 5400);
  EXPECT_EQ(parse_moment("uts1798801260", start), 60);
  EXPECT_EQ(parse_moment("soon", start), std::nullopt);
  const auto next_after_friday = [&](Recurrence recurrence) {
    return Timetable{.first = {0, 60}, .recurrence = recurrence, .local_origin = start.time + 3600}
        .at(60)
        .begin;
  };
  EXPECT_EQ(next_after_friday(Recurrence::once), never);
  EXPECT_EQ(next_after_friday(Recurrence::weekends), 86400);
  EXPECT_EQ(next_after_friday(Recurrence::weekdays), 3 * 86400);
  EXPECT_EQ(next_after_friday(Recurrence::weekly), 7 * 86400);
}

}  // namespace
}  // namespace confc::scheduling
