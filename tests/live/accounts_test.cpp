#include "live/accounts.h"

#include <map>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/accounting/write.h"
#include "compiler/source/text.h"
#include "live/reservation.h"

namespace confc::live {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using ShownCells = std::map<std::string, std::string>;

// What sacctmgr prints for one of the commands, given each row's cells by column.
std::string shown_table(const std::vector<std::string>& command, std::vector<ShownCells> rows) {
  const auto columns = split(std::string_view(command.back()).substr(7));
  std::string text = join(std::vector<std::string>(columns.begin(), columns.end()), "|") + "\n";
  for (ShownCells& row : rows) {
    row["Acct"] = row["Account"];
    std::vector<std::string> cells;
    for (const std::string_view column : columns) cells.push_back(row[std::string(column)]);
    text += join(cells, "|") + "\n";
  }
  return text;
}

std::vector<std::string> shown_database(Release release) {
  const auto commands = accounts_commands("Lab", release);
  return {
      shown_table(commands[0], {{{"Name", "normal"},
                                 {"GraceTime", "00:00:00"},
                                 {"UsageFactor", "1.000000"},
                                 {"PreemptMode", "cluster"},
                                 {"Priority", "0"},
                                 {"Description", "Normal QOS default"}},
                                {{"Name", "high"},
                                 {"Flags", "DenyOnLimit,PartQOS"},
                                 {"GraceTime", "00:01:10"},
                                 {"GrpTRES", "cpu=8,mem=1.50G"},
                                 {"Description", "a|b: c=d\nsecond line"}}}),
      shown_table(
          commands[1],
          {{{"Cluster", "lab"}, {"Account", "root"}, {"Fairshare", "1"}, {"QOS", "normal"}},
           {{"Cluster", "lab"}, {"Account", "sci"}, {"ParentName", "root"}, {"Priority", "0"}},
           {{"Cluster", "lab"}, {"Account", "phy"}, {"ParentName", "sci"}, {"Fairshare", "parent"}},
           {{"Cluster", "lab"}, {"Account", "phy"}, {"User", "ann"}, {"Partition", "gpu"}, {"QOS", "+high"}},
           {{"Cluster", "far"}, {"Account", "art"}, {"User", "zed"}, {"QOS", "+high,-normal"}}}),
      shown_table(commands[2], {{{"Account", "art"}, {"Description", "art"}, {"Organization", "art"}},
                                {{"Account", "phy"}, {"Description", "x|y"}, {"Organization", "u|v"}},
                                {{"Account", "root"}},
                                {{"Account", "sci"}, {"Flags", "None"}, {"Organization", "sci"}}}),
      shown_table(commands[3], {{{"User", "ann"},
                                 {"DefaultAccount", "phy"},
                                 {"AdminLevel", "None"},
                                 {"Coordinators", "art,phy,sci"}},
                                {{"User", "zed"}}}),
      shown_table(commands[4], {{{"User", "ann"}, {"WCKey", "w1"}}, {{"User", "ann"}, {"WCKey", "*w1"}}})};
}

Result<LiveAccounts> read_shown_database(const std::vector<std::string>& texts, Release release) {
  return read_accounts("Lab", release, std::vector<std::string_view>(texts.begin(), texts.end()));
}

TEST(LiveAccountsTest, ReadsOwnValuesOnEveryRelease) {
  using accounting::Attribute;
  for (const Release release : {Release::v22_05, Release::v24_11, newest_release}) {
    const auto live = read_shown_database(shown_database(release), release);
    ASSERT_TRUE(live) << live.error().cause;
    const accounting::Accounting& own = live->accounting;
    EXPECT_EQ(own.find_qos("high")->values.text(Attribute::description), "a|b: c=d\nsecond line");
    EXPECT_EQ(amount_of(own.find_qos("high")->values.tres(Attribute::grp_tres), "mem"), 1536U);
    const std::string text = write_accounts(own);
    EXPECT_EQ(
        text.substr(text.find("QOS - 'normal'")),
        "QOS - 'normal':Description='Normal QOS default'\n"
        "Cluster - 'lab':QOS='normal'\n"
        "Parent - 'root'\n"
        "Account - 'sci':Organization='sci':Priority=0\n"
        "Parent - 'sci'\n"
        "Account - 'phy':Description='x|y':Organization='u|v':Fairshare=parent\n"
        "Parent - 'phy'\n"
        "User - 'ann':Partition='gpu':DefaultAccount='phy':Coordinator='sci':WCKeys='w1':QOS='+high'\n");
    EXPECT_THAT(live->others.names, ElementsAre("far"));
    EXPECT_THAT(live->others.qos, ElementsAre(testing::Key("high")));
  }
}

TEST(LiveAccountsTest, AnAnswerThatIsCutShortOrAComplaintIsNoEmptyList) {
  const std::vector<std::string> whole = shown_database(newest_release);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    for (const std::string& spoilt :
         {std::string(), whole[i].substr(0, whole[i].size() - 1),
          std::string("sacctmgr: error: Sending PersistInit msg: Connection refused\n"),
          std::string(" Problem with query.\n")}) {
      std::vector<std::string> texts = whole;
      texts[i] = spoilt;
      EXPECT_FALSE(read_shown_database(texts, newest_release)) << i << ": " << spoilt;
    }
  }
}

