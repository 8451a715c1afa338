#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "rollout/needs/need.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A fleet on which one host lacks one path.
class LackingFleet : public FakeFleet {
 public:
  using FakeFleet::FakeFleet;

  std::vector<remote::Reply> exchange(const std::vector<remote::Order>& orders,
                                      remote::Seconds limit) override {
    std::vector<remote::Reply> replies = FakeFleet::exchange(orders, limit);
    for (std::size_t i = 0; i < orders.size(); ++i) {
      for (std::size_t k = 0; k < replies[i].answers.size(); ++k) {
        if (orders[i].host == host && orders[i].ops[k].verb == remote::Verb::usable)
          replies[i].answers[k].text = faults(orders[i].ops[k].words) + ending;
      }
    }
    return replies;
  }

  std::string host = "n2";
  std::string path;
  std::string ending = "/\n";

 private:
  std::string faults(const std::vector<std::string>& words) const {
    std::string text;
    for (std::size_t at = 5; at < words.size(); at += 3) {
      if (words[at] == path && words[at - 2] != "reach")
        text += fmt::format("{} does not exist\n", at / 3 - 1);
    }
    return text;
  }
};

// "run slurm /opt/x"
std::vector<std::string> needs_on(const std::string& host, const std::string& lines,
                                  const std::string& version = "22.05.8") {
  FakeFleet fleet(fleet_conf());
  fleet.version = version;
  const auto intent = intent_for(fleet_conf("n[1-3]", lines));
  const auto facts = facts_for(fleet, intent);
  std::vector<std::string> needs;
  for (const rollout::HostNeed& need : rollout::needs_of(facts, intent, *facts.host(host))) {
    if (need.is_new) needs.push_back(fmt::format("{} {} {}", to_string(need.test), need.user, need.path));
  }
  return needs;
}

TEST(Needs, GoToTheHostAndTheUserThatHaveThem) {
  const std::string lines =
      "Prolog=/opt/p\nTaskProlog=/opt/t\nMailProg=/opt/m\nSlurmdLogFile=/logs/%n/"
      "d.log\nJobSubmitPlugins=lua\n"
      "TaskPlugin=affinity,task/cgroup\n";
  EXPECT_THAT(needs_on("n1", lines),
              ElementsAre("run  /opt/p", "run 65534:65534 /opt/t", "library  task_affinity.so",
                          "library  task_cgroup.so", "folder  /logs/n1"));
  EXPECT_THAT(needs_on("ctl", lines), ElementsAre("run slurm /opt/m", "read slurm /etc/slurm/job_submit.lua",
                                                  "load  job_submit_lua.so"));
}

TEST(Needs, NameOnlyPluginsThatHaveAFile) {
  const std::string lines =
      "AuthType=auth/slurm\nCredType=cred/slurm\nSwitchType=switch/none\n"
      "TopologyPlugin=topology/default\nJobContainerType=job_container/tmpfs\n";
  EXPECT_THAT(needs_on("n1", lines, "24.11.5"),
              ElementsAre("library  auth_slurm.so", "library  job_container_tmpfs.so"));
  EXPECT_THAT(needs_on("n1", lines, "26.05.3"),
              ElementsAre("library  auth_slurm.so", "library  namespace_tmpfs.so"));
}

TEST(Needs, RefuseWhatTheChangeBringsAndWarnOfTheRest) {
  const std::string with_prolog = fleet_conf("n[1-3]", "Prolog=/opt/p\n");
  LackingFleet fleet(fleet_conf());
  fleet.path = "/opt/p";
  EXPECT_THAT(findings_text(plan_for(fleet, with_prolog)),
              HasSubstr("needs: n2: /opt/p, which Prolog names, does not exist"));
  EXPECT_THAT(refusals(plan_for(fleet, with_prolog)), ElementsAre("needs"));
  EXPECT_FALSE(plan_for(fleet, with_prolog, {.overrides = {"--allow-unmet-needs"}}).refused());

  LackingFleet already(with_prolog);
  already.path = "/opt/p";
  const auto plan = plan_for(already, with_prolog + "KillWait=40\n");
  EXPECT_THAT(refusals(plan), IsEmpty());
  EXPECT_THAT(warnings(plan), Contains("needs"));
  already.path = "select_cons_tres.so";
  already.host = "ctl";
  EXPECT_THAT(refusals(plan_for(already, with_prolog + "KillWait=40\n")), ElementsAre("needs"));
}

TEST(Needs, AreMetByAShippedFileThatItsUserCanRun) {
  LackingFleet fleet(fleet_conf());
  fleet.path = "/etc/slurm/task.sh";
  auto intent = intent_for(fleet_conf("n[1-3]", "TaskProlog=/etc/slurm/task.sh\n"));
  intent.files.push_back({"task.sh", "#!/bin/sh\n", 0755});
  EXPECT_THAT(refusals(plan_for(fleet, intent)), IsEmpty());
  intent.files.back().mode = 0700;
  EXPECT_THAT(findings_text(plan_for(fleet, intent)),
              HasSubstr("with mode 0700 cannot be run by ordinary users"));
}

TEST(Needs, AreNotMetByAnAnswerThatBreaksOff) {
  LackingFleet fleet(fleet_conf());
  fleet.ending = "";
  EXPECT_THAT(findings_text(plan_for(fleet, fleet_conf("n[1-3]", "Prolog=/opt/p\n"))),
              HasSubstr("n2: cannot tell whether"));
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-3]", "Prolog=/opt/p\n"))), ElementsAre("needs"));
}

}  // namespace
}  // namespace confc::test
