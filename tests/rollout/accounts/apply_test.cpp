#include <algorithm>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/accounting/write.h"
#include "compiler/source/text.h"
#include "rollout/accounts/default_qos.h"
#include "rollout/plan/saved.h"
#include "tests/compiler/accounting/samples.h"
#include "tests/rollout/accounts/samples.h"

namespace confc::test {
namespace {

using rollout::Run;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const rollout::RunOptions pruning{.prune = true, .overrides = {"--allow-no-admin", "--allow-lint-errors"}};

std::vector<std::string> departures(const FakeFleet& fleet, const std::string& accounts) {
  return rollout::differences(fleet.database->accounting, FakeDatabase(accounts).accounting).describe();
}

// A few names in ever other places, with the lists, defaults and deltas that make the order of commands
// matter.
class RandomAccounts {
 public:
  explicit RandomAccounts(std::mt19937& random) : random_(random) {}

  std::string text() {
    for (;;) {
      const std::string text = attempt();
      if (rollout::without_their_default(accounting::accounts_of(text)).empty()) return text;
    }
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }

  std::vector<std::string> some_of(std::vector<std::string> names) {
    std::ranges::shuffle(names, random_);
    names.resize(1 + random_() % names.size());
    return names;
  }

  std::string limits() {
    std::string text;
    if (one_in(3)) text += fmt::format(":MaxJobs={}", random_() % 3);
    if (one_in(3)) text += fmt::format(":GrpTRES={}=4", one_in(2) ? "cpu" : "node");
    if (one_in(3)) text += fmt::format(":DefaultQOS='{}'", some_of(qos_).front());
    if (one_in(2)) return text;
    std::vector<std::string> list = some_of(qos_);
    if (one_in(2)) {
      for (std::string& name : list) name.insert(0, one_in(4) ? "-" : "+");
    }
    return text + fmt::format(":QOS='{}'", join(list));
  }

  std::string attempt() {
    qos_ = {"normal"};
    std::string qos_lines;
    for (const std::string& name : some_of({"a", "b", "c"})) {
      qos_lines += fmt::format("QOS - '{}':Priority={}{}\n", name, random_() % 2,
                               one_in(2) ? ":Preempt='" + join(some_of(qos_)) + "'" : "");
      qos_.push_back(name);
    }
    std::vector<std::string> accounts{"root"};
    std::string lines;
    for (const std::string& name : some_of({"p", "q", "r", "s"})) {
      lines += fmt::format("Parent - '{}'\nAccount - '{}'{}\n", some_of(accounts).front(), name, limits());
      accounts.push_back(name);
    }
    for (const std::string& user : some_of({"ann", "bob", "cy"})) {
      std::vector<std::string> own = some_of(accounts);
      own.resize(std::min<std::size_t>(own.size(), 2));
      const std::string facts =
          fmt::format(":DefaultAccount='{}'{}{}", own.back(), one_in(4) ? ":AdminLevel='Operator'" : "",
                      one_in(4) ? ":Coordinator='" + accounts.back() + "'" : "");
      for (const std::string& account : own) {
        for (const std::string& partition :
             one_in(3) ? some_of({"", ":Partition='main'"}) : std::vector<std::string>{""})
          lines += fmt::format("Parent - '{}'\nUser - '{}'{}{}{}\n", account, user, partition, facts,
                               one_in(2) ? limits() : "");
      }
    }
    return accounts_file(qos_lines, lines);
  }

  std::mt19937& random_;
  std::vector<std::string> qos_;
};

TEST(AccountsRollout, RandomStatesGoFromOneToTheOtherAndBack) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    std::mt19937 random(seed);
    const std::string one = RandomAccounts(random).text();
    const std::string other = RandomAccounts(random).text();
    FakeFleet fleet = accounted_fleet(one);
    if (seed % 2 == 1) fleet.database->misread_lists.emplace();
    const rollout::Outcome outcome = carry_out(fleet, plan_for(fleet, accounts_intent(other, pruning)));
    const auto story = [&] {
      return fmt::format("seed {}\n{}\n{}\n{}\n\n{}", seed, one, other, join(fleet.database->changes, "\n"),
                         join(fleet.database->refused, "\n"));
    };
    ASSERT_THAT(outcome.problems, IsEmpty()) << story();
    ASSERT_THAT(departures(fleet, other), IsEmpty()) << story();
    ASSERT_THAT(plan_for(fleet, accounts_intent(other, pruning)).waves, IsEmpty()) << story();
    rollout::Intent back = intent_to_roll_back(fleet).value();
    ASSERT_THAT(carry_out(fleet, plan_for(fleet, back)).problems, IsEmpty()) << story();
    ASSERT_THAT(departures(fleet, one), IsEmpty()) << story();
  }
}

