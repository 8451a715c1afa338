#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/source/glob.h"
#include "rollout/plan/drift.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

class FleetFiles : public testing::Test {
 protected:
  static constexpr unsigned none = 0;

  void boot(const std::string& more) {
    conf = fleet_conf("n[1-2]", more);
    fleet = FakeFleet(conf);
  }

  void put(const std::string& name, const std::string& bytes, unsigned mode,
           const std::string& owner = "root:root",
           const std::vector<std::string>& hosts = {"ctl", "n1", "n2"}) {
    for (const std::string& host : hosts) {
      fleet.files(host)["/etc/slurm/" + name] = bytes;
      fleet.copy(host, "/etc/slurm/" + name) = {.mode = mode, .owner = owner};
    }
  }

  rollout::Intent intent(const std::vector<ManagedFile>& files, const std::string& more = {}) const {
    rollout::Intent wanted = intent_for(conf + more);
    wanted.files.insert(wanted.files.end(), files.begin(), files.end());
    return wanted;
  }

  void apply(const rollout::Intent& wanted) {
    const rollout::Plan plan = plan_for(fleet, wanted);
    ASSERT_THAT(refusals(plan), testing::IsEmpty()) << findings_text(plan);
    ASSERT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
  }

  unsigned mode(const std::string& host, const std::string& name) {
    const std::string path = "/etc/slurm/" + name;
    return fleet.files(host).contains(path) ? fleet.copy(host, path).mode : none;
  }

  std::vector<std::string> matched(const std::string& host, const std::string& pattern) {
    std::vector<std::string> names;
    for (const auto& [path, bytes] : fleet.files(host)) {
      if (glob_matches("/etc/slurm/" + pattern, path)) names.push_back(file_name_of(path));
    }
    return names;
  }

  // All that status and plan could print of the files.
  std::string shown(const rollout::Intent& wanted) {
    const rollout::FleetFacts facts = facts_for(fleet, wanted);
    const rollout::Plan plan = plan_for(fleet, wanted);
    std::vector<rollout::HostGroup> groups = rollout::group_hosts(facts, wanted.files);
    groups.insert(groups.end(), plan.drift.begin(), plan.drift.end());
    groups.push_back({.changes = plan.changes});
    std::string text = findings_text(plan);
    for (const rollout::HostGroup& group : groups) {
      for (const rollout::FileDrift& file : group.files)
        text += file.name + " " + file.what + file.patch + "\n";
      for (const diff::Change& change : group.changes) text += diff::describe(change) + change.patch + "\n";
    }
    return text;
  }

  std::string conf = fleet_conf("n[1-2]");
  FakeFleet fleet{conf};
};

TEST_F(FleetFiles, NoPatternEverMatchesABackup) {
  boot("Prolog=/etc/slurm/prolog.d/*\n");
  put("prolog.d/a", "old", 0755);
  put("prolog.d/a.bak20260101000000", "older", 0755);
  put("prolog.d/retired", "x", 0755);
  put("plugstack.conf", "include plugstack.conf.*\n", 0644);
  auto wanted =
      intent({{"prolog.d/a", "new", {}, {.mode = 0755}}, {"plugstack.conf", "# none\n"}}, "KillWait=9\n");
  wanted.own_patterns = {"prolog.d/*"};
  EXPECT_THAT(shown(wanted),
              testing::AllOf(testing::HasSubstr("retired is not among the files, but Slurm still"),
                             testing::HasSubstr("000000 is a backup")));
  EXPECT_THAT(findings_text(plan_for(fleet, wanted)), testing::HasSubstr("prolog.d/* still matches it"));
  wanted.options.prune = true;
  apply(wanted);
  EXPECT_THAT(matched("n1", "prolog.d/*"), testing::ElementsAre("a"));
  EXPECT_THAT(matched("n1", "prolog.d/.backups/*"), testing::SizeIs(3));
  EXPECT_THAT(matched("n1", "plugstack.conf.*"), testing::IsEmpty());
  EXPECT_THAT(matched("n1", "slurm.conf.bak*"), testing::SizeIs(1));

  apply(*intent_to_roll_back(fleet));
  EXPECT_THAT(matched("n2", "prolog.d/*"), testing::ElementsAre("a", "retired"));
  EXPECT_EQ(fleet.files("n2")["/etc/slurm/prolog.d/a"], "old");
  EXPECT_EQ(mode("n2", "prolog.d/retired"), 0755U);
}

