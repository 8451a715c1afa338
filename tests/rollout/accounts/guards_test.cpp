#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "tests/rollout/accounts/samples.h"

namespace confc::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string physics =
    accounts_file("QOS - 'high'\n",
                  "Account - 'physics':QOS='+high'\nParent - 'physics'\n"
                  "User - 'alice':AdminLevel='Administrator'\nUser - 'bob':DefaultQOS='high'\n");
const std::string without_bob = edited(physics, "User - 'bob':DefaultQOS='high'\n", "");

FakeJob& submit_as(FakeFleet& fleet, const std::string& user, const std::string& qos,
                   const std::string& nodes) {
  FakeJob& job = fleet.submit("main", nodes);
  job.user = user;
  job.account = "physics";
  job.qos = qos;
  return job;
}

std::vector<std::string> reasons(const std::vector<rollout::JobRisk>& risks) {
  std::vector<std::string> lines;
  for (const rollout::JobRisk& risk : risks) lines.push_back(risk.job.id + ": " + risk.why);
  return lines;
}

TEST(AccountGuards, WhatHasJobsIsNotDeleted) {
  FakeFleet fleet = accounted_fleet(physics);
  const rollout::Plan early = plan_for(fleet, accounts_intent(without_bob, {.prune = true}));
  submit_as(fleet, "bob", "normal", "");
  const rollout::Plan plan = plan_for(fleet, accounts_intent(without_bob, {.prune = true}));
  EXPECT_THAT(refusals(plan), ElementsAre("in-use"));
  EXPECT_THAT(findings_text(plan), HasSubstr("user bob in physics would be deleted, but has job 1"));
  EXPECT_THAT(carry_out(fleet, early).problems, ElementsAre(HasSubstr("since it now has job 1")));
  EXPECT_THAT(fleet.database->changes, IsEmpty());
}

TEST(AccountGuards, WhatHasRunJobsIsNotDeleted) {
  FakeFleet fleet = accounted_fleet(physics);
  fleet.past_jobs = "alice|physics|main|high\n";
  EXPECT_THAT(refusals(plan_for(fleet, accounts_intent(without_bob, {.prune = true}))), IsEmpty());
  fleet.past_jobs += "bob|physics|main|normal\n";
  EXPECT_THAT(refusals(plan_for(fleet, accounts_intent(without_bob, {.prune = true}))),
              ElementsAre("usage-loss"));
  fleet.saboteur = [](const std::string&, const remote::Op& op) {
    return op.words.size() > 2 && op.words[2].starts_with("{ sacct") ? Fault::fail : Fault::none;
  };
  EXPECT_THAT(findings_text(plan_for(fleet, accounts_intent(without_bob, {.prune = true}))),
              HasSubstr("cannot tell whether"));
}

TEST(AccountGuards, TheLastAdministratorKeepsTheRights) {
  FakeFleet fleet = accounted_fleet(physics);
  const std::string demoted = edited(physics, "'alice':AdminLevel='Administrator'", "'alice'");
  EXPECT_THAT(refusals(plan_for(fleet, accounts_intent(demoted))), ElementsAre("last-admin"));
  EXPECT_THAT(
      refusals(plan_for(fleet, accounts_intent(demoted + "User - 'cy':AdminLevel='Administrator'\n"))),
      IsEmpty());
}

TEST(AccountGuards, AnUndeclaredUserKeepsTheUseOfTheDefaultQos) {
  FakeFleet fleet = accounted_fleet(physics);
  EXPECT_THAT(findings_text(plan_for(fleet, accounts_intent(edited(without_bob, ":QOS='+high'", "")))),
              HasSubstr("user bob in physics could not use its default QOS high"));
}

TEST(AccountGuards, AQosThatOnlyTheDatabaseHasIsNoLintError) {
  FakeFleet fleet = accounted_fleet(physics);
  EXPECT_THAT(refusals(plan_for(fleet, accounts_intent(edited(physics, "QOS - 'high'\n", "")))), IsEmpty());
}

TEST(AccountGuards, AQosIsSharedWithOtherClusters) {
  FakeFleet fleet =
      accounted_fleet(edited(physics, "QOS - 'high'\n", "QOS - 'high'\nQOS - 'theirs'\nQOS - 'spare'\n"));
  fleet.database->other_cluster_qos = {"high", "theirs"};
  const rollout::Plan plan = plan_for(
      fleet, accounts_intent(edited(physics, "QOS - 'high'", "QOS - 'high':MaxJobsPU=1"), {.prune = true}));
  EXPECT_THAT(findings_text(plan),
              HasSubstr("QOS high is shared with cluster far, whose associations have it"));
  EXPECT_THAT(findings_text(plan),
              HasSubstr("QOS spare is shared with cluster far, and would be deleted there too"));
  EXPECT_THAT(plan.accounts.kept, ElementsAre("QOS theirs, which cluster far names"));
}