TEST(AccountsRollout, ALoopThatSlurmdbdImaginesIsClearedByGivingTheListsBelowAgain) {
  FakeFleet fleet = accounted_fleet(
      accounts_file("QOS - 'low':Preempt='normal'\nQOS - 'mid':Preempt='normal'\nQOS - 'top'\n", ""));
  fleet.database->misread_lists = std::set<std::string>{"low", "mid"};
  const std::string wanted =
      accounts_file("QOS - 'low'\nQOS - 'mid':Preempt='normal'\nQOS - 'top':Preempt='low,mid'\n", "");
  EXPECT_THAT(carry_out(fleet, plan_for(fleet, accounts_intent(wanted))).problems, IsEmpty());
  EXPECT_THAT(departures(fleet, wanted), IsEmpty());
  const auto set = [](const std::string& qos, const std::string& list) {
    return "modify qos where name=" + qos + " set Preempt=" + list;
  };
  EXPECT_THAT(fleet.database->changes,
              ElementsAre(set("low", ""), set("top", "low,mid"), set("low", "-low"), set("normal", "-normal"),
                          set("mid", "normal"), set("top", "low,mid")));
}

const std::string old_accounts =
    accounts_file("QOS - 'old'\n",
                  "Account - 'a':MaxJobs=10:GrpTRES=cpu=4,node=2\nAccount - 'gone':QOS='old'\n"
                  "Parent - 'a'\nUser - 'ann'\nParent - 'gone'\nUser - 'zed'\n");
const std::string new_accounts =
    accounts_file("QOS - 'gold':Description='x: y = $(z)|w'\n",
                  "Account - 'a':GrpTRES=cpu=8:QOS='+gold'\nParent - 'a'\nUser - 'ann'\nUser - 'bob'\n");

TEST(AccountsRollout, AloneTheyRestartNothingAndNeedOnlyTheController) {
  FakeFleet fleet = accounted_fleet(old_accounts);
  fleet.hosts["n1"].reachable = false;
  const rollout::Plan plan = plan_for(fleet, accounts_intent(new_accounts));
  EXPECT_EQ(plan.method, rollout::Method::accounts_only);
  EXPECT_THAT(plan.accounts.undeclared.describe(),
              ElementsAre("QOS old", "account gone", "user zed in gone"));
  EXPECT_EQ(carry_out(fleet, plan).status, Run::Status::applied);
  EXPECT_THAT(fleet.contacted, ElementsAre("ctl"));
  EXPECT_THAT(fleet.events, IsEmpty());
  EXPECT_THAT(
      fleet.database->changes,
      ElementsAre("add qos name=gold Description=x: y = $(z)|w",
                  "modify account where name=a cluster=lab set GrpTRES=cpu=8,node=-1 MaxJobs=-1 QOS=+gold",
                  "add user name=bob account=a cluster=lab"));
}

TEST(AccountsRollout, OnlyTheKindsThatTheFilesOwnArePruned) {
  FakeFleet fleet = accounted_fleet(old_accounts);
  const rollout::Plan plan =
      plan_for(fleet, accounts_intent(new_accounts, {.fleet = {.owns = "qos,accounts"}, .prune = true}));
  EXPECT_THAT(plan.accounts.kept,
              ElementsAre("account gone, which user zed in gone needs", "QOS old, which account gone names"));
  carry_out(fleet, plan);
  EXPECT_THAT(departures(fleet, new_accounts), ElementsAre("QOS old", "account gone", "user zed in gone"));
}

TEST(AccountsRollout, ManyUsersTakeFewCommands) {
  std::string lines;
  for (int account = 0; account < 10; ++account) {
    lines += fmt::format("Parent - 'root'\nAccount - 'a{0}'\nParent - 'a{0}'\n", account);
    for (int user = 0; user < 30; ++user)
      lines +=
          fmt::format("User - 'u{}_{}':Fairshare={}:MaxJobs={}\n", account, user, 2 + user % 5, 1 + user % 3);
  }
  FakeFleet fleet = accounted_fleet();
  carry_out(fleet, plan_for(fleet, accounts_intent(accounts_file("", lines))));
  EXPECT_THAT(departures(fleet, accounts_file("", lines)), IsEmpty());
  EXPECT_EQ(fleet.database->changes.size(), 10 + 10 + 5 * 3U);
}