TEST(ShownReservationTest, KeepsWhatWasAskedForApartFromWhatSlurmChose) {
  const auto shown = read_shown_reservations(
      "ReservationName=two words StartTime=2027-02-05T08:00:00 EndTime=2027-02-06T08:00:00 "
      "Duration=1-00:00:00 "
      "Nodes=n1 NodeCnt=1 CoreCnt=2 Features=(null) PartitionName=main "
      "Flags=DAILY,STATIC,PURGE_COMP=00:05:00 "
      "TRES=cpu=2 Users=(null) Groups=(null) Accounts=sci Licenses=x=2 State=INACTIVE BurstBuffer=(null) "
      "MaxStartDelay=(null) Comment=a b=c Users=x\n"
      "ReservationName=cores StartTime=2026-12-29T18:32:04 EndTime=2026-12-29T19:32:04 Duration=01:00:00 "
      "Nodes=n1 "
      "NodeCnt=1 CoreCnt=1 Features=(null) PartitionName=(null) Flags=SPEC_NODES   NodeName=n1 CoreIDs=0 "
      "TRES=cpu=1 Users=-ann Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)\n"
      "ReservationName=all StartTime=2027-01-01T00:00:00 EndTime=2027-01-01T01:00:00 Duration=01:00:00 "
      "Nodes=n[1-2] NodeCnt=2 CoreCnt=4 Flags=MAINT,SPEC_NODES,ALL_NODES Users=root State=INACTIVE\n");
  ASSERT_TRUE(shown) << shown.error().cause;
  std::vector<std::string> lines;
  for (const ShownReservation& each : *shown)
    lines.push_back(join(reservation_arguments(each.settings), " "));
  EXPECT_THAT(lines, ElementsAre(HasSubstr("Duration=1:00:00 Nodes=ALL Users=root Flags=MAINT"),
                                 testing::EndsWith("Nodes=n1 CoreCnt=1 Users=-ann"),
                                 testing::EndsWith(
                                     "NodeCnt=1 PartitionName=main Licenses=x:2 Accounts=sci "
                                     "Flags=DAILY,PURGE_COMP=5:00,STATIC_ALLOC Comment=a b=c Users=x")));
  EXPECT_TRUE((*shown)[1].active);
  EXPECT_EQ((*shown)[2].nodes, "n1");
  EXPECT_FALSE(read_shown_reservations("slurm_load_reservations error: Unable to contact\n"));
}

}  // namespace
}  // namespace confc::live
