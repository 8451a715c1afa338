#include "compiler/accounting/script.h"

#include <gmock/gmock.h>

#include "compiler/accounting/defaults.h"
#include "compiler/accounting/shell.h"
#include "compiler/accounting/write.h"
#include "samples.h"

namespace confc::accounting {
namespace {

using testing::HasSubstr;

// The file that a script makes, without what every database has; or its error.
std::string made_by(const std::string& script) {
  const auto made = read_script(script, "demo");
  if (!made) return std::to_string(made.error().line) + ": " + made.error().cause;
  std::string text;
  for (const AccountsLine& line : accounts_lines(without_defaults(made->accounting))) {
    const bool is_built_in = line.text == "QOS - 'normal'" || line.text == "Cluster - 'demo':QOS='normal'" ||
                             line.text == "Parent - 'root'" || line.text.starts_with("User - 'root'");
    if (!is_built_in) text += line.text + "\n";
  }
  return text;
}

TEST(SacctmgrScript, AddsModifiesAndDeletes) {
  EXPECT_EQ(
      made_by("add qos a,b,gone MaxJobs=2 MaxTRES=cpu=4,mem=1G Flags=NoDecay\n"
              "modify qos where name=a set MaxTRES=cpu=-1,node=2 Flags+=DenyOnLimit Preempt=b,gone "
              "MaxJobs=-1 PreemptExemptTime=5\n"
              "delete qos gone\n"
              "create account Name=Lab Description='The Lab' QOS=a,b\n"
              "add account sub Parent=lab QOS+=normal\n"
              "add user ann,bob Account=lab,sub DefaultAccount=sub\n"
              "modify user set MaxWall=1:00:00 QOS-=b where name=ann account=sub\n"
              "remove user bob Account=lab\n"
              "add coordinator Account=lab Names=bob\n"
              "modify account lab set QOS-=a\n"),
      "QOS - "
      "'a':Flags='DenyOnLimit,NoDecay':MaxTRESPerJob=mem=1G,node=2:Preempt='b':PreemptExemptTime='00:05:00'\n"
      "QOS - 'b':Flags='NoDecay':MaxJobsPU=2:MaxTRESPerJob=cpu=4,mem=1G\n"
      "Account - 'lab':Description='the lab':QOS='b'\n"
      "Parent - 'lab'\nUser - 'ann':DefaultAccount='sub'\nAccount - 'sub':QOS='+normal'\n"
      "Parent - 'sub'\nUser - 'ann':DefaultAccount='sub':MaxWallDurationPerJob=60:QOS='-b'\nUser - "
      "'bob':Coordinator='lab'\n");
}

TEST(SacctmgrScript, FollowsPlainShell) {
  const std::string wanted =
      "Account - 'lab':Description='a; b'\nParent - 'lab'\nUser - 'ann'\nUser - 'bob'\n";
  const std::string account = "sacctmgr -i add account lab Description='a; b'\n";
  for (const std::string& script :
       {"#!/bin/sh\nset -e\necho \"sacctmgr add user $1\"\n" + account +
            "sudo /usr/bin/sacctmgr --immediate add user ann \\\n Account=lab >/dev/null 2>&1 || true; yes | "
            "sacctmgr add user bob Account=lab # x\n",
        account + "S=\"sacctmgr -i\"\nexport LAB=lab USERS='ann bob'\nfor u in $USERS; do\n  $S add user "
                  "\"$u\" Account=${LAB}\ndone\n",
        account + "for a in lab\ndo for u in ann bob; do sacctmgr -i add user $u Account=$a; done\ndone\n",
        account +
            "sacctmgr -i <<EOF\nadd user ann,bob Account=lab\nquit\nEOF\nsacctmgr show user $(whoami)\n",
        account + "if ! sacctmgr -n show user ann | grep -q ann; then\n sacctmgr -i add user ann bob "
                  "Account=lab\nfi\n"}) {
    EXPECT_TRUE(looks_like_script(script));
    EXPECT_EQ(made_by(script), wanted) << script;
  }
  EXPECT_FALSE(looks_like_script("# made by sacctmgr add\nClusterName=a\nProlog=/bin/sacctmgr\n"));
}

TEST(SacctmgrScript, RefusesWhatItCannotKnow) {
  const std::pair<std::string, std::string> cases[]{
      {"\nsacctmgr -i add user $1 Account=root", "2: this call depends on a variable"},
      {"sacctmgr -i add user $(whoami) Account=root", "1: this call depends"},
      {"sacctmgr -i add user u{1..3} Account=root", "1: this call depends"},
      {"for u in $(ls /home); do\nsacctmgr -i add user $u Account=root\ndone",
       "2: this call depends on a loop"},
      {"while read u; do\nsacctmgr -i add qos q\ndone < list", "2: this call depends on a loop"},
      {"make_it() {\nsacctmgr -i add qos q\n}", "2: this call depends on a loop, a function"},
      {"A=x\nif true; then A=y; fi\nsacctmgr -i add qos $A", "3: this call depends"},
      {"echo add qos q | sacctmgr -i", "1: this call depends on what is piped"},
      {"cat users | xargs sacctmgr -i add user", "another command"},
      {"bash -c 'sacctmgr -i add qos q'", "another command"},
      {"sacctmgr load file=x", "sacctmgr load"},
      {"add user u Account=nowhere", "has not added the account `nowhere`"},
      {"add account a\nadd account b Parent=a\nmodify account a set Parent=b",
       "3: account a cannot be moved below itself"},
      {"add qos q MaxJbos=1", "not a field of a QOS"},
      {"add qos q Priority=high", "1: Priority: `high` is not a whole number"},
      {"modify user where MaxJobs=1 set MaxJobs=2", "cannot select by"},
      {"add qos 'q", "not closed"}};
  for (const auto& [script, wanted] : cases) EXPECT_THAT(made_by(script), HasSubstr(wanted)) << script;
}

TEST(SacctmgrScript, SaysWhatItLeavesOut) {
  const auto made = read_script(
      "add cluster one\nadd cluster two\nadd account a Cluster=two\nmodify qos none set Priority=1\nadd "
      "resource matlab\n"
      "scontrol create reservation ReservationName=r StartTime=now Duration=5 Users=root Nodes=ALL\n");
  ASSERT_TRUE(made);
  EXPECT_EQ(made->accounting.cluster, "one");
  EXPECT_TRUE(made->accounting.accounts.empty());
  EXPECT_THAT(made->notes, testing::ElementsAre(HasSubstr("line 2"), HasSubstr("not for cluster one"),
                                                HasSubstr("changes nothing"), HasSubstr("add resource")));
  EXPECT_EQ(made->reservations.find("r")->values.number(Attribute::duration), 5);
}

}  // namespace
}  // namespace confc::accounting
