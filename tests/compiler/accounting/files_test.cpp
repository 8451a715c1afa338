#include <gmock/gmock.h>

#include "compiler/accounting/write.h"
#include "samples.h"

namespace confc::accounting {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename File>
std::string first_mistake(const File& file) {
  const auto result = require_no_mistakes(file.source, file.mistakes);
  return result ? "none" : to_string(result.error());
}

std::string mistake_in_accounts(const std::string& lines) {
  return first_mistake(read_accounts({"accounts.cfg", "Cluster - 'demo'\n" + lines}));
}

TEST(AccountsFile, ReadsADump) {
  const Accounting read = accounts_of(sample_accounts);
  EXPECT_EQ(read.cluster, "demo");
  const Qos& high = *read.find_qos("high");
  EXPECT_TRUE(high.has(QosFlag::deny_on_limit) && high.has(QosFlag::over_part_qos));
  EXPECT_FALSE(high.has(QosFlag::no_decay));
  EXPECT_EQ(high.values.number(Attribute::max_jobs_per_user), 3);
  EXPECT_EQ(high.values.number(Attribute::preempt_exempt_time), 300);
  EXPECT_EQ(high.line.number, 3);
  EXPECT_EQ(read.find_association("science")->values.tres(Attribute::grp_tres),
            (TresAmounts{{"cpu", 64}, {"gres/gpu:a100", 3}}));
  const Association& physics = *read.find_association("physics");
  EXPECT_EQ(physics.parent, "science");
  EXPECT_EQ(shown(physics.values, Attribute::fairshare), "parent");
  EXPECT_EQ(amount_of(physics.values.tres(Attribute::max_tres_per_job), "mem"), 1536);
  EXPECT_EQ(read.find_association("physics", "bob", "gpu")->values.number(Attribute::max_jobs), 2);
  EXPECT_EQ(read.find_association("physics", "bob"), nullptr);
  EXPECT_THAT(read.find_user("ann")->values.names(Attribute::coordinator), ElementsAre("physics"));
}

TEST(AccountsFile, AnOlderDumpSaysNothingOfQos) {
  EXPECT_FALSE(accounts_of("Cluster - 'demo':QOS='normal,high'\n").lists_qos);
  EXPECT_TRUE(accounts_of("QOS - 'normal'\n").lists_qos);
}

TEST(AccountsFile, ReadsWhatPeopleType) {
  const Accounting read = accounts_of(
      "cluster - Demo\r\n\r\n"
      "  Account - bio-info : Description=Life sciences : share=5 \\\r\n"
      "     :MaxWall=1:30:00:GrpCPUs=8:GrpMem=2048:QOS+=a,b:QOS-=c  # why\r\n"
      "Parent - bio-info\n"
      "User - \"a.b\":AdminLevel=admin:");
  EXPECT_EQ(read.find_account("bio-info")->values.text(Attribute::description), "Life sciences");
  const AttributeValues& values = read.find_association("bio-info")->values;
  EXPECT_EQ(values.number(Attribute::fairshare), 5);
  EXPECT_EQ(values.number(Attribute::max_wall), 90);
  EXPECT_EQ(shown(values, Attribute::grp_tres), "cpu=8,mem=2G");
  EXPECT_EQ(shown(values, Attribute::qos), "+a,+b,-c");
  EXPECT_EQ(read.find_user("a.b")->values.text(Attribute::admin_level), "Administrator");
  EXPECT_EQ(read.find_user("a.b")->default_account(), "bio-info");
  EXPECT_EQ(read.find_user("a.b")->line.number, 6);
}

TEST(AccountsFile, TextStaysText) {
  for (const std::string text :
       {"a:b=c", "lab #3", "Bob's lab", "x':MaxJobs='1", "a\\", "\\#", "é \"q\"", "a/b:c", "-1"}) {
    Accounting accounting = accounts_of("Cluster - c\nAccount - a:MaxJobs=4");
    accounting.accounts[0].values.set(Attribute::description, text);
    EXPECT_EQ(accounts_of(write_accounts(accounting)), accounting) << text;
  }
  EXPECT_EQ(accounts_of(R"(QOS - 'a\b':Description='C:\':Priority=1)")
                .find_qos("a\\b")
                ->values.text(Attribute::description),
            "C:\\");
  const Accounting dumped =
      accounts_of("Cluster - c\nAccount - 'a':Description='Bob's lab #3: x=1':MaxJobs=4");
  EXPECT_EQ(dumped.accounts[0].values.text(Attribute::description), "Bob's lab #3: x=1");
}

TEST(AccountsFile, EveryFieldIsWrittenAndReadBack) {
  Accounting accounting = accounts_of(sample_accounts);
  Reservations reservations{{{"r"}}};
  const auto fill = [](AttributeValues& values, Entity entity) {
    for (const Attribute attribute : attributes_of(entity)) {
      const AttributeFacts& facts = facts_of(attribute);
      const std::string_view text = !facts.choices.empty()              ? facts.choices[0].name
                                    : facts.kind == AttributeKind::tres ? "mem=3G,gres/gpu:x=1"
                                                                        : "90";
      ASSERT_TRUE(values.read(attribute, text)) << facts.name;
      ASSERT_TRUE(values.has(attribute)) << facts.name;
      EXPECT_EQ(find_attribute(entity, facts.command).facts, &facts);
    }
  };
  fill(accounting.qos[0].values, Entity::qos);
  fill(accounting.accounts[0].values, Entity::account);
  fill(accounting.users[0].values, Entity::user);
  for (Association& association : accounting.associations) fill(association.values, Entity::association);
  fill(reservations.all[0].values, Entity::reservation);
  EXPECT_EQ(accounts_of(write_accounts(accounting)), accounting);
  EXPECT_EQ(reservations_of(write_reservations(reservations)), reservations);
}

TEST(AccountsFile, MistakesHaveALineAndACause) {
  const std::pair<std::string, std::string> cases[]{
      {"Acount - x", ":2:1: a line cannot begin with `Acount`. Did you mean `Account`?"},
      {"Account x", ":2:9: the line cannot be read"},
      {"Account - x:Description='open", ":2:25: this quote is not closed"},
      {"Account - x:MaxJbos=1", ":2:13: `MaxJbos` is not a field of an account. Did you mean `MaxJobs`?"},
      {"Account - x:MaxJobsPU=1", "It belongs to a QOS"},
      {"Account - x:MaxJobs=ten", ":2:21: MaxJobs: `ten` is not a whole number"},
      {"Account - x:MaxJobs=4294967296", "a number up to"},
      {"Account - x:MaxJobs=1:MaxJobs=2", "sets MaxJobs twice"},
      {"Account - x:MaxJobs+=1", "a file states it"},
      {"Account - x:GrpTRES=cpu", "a TRES with its amount"},
      {"Account - x:GrpTRES=mem=512K", "not an amount of mem"},
      {"Account - x:Description=a:b", "`b` has no value"},
      {"Account - x\nAccount - X", ":3:1: account x is declared twice"},
      {"Account - :MaxJobs=1", "cannot be read"},
      {"Account - ''", "has no name"},
      {"Account - root", "Cluster line"},
      {"QOS - q:Flags=DenyOnLimits", "Did you mean `DenyOnLimit`?"},
      {"QOS - q:PreemptMode=cancel,requeue", "one mode"},
      {"QOS - q:UsageFactor=nan", "not a number"},
      {"Account - ‘x’", ":2:11: this holds a curly quote"},
      {"Account\u00a0- x", "non-breaking space"},
      {"# all\rAccount - x", "carriage return"},
      {"Cluster - other", "second Cluster line"},
      {"User - u:AdminLevel=Operator\nUser - u:Partition=p:AdminLevel=Admin",
       ":3:8: user u has AdminLevel=Administrator here"},
      {"sacctmgr -i add account x", "confc import"},
      {"add account x", "confc import"}};
  for (const auto& [lines, wanted] : cases)
    EXPECT_THAT(mistake_in_accounts(lines), HasSubstr(wanted)) << lines;
  EXPECT_THAT(first_mistake(read_accounts({"accounts.cfg", "Account - x"})), HasSubstr("no Cluster line"));
}

TEST(AccountingFields, FlagsFollowTheirEnums) {
  EXPECT_EQ(to_string(QosFlag::relative), "Relative");
  EXPECT_EQ(to_string(QosFlag::usage_factor_safe), "UsageFactorSafe");
  EXPECT_EQ(to_string(ReservationFlag::maint), "MAINT");
  EXPECT_EQ(to_string(ReservationFlag::weekly), "WEEKLY");
}

TEST(AccountingFields, AbbreviationsMeanWhatTheyDoToSacctmgr) {
  const auto meaning = [](Entity entity, std::string_view word) {
    const SpeltAttribute found = find_attribute(entity, word);
    return found.facts == nullptr ? "none" : std::string(found.facts->name) + "/" + std::string(found.tres);
  };
  EXPECT_EQ(meaning(Entity::qos, "maxjobs"), "MaxJobsPU/");
  EXPECT_EQ(meaning(Entity::qos, "MaxSubmit"), "MaxSubmitJobsPU/");
  EXPECT_EQ(meaning(Entity::qos, "MaxTRES"), "MaxTRESPerJob/");
  EXPECT_EQ(meaning(Entity::qos, "MaxNodes"), "MaxTRESPerJob/node");
  EXPECT_EQ(meaning(Entity::qos, "MaxNodesPerUser"), "MaxTRESPerUser/node");
  EXPECT_EQ(meaning(Entity::qos, "MinTRES"), "MinTRESPerJob/");
  EXPECT_EQ(meaning(Entity::association, "MaxTRESMins"), "MaxTRESMinsPerJob/");
  EXPECT_EQ(meaning(Entity::association, "Max"), "none");
  EXPECT_EQ(meaning(Entity::reservation, "user"), "Users/");
}

TEST(ReservationsFile, ReadsWhatScontrolTakes) {
  const Reservations read = reservations_of(
      "# Every week\n"
      "scontrol create reservation ReservationName=Patch starttime=2027-03-01T08:00 duration=4:00:00 \\\n"
      "  user=root flags=maint,weekly,purge_comp=10 nodes=n[1-4] Comment='it is $1 # each' # note\n"
      "Reservation=class Start=now Duration=infinite Accounts-=a,B NodeCnt=1k Features=a&b|c\n");
  const Reservation& patch = *read.find("Patch");
  EXPECT_TRUE(patch.repeats() && patch.has(ReservationFlag::maint) && patch.has(ReservationFlag::purge_comp));
  EXPECT_EQ(patch.values.number(Attribute::duration), 240);
  EXPECT_EQ(patch.values.text(Attribute::reservation_comment), "it is $1 # each");
  EXPECT_THAT(reservation_arguments(*read.find("class")),
              ElementsAre("ReservationName=class", "StartTime=now", "Duration=UNLIMITED", "NodeCnt=1024",
                          "Features=a&b|c", "Accounts=-a,-b"));
  EXPECT_EQ(reservations_of(write_reservations(read)), read);
}

TEST(ReservationsFile, MistakesHaveALineAndACause) {
  const std::pair<std::string, std::string> cases[]{
      {"\nStartTime=now", ":2:1: the reservation has no name"},
      {"ReservationName=a Users=x, y", ":1:28: `y` is not Key=value"},
      {"ReservationName=a Comment='x", "not closed"},
      {"ReservationName=a\u00a0Users=x", "non-breaking space"},
      {"ReservationName=a Flags=WEEK", "not a value of Flags"},
      {"ReservationName=a Durration=1", "Did you mean `Duration`?"},
      {"ReservationName=a\nReservationName=a", ":2:1: reservation a is declared twice"}};
  for (const auto& [text, wanted] : cases)
    EXPECT_THAT(first_mistake(read_reservations({"reservations.cfg", text})), HasSubstr(wanted));
}

}  // namespace
}  // namespace confc::accounting