TEST_F(FleetFiles, OldBackupsMoveAlthoughNothingElseChangesAndAnotherToolsScriptsStay) {
  boot("Epilog=/etc/slurm/epilog.d/*\n");
  put("epilog.d/theirs", "x", 0755);
  put("epilog.d/theirs.bak20260101000000", "x", 0755, "root:root", {"n2"});
  auto wanted = intent({});
  wanted.options.prune = true;
  apply(wanted);
  EXPECT_THAT(matched("n2", "epilog.d/*"), testing::ElementsAre("theirs"));
}

TEST_F(FleetFiles, APatternForHiddenFilesIsRefused) {
  EXPECT_THAT(
      refusals(plan_for(fleet, intent({{"p.d/.a", "", {}, {.mode = 0755}}}, "Prolog=/etc/slurm/p.d/.*\n"))),
      testing::ElementsAre("files"));
}

TEST_F(FleetFiles, AnExistingFileKeepsItsOwnerAndModeButForTheExecuteBit) {
  put("plugstack.conf", "# old\n", 0644);
  put("tool", "old", 0640, "root:admins");
  put("tool", "old", 0600, "slurm:slurm", {"n2"});
  const FileCopy by_umask{.mode = 0600, .private_by_umask = true};
  apply(intent({{"plugstack.conf", "# new\n", {}, by_umask}, {"tool", "new", {}, {.mode = 0755}}}));
  EXPECT_EQ(mode("n1", "plugstack.conf"), 0644U);
  EXPECT_EQ(mode("n1", "tool"), 0750U);
  EXPECT_EQ(mode("n2", "tool"), 0700U);
  EXPECT_EQ(fleet.copy("n1", "/etc/slurm/tool").owner, "root:admins");
}

TEST_F(FleetFiles, ANewFileGetsWhatItsReadersNeedAndOnlyTheControllerGetsItsOwn) {
  const FileCopy by_umask{.mode = 0600, .private_by_umask = true};
  apply(intent({{"job_submit.lua", "", {}, by_umask},
                {"prolog", "", {}, by_umask},
                {"task", "", {}, {.mode = 0775}},
                {"resume", "API_TOKEN=abc\n", {}, {.mode = 0755}},
                {"jwt", "k", 0400, {}, true},
                {"notes", "", {}, {.mode = 0666}, true}},
               "Prolog=/etc/slurm/prolog\nTaskProlog=/etc/slurm/task\nPrologSlurmctld=/etc/slurm/resume\n"
               "AuthAltTypes=auth/jwt\nAuthAltParameters=jwt_key=/etc/slurm/jwt\n"));
  const std::map<std::string, std::pair<unsigned, unsigned>> modes{
      {"job_submit.lua", {0600, none}}, {"prolog", {0700, 0700}}, {"task", {0755, 0755}},
      {"resume", {0700, none}},         {"jwt", {0400, none}},    {"notes", {0644, 0644}}};
  for (const auto& [name, expected] : modes)
    EXPECT_EQ(std::pair(mode("ctl", name), mode("n1", name)), expected) << name;
  for (const std::string name : {"job_submit.lua", "resume", "jwt"})
    EXPECT_EQ(fleet.copy("ctl", "/etc/slurm/" + name).owner, "slurm:slurm");
  EXPECT_EQ(fleet.copy("n1", "/etc/slurm/prolog").owner, "root:root");
}

