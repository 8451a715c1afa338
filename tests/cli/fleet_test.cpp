// Bad input to the commands that reach the fleet. Each case ends before any connection is made.
#include <gmock/gmock.h>

#include "cli/fleet/display.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {

TEST(FleetCommands, RefuseBadInputBeforeConnecting) {
  const Folder folder;
  const std::string conf = folder.write("good/slurm.conf", "ClusterName=lab\nSlurmctldHost=localhost\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"apply"}, "needs a CONFIG"},
      {{"apply", folder.path("none.conf")}, "no such file"},
      {{"apply", folder.write("empty/slurm.conf", "")}, "no settings"},
      {{"apply", folder.write("binary/slurm.conf", std::string("\x7f"
                                                               "ELF\0\0\1",
                                                               7))},
       "not a text file"},
      {{"apply", folder.write("cut.plan", R"({"format": "confc plan", "vers)")},
       "cut.plan: this confc plan is damaged"},
      {{"apply", conf, "--nodes", "n[1-"}, "not a host list"},
      {{"apply", conf, "--nodes", ""}, "not a host list"},
      {{"apply", conf, "--keep-backups", "few"}, "--keep-backups"},
      {{"apply", conf, "--slurmd-service=--force"}, "--slurmd-service"},
      {{"apply", conf, "--journal-dir", "here"}, "absolute path"},
      {{"apply", conf, "--timeout", "0"}, "--timeout must be from 1"},
      {{"apply", conf, "--drain", "--no-health-check"}, "--drain needs the queue"},
      {{"apply", "--resume"}, "--controller HOST"},
      {{"plan", conf, "-o", conf}, "not overwritten"},
      {{"status", conf, "--port", "70000"}, "--port"},
      {{"rollback", "yesterday", "--controller", "localhost"}, "not a run"},
      {{"rollback", conf, conf}, "not a run"},
      {{"status", folder.path("cut.plan")}, "this is a saved plan"},
      {{"history", "--no-health-check"}, "--controller HOST"},
  };
  for (const auto& [words, message] : cases) {
    const Outcome outcome = run_confc(words);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  }
}

TEST(FleetCommands, AStepCountsHostsThatWouldFillTheScreen) {
  rollout::Action step{.label = "stop slurmd", .tasks = {{"n1"}, {"n2"}}};
  EXPECT_EQ(cli::step_line(step), "stop slurmd: n[1-2]");
  for (int number = 4; number < 100; number += 2) step.tasks.push_back({"n" + std::to_string(number)});
  EXPECT_EQ(cli::step_line(step), "stop slurmd: 50 hosts");
}

}  // namespace confc::test
