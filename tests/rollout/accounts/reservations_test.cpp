#include "rollout/accounts/reservations.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "tests/compiler/accounting/samples.h"

namespace confc::rollout {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// It is Wednesday, 2027-03-03, at noon. `shown` are the words of one reservation `r`, or none.
std::vector<std::string> commands_for(const std::string& shown, const std::string& declared) {
  const std::string text =
      shown.empty() ? "No reservations in the system\n" : "ReservationName=r " + shown + " State=X\n";
  const LiveReservations live{live::read_shown_reservations(text).value(),
                              read_wall_time("2027-03-03T12:00", 0).time, "main"};
  std::vector<std::string> lines;
  const auto wanted =
      accounting::reservations_of(declared.empty() ? "" : "ReservationName=r " + declared + "\n");
  for (const AccountsCommand& command : reservation_commands(live, {"r"}, wanted))
    lines.push_back(join(std::span(command.words).subspan(1), " "));
  return lines;
}

const std::string next_monday =
    "StartTime=2027-03-08T08:00:00 EndTime=2027-03-08T10:00:00 Duration=02:00:00 ";
const std::string since_eleven =
    "StartTime=2027-03-03T11:00:00 EndTime=2027-03-03T14:00:00 Duration=03:00:00 ";
const std::string on_two_nodes = "Nodes=n[1-2] NodeCnt=2 CoreCnt=4 Users=root ";

TEST(ReservationChanges, WhatSlurmFillsInOrMovesOnIsNoDifference) {
  const std::string weekly = next_monday + on_two_nodes + "Flags=MAINT,WEEKLY,SPEC_NODES";
  for (const char* times :
       {"StartTime=2027-01-04T08:00 Duration=120", "StartTime=08:00 EndTime=10:00",
        "StartTime=2027-01-04T08:00 EndTime=2027-01-04T10:00", "StartTime=now Duration=2:00:00"}) {
    EXPECT_THAT(commands_for(weekly, fmt::format("{} Nodes=n2,n1 Users=root Flags=weekly,maint", times)),
                IsEmpty())
        << times;
  }
  EXPECT_THAT(
      commands_for(
          since_eleven + on_two_nodes + "PartitionName=main Licenses=x=2 Flags=PURGE_COMP=00:05:00",
          "StartTime=2027-03-03T10:00 Duration=240 NodeCnt=2 Users=root TRES=license/x=2 Flags=purge_comp"),
      IsEmpty());
  EXPECT_THAT(commands_for(next_monday + on_two_nodes + "PartitionName=gpu Flags=SPEC_NODES,PART_NODES",
                           "StartTime=2027-03-08T08:00 Duration=120 PartitionName=gpu Users=root"),
              IsEmpty());
}

TEST(ReservationChanges, GpusAreComparedByTheirTotal) {
  const std::string shown = next_monday + on_two_nodes +
                            "Flags=SPEC_NODES NodeName=n1 CoreIDs=0-1 TRES=cpu=4,gres/gpu:a100=2,gres/gpu=2";
  const std::string line = "StartTime=2027-03-08T08:00 Duration=120 Nodes=n[1-2] Users=root ";
  EXPECT_THAT(commands_for(shown, line + "TRES=gres/gpu:a100=2"), IsEmpty());
  EXPECT_THAT(commands_for(shown, line + "TRESPerNode=gres/gpu:a100=1"), IsEmpty());
  EXPECT_THAT(commands_for(shown, line + "TRES=gres/gpu:a100=4"),
              ElementsAre(testing::StartsWith("delete"), testing::HasSubstr("TRES=gres/gpu:a100=4")));
}

TEST(ReservationChanges, AStartInThePastIsBroughtForward) {
  EXPECT_THAT(commands_for("", "StartTime=2027-01-04T08:00 Duration=120 Nodes=n1 Users=root Flags=WEEKLY"),
              ElementsAre(testing::HasSubstr("StartTime=2027-03-08T08:00:00 Duration=2:00:00")));
  EXPECT_THAT(commands_for("", "StartTime=2027-01-02T08:00 Duration=120 Nodes=n1 Users=root Flags=WEEKEND"),
              ElementsAre(testing::HasSubstr("StartTime=2027-03-06T08:00:00")));
  EXPECT_THAT(commands_for("", "StartTime=2027-03-03T10:00 Duration=240 Nodes=n1 Users=root"),
              ElementsAre("create reservation ReservationName=r StartTime=now EndTime=2027-03-03T14:00:00 "
                          "Nodes=n1 Users=root"));
  EXPECT_THAT(commands_for("", "StartTime=2027-03-03T10:00 Duration=60 Nodes=n1 Users=root"), IsEmpty());
}

TEST(ReservationChanges, OneIsUpdatedWhereScontrolCan) {
  const std::string shown = next_monday + on_two_nodes + "Flags=WEEKLY,SPEC_NODES";
  EXPECT_THAT(
      commands_for(shown, "StartTime=2027-01-05T08:00 Duration=120 Nodes=n[1-2] Users=root Flags=WEEKLY"),
      ElementsAre("update ReservationName=r StartTime=2027-03-09T08:00:00 Duration=2:00:00"));
  EXPECT_THAT(commands_for(shown, "StartTime=08:00 Duration=120 Nodes=n1 Accounts=a Flags=DAILY"),
              ElementsAre("update ReservationName=r Flags-=WEEKLY",
                          "update ReservationName=r Flags+=DAILY Nodes=n1 Users= Accounts=a"));
  EXPECT_THAT(commands_for(since_eleven + on_two_nodes + "Flags=SPEC_NODES",
                           "StartTime=2027-03-03T10:00 Duration=300 Nodes=n[1-2] Users=root"),
              ElementsAre("update ReservationName=r EndTime=2027-03-03T15:00:00"));
}

TEST(ReservationChanges, AndOtherwiseCreatedAnew) {
  for (const char* declared : {"StartTime=2027-03-04 Duration=180 Nodes=n[1-2] Users=root Flags=OVERLAP",
                               "StartTime=now Duration=180 Nodes=n[1-2] Users=root",
                               "StartTime=now Duration=180 NodeCnt=2 Users=root Flags=OVERLAP"}) {
    EXPECT_THAT(commands_for(since_eleven + on_two_nodes + "Flags=OVERLAP,SPEC_NODES", declared),
                ElementsAre("delete ReservationName=r", testing::StartsWith("create reservation")))
        << declared;
  }
}

}  // namespace
}  // namespace confc::rollout