TEST_F(FleetFiles, ALateHostGetsTheControllersModeAndOwner) {
  put("acct_gather.conf", "", 0640, "slurm:admins", {"ctl", "n1"});
  apply(intent({{"acct_gather.conf", ""}}));
  EXPECT_EQ(mode("n2", "acct_gather.conf"), 0640U);
  EXPECT_EQ(fleet.copy("n2", "/etc/slurm/acct_gather.conf").owner, "slurm:admins");
}

TEST_F(FleetFiles, APrivateFileIsNeverSilentlyMadePublic) {
  ManagedFile include{"db.conf", "JobCompPass=hunter2\n", {}, {.mode = 0600}};
  const auto plan = plan_for(fleet, intent({include}, "Include db.conf\n"));
  EXPECT_THAT(refusals(plan), testing::ElementsAre("modes"));
  EXPECT_THAT(findings_text(plan), testing::HasSubstr("extra_files: [{path: db.conf, mode: 0644}]"));

  const ManagedFile unknown{"notes", "", {}, {.mode = 0600, .private_by_umask = true}, true};
  EXPECT_THAT(refusals(plan_for(fleet, intent({unknown}))), testing::ElementsAre("modes"));

  put("tool", "true\n", 0755);
  EXPECT_THAT(refusals(plan_for(fleet, intent({{"tool", "MYSQL_PWD=hunter2\n", {}, {.mode = 0700}}}))),
              testing::ElementsAre("modes"));

  include.mode = 0600;
  apply(intent({include}, "Include db.conf\n"));
  EXPECT_EQ(mode("n1", "db.conf"), 0600U);
  EXPECT_EQ(fleet.copy("ctl", "/etc/slurm/db.conf").owner, "slurm:slurm");
}

TEST_F(FleetFiles, AModeThatWouldBreakSlurmIsRefused) {
  put("job_submit.lua", "", 0644);
  EXPECT_THAT(findings_text(plan_for(fleet, intent({{"job_submit.lua", "", 0600}}))),
              testing::HasSubstr("slurmctld could no longer read"));
  EXPECT_THAT(findings_text(plan_for(fleet, intent({{"p.d/README", ""}}, "Prolog=/etc/slurm/p.d/*\n"))),
              testing::HasSubstr("would not be executable"));
}

TEST_F(FleetFiles, RollbackAfterAChangeOfModeUndoesThatRunAlone) {
  put("tool", "x", 0744);
  conf += "KillWait=9\n";
  apply(intent({{"tool", "x", {}, {.mode = 0755}}}));
  for (const ManagedFile& file : {ManagedFile{"tool", "x", 0700}, ManagedFile{"tool", "x"}}) {
    const auto plan = plan_for(fleet, intent({file}));
    ASSERT_THAT(plan.changes, testing::SizeIs(1));
    EXPECT_EQ(plan.changes[0].needs, diff::Needs::nothing);
    apply(intent({file}));
    EXPECT_EQ(mode("n1", "tool"), file.mode.value_or(0644));
    apply(*intent_to_roll_back(fleet));
    EXPECT_EQ(mode("n1", "tool"), 0744U);
    EXPECT_EQ(fleet.files("n1")[conf_path], conf);
  }
}

TEST_F(FleetFiles, RollbackKeepsAPrologThatOnlyTheNodesHad) {
  boot("Prolog=/etc/slurm/prolog\n");
  put("prolog", "old", 0755, "root:root", {"n1", "n2"});
  apply(intent({{"prolog", "new", {}, {.mode = 0755}}}));
  apply(*intent_to_roll_back(fleet));
  EXPECT_EQ(fleet.files("n1")["/etc/slurm/prolog"], "old");
}