TEST(AccountGuards, AccountsThatPartitionsNameAreCheckedWithoutAnyAccountsFile) {
  const std::string misspelt = accounted_conf("PartitionName=lab Nodes=n1 AllowAccounts=phisics,root\n");
  FakeFleet fleet = accounted_fleet(physics);
  EXPECT_THAT(refusals(plan_for(fleet, misspelt)), ElementsAre("named-accounts"));
  EXPECT_THAT(findings_text(plan_for(fleet, misspelt)),
              HasSubstr("no account phisics, which partition lab names Did you mean `physics`?"));
  EXPECT_THAT(refusals(plan_for(fleet, edited(misspelt, "phisics", "Physics"))), IsEmpty());
  FakeFleet already = accounted_fleet(physics, misspelt);
  EXPECT_THAT(refusals(plan_for(already, misspelt + "MaxJobCount=9000\n")), IsEmpty());
  EXPECT_THAT(warnings(plan_for(already, misspelt + "MaxJobCount=9000\n")), Contains("named-accounts"));
}

TEST(AccountGuards, ABudgetThatRunningJobsWouldExhaustIsRefused) {
  FakeFleet fleet = accounted_fleet(physics);
  fleet.slurm.time = 601;
  submit_as(fleet, "alice", "normal", "n1").time_limit = "1:00:00";
  fleet.usage =
      "ClusterName=lab Account=physics UserName= Partition= UsageRaw/Norm/Efctv=6000/1/1 GrpWall=N(50) "
      "GrpTRESMins=cpu=N(100)\n";
  const auto ended_by = [&](const std::string& limit) {
    return reasons(
        plan_for(fleet, accounts_intent(edited(physics, "'physics':QOS", "'physics':" + limit + ":QOS")))
            .at_risk);
  };
  EXPECT_THAT(ended_by("GrpTRESMins=cpu=90"), ElementsAre("1: GrpTRESMins of account physics is used up"));
  EXPECT_THAT(ended_by("GrpTRESMins=cpu=160"),
              ElementsAre("1: GrpTRESMins of account physics runs out in 30 minutes"));
  EXPECT_THAT(ended_by("GrpTRESMins=cpu=300"), IsEmpty());
  EXPECT_THAT(ended_by("GrpWall=55"), ElementsAre("1: GrpWall of account physics runs out in 5 minutes"));
  EXPECT_THAT(ended_by("MaxTRESMinsPerJob=cpu=40"),
              ElementsAre("1: MaxTRESMinsPerJob of account physics runs out in 10 minutes"));
  EXPECT_THAT(ended_by("MaxJobs=0"), IsEmpty());
}

TEST(AccountGuards, ANewRightToPreemptEndsJobsOnlyWhileOneWaitsToUseIt) {
  const std::string conf = accounted_conf("PreemptType=preempt/qos\nPreemptMode=CANCEL\n");
  FakeFleet fleet = accounted_fleet(physics, conf);
  const rollout::Intent intent =
      accounts_intent(edited(physics, "QOS - 'high'", "QOS - 'high':Preempt='normal'"), {}, conf);
  submit_as(fleet, "alice", "normal", "n1");
  EXPECT_THAT(refusals(plan_for(fleet, intent)), IsEmpty());
  submit_as(fleet, "bob", "high", "");
  EXPECT_THAT(refusals(plan_for(fleet, intent)), ElementsAre("account-limits"));
  EXPECT_THAT(reasons(plan_for(fleet, intent).at_risk),
              ElementsAre("1: job 2 of QOS high could then preempt it (cancel)"));
}

TEST(AccountGuards, ADatabaseThatCannotBeReadIsNeverTakenForAnEmptyOne) {
  FakeFleet fleet = accounted_fleet(physics);
  fleet.database->down = true;
  const rollout::Plan plan = plan_for(fleet, accounts_intent(physics));
  EXPECT_THAT(refusals(plan), ElementsAre("accounts-unread"));
  EXPECT_THAT(plan.waves, IsEmpty());
}

}  // namespace
}  // namespace confc::test