TEST(AccountsRollout, AQosComesBeforeTheFilesAndALimitOnANewTresAndTheRemovalsAfter) {
  FakeFleet fleet = accounted_fleet(old_accounts);
  const std::string accounts = edited(new_accounts, "cpu=8", "cpu=8,license/x=1");
  EXPECT_THAT(findings_text(plan_for(fleet, accounts_intent(accounts))),
              HasSubstr("the TRES license/x, which"));
  fleet.saboteur = [&](const std::string& host, const remote::Op& op) {
    if (host == "ctl" && op.verb == remote::Verb::start) {
      fleet.database->changes.emplace_back("start slurmctld");
      fleet.database->tres.emplace_back("license/x");
    }
    return Fault::none;
  };
  const std::string conf =
      accounted_conf("Licenses=x:2\nAccountingStorageTRES=license/x\nPartitionName=new Nodes=n1 QOS=gold\n");
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, accounts_intent(accounts, pruning, conf))).status,
            Run::Status::applied);
  using testing::StartsWith;
  EXPECT_THAT(fleet.database->changes,
              ElementsAre(StartsWith("add qos name=gold"), HasSubstr("cpu=8,node=-1"),
                          StartsWith("add user name=bob"), "start slurmctld", HasSubstr("license/x=1"),
                          StartsWith("delete user"), StartsWith("delete account"),
                          StartsWith("delete account"), "delete qos where name=old"));
}

TEST(AccountsRollout, AChangeBySomebodyElseStopsTheRunAndMakesASavedPlanStale) {
  FakeFleet fleet = accounted_fleet(old_accounts);
  const rollout::Intent intent = accounts_intent(new_accounts);
  const rollout::Plan plan = plan_for(fleet, intent);
  const auto saved = rollout::decode_plan(encode_plan(save_plan(facts_for(fleet, intent), plan)));
  const auto staleness = [&] {
    return rollout::staleness(*saved,
                              save_plan(facts_for(fleet, saved->intent), plan_for(fleet, saved->intent)));
  };
  EXPECT_EQ(staleness(), "");
  fleet.database->command({"sacctmgr", "modify", "account", "name=a", "MaxJobs=7"});
  EXPECT_THAT(staleness(), HasSubstr("accounts"));
  const rollout::Outcome outcome = carry_out(fleet, plan);
  EXPECT_EQ(outcome.status, Run::Status::unchanged);
  EXPECT_THAT(outcome.problems, ElementsAre(HasSubstr("somebody has changed account a")));
  EXPECT_EQ(fleet.database->changes.size(), 1U);
}

// Makes the fault at one op of the controller. Returns false when the run has fewer ops.
bool survives(const std::string& conf, Fault fault, bool database_dies, int at, bool resumes) {
  FakeFleet fleet = accounted_fleet(old_accounts);
  const rollout::Plan plan = plan_for(fleet, accounts_intent(new_accounts, pruning, conf));
  int ops = 0;
  fleet.saboteur = [&](const std::string& /*host*/, const remote::Op& op) {
    if (op.verb != remote::Verb::run || op.words[0] != "sacctmgr" || ops++ != at) return Fault::none;
    fleet.database->down = database_dies;
    return fault;
  };
  const rollout::Outcome outcome = carry_out(fleet, plan);
  if (ops <= at) return false;
  fleet.database->down = false;
  SCOPED_TRACE(fmt::format("fault {} at {}: {}", static_cast<int>(fault), at, join(outcome.problems, "; ")));
  if (outcome.status != Run::Status::running) {
    const std::vector<std::string> off =
        departures(fleet, outcome.on_new_files ? new_accounts : old_accounts);
    EXPECT_THAT(off, testing::IsSubsetOf(outcome.accounts_in_doubt));
    if (outcome.status != Run::Status::needs_person) {
      EXPECT_THAT(outcome.accounts_in_doubt, IsEmpty());
      return true;
    }
  }
  fleet.events.clear();
  const rollout::Intent intent = (resumes ? intent_to_resume(fleet) : intent_to_roll_back(fleet)).value();
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, intent)).status, Run::Status::applied);
  EXPECT_THAT(departures(fleet, resumes ? new_accounts : old_accounts), IsEmpty());
  EXPECT_EQ(fleet.slurm.conf, resumes ? conf : accounted_conf());
  if (conf == accounted_conf()) {
    EXPECT_THAT(fleet.events, IsEmpty());
  }
  EXPECT_THAT(facts_for(fleet, intent).site.last_run->accounts_in_doubt, IsEmpty());
  if (resumes && database_dies) {
    carry_out(fleet, plan_for(fleet, intent_to_roll_back(fleet).value()));
    EXPECT_THAT(departures(fleet, old_accounts), IsEmpty());
  }
  return true;
}

TEST(AccountsRollout, AFaultAtAnyCallEndsOldOrNewOrWithAListThatCanBeMended) {
  int runs = 0;
  for (const std::string& conf :
       {accounted_conf(), accounted_conf("PartitionName=new Nodes=n1 QOS=gold\n")}) {
    for (const auto& [fault, dies] :
         {std::pair{Fault::none, true}, std::pair{Fault::fail, false}, std::pair{Fault::crash, false},
          std::pair{Fault::cut_after, false}, std::pair{Fault::interrupt, false}}) {
      for (int at = 0; !HasFailure() && survives(conf, fault, dies, at, ++runs % 2 == 0);) ++at;
    }
  }
  EXPECT_GT(runs, 200);
}

}  // namespace
}  // namespace confc::test