TEST_F(FleetFiles, AConfiglessNodeGetsOnlyWhatSlurmDoesNotServe) {
  boot("SlurmctldParameters=enable_configless\n");
  fleet.make_configless("n1");
  const auto wanted =
      intent({{"prolog", "x", {}, {.mode = 0755}}, {"plugstack.conf", ""}}, "Prolog=/etc/slurm/prolog\n");
  apply(wanted);
  EXPECT_THAT(matched("n1", "*"), testing::ElementsAre("prolog"));
  fleet.files("n1").clear();
  EXPECT_THAT(shown(wanted), testing::HasSubstr("prolog is missing"));
}

TEST_F(FleetFiles, WhatOthersCannotReadOnAHostIsNeverShown) {
  boot("Include db.conf\n");
  put("db.conf", "JobCompUser=hunter1\n", 0600, "slurm:slurm");
  put("db.conf", "JobCompUser=hunter2\n", 0600, "slurm:slurm", {"n2"});
  put("tool", "hunter3\n", 0755);
  put("tool", "hunter4\n", 0700, "root:root", {"n1"});
  put("jwt_hs256.key", "hunter5\n", 0644);
  put("open", "one\nmysql -phunter6\n", 0644);
  const std::string text = shown(intent({{"db.conf", "JobCompUser=hunter7\n"},
                                         {"tool", "hunter8\n", {}, {.mode = 0755}},
                                         {"jwt_hs256.key", "hunter9\n"},
                                         {"open", "two\nmysql -phunter6\n"}}));
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("hunter")));
  EXPECT_THAT(text, testing::AllOf(testing::HasSubstr("JobCompUser (hidden)"), testing::HasSubstr("+two")));
}

TEST_F(FleetFiles, ANodesOwnPrivateCopyOfAMainFileIsNotShown) {
  put("slurm.conf", conf + "# hunter\n", 0600, "root:root", {"n2"});
  EXPECT_THAT(shown(intent({})), testing::AllOf(testing::HasSubstr("slurm.conf differs"),
                                                testing::Not(testing::HasSubstr("hunter"))));
}

TEST_F(FleetFiles, AHostWhoseModesOrMatchesCannotBeReadStopsTheRun) {
  boot("Prolog=/etc/slurm/prolog.d/*\n");
  put("prolog.d/a", "old", 0700);
  for (const remote::Verb verb : {remote::Verb::access, remote::Verb::matches}) {
    for (const Fault fault : {Fault::fail, Fault::garble, Fault::truncate}) {
      fleet.saboteur = [&](const std::string& host, const remote::Op& op) {
        return host == "n1" && op.verb == verb ? fault : Fault::none;
      };
      EXPECT_THAT(refusals(plan_for(fleet, intent({{"prolog.d/a", "new", {}, {.mode = 0755}}}))),
                  testing::Contains("unreachable"));
    }
  }
}

TEST_F(FleetFiles, ARolloutOfSlurmConfAsksNoNodeAboutModes) {
  std::vector<std::string> asked;
  fleet.saboteur = [&](const std::string& host, const remote::Op& op) {
    if (op.verb == remote::Verb::access || op.verb == remote::Verb::matches) asked.push_back(host);
    return Fault::none;
  };
  apply(intent({}, "KillWait=9\n"));
  EXPECT_THAT(asked, testing::ElementsAre("ctl"));
}

TEST_F(FleetFiles, AChangedSharedKeyIsRefusedWithTheSteps) {
  for (const std::string name : {"munge.key", "slurm.key", "slurm.jwks"}) {
    put(name, "one", 0600);
    EXPECT_THAT(refusals(plan_for(fleet, intent({{name, "one"}}))), testing::IsEmpty());
    const auto plan = plan_for(fleet, intent({{name, "two"}}));
    EXPECT_THAT(refusals(plan), testing::Contains("keys"));
    EXPECT_THAT(findings_text(plan), testing::HasSubstr("3. Copy the key to every host"));
  }
}

}  // namespace
}  // namespace confc::test
