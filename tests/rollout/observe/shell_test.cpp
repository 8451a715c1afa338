#include "rollout/observe/shell.h"

#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "remote/hosts/protocol.h"
#include "remote/hosts/shell_hosts.h"
#include "rollout/observe/start_options.h"
#include "tests/remote/hosts/local_shells.h"
#include "tests/support/folder.h"

namespace confc::rollout {
namespace {

Reply in_a_shell(const std::string& variables, const std::string& path, std::vector<std::string> command) {
  const auto hosts = remote::make_shell_hosts(std::make_unique<test::LocalShells>(variables + " exec sh -s"),
                                              {.path = path, .additions = slurm_shell_functions()});
  return hosts->ask("a", {attempt(std::move(command))}, Seconds{120});
}

TEST(SlurmShell, TheUsersHabitsDoNotFilterTheQueue) {
  const Reply reply =
      in_a_shell("SQUEUE_LICENSES=x SQUEUE_STATES=R SQUEUE_PRIORITY=1 SQUEUE_USERS=me", "", {"env"});
  EXPECT_THAT(reply.answers.at(0).text, testing::AllOf(testing::HasSubstr("SLURM_TIME_FORMAT=%s"),
                                                       testing::Not(testing::HasSubstr("SQUEUE_"))));
}

TEST(SlurmShell, AWatchdogUndrainsOnlyWhatStillHasItsReason) {
  test::Folder folder;
  for (const auto& [name, text] : {std::pair{"sinfo", "printf 'n[1-2] confc: run 1\\nn3 Low disk space\\n'"},
                                   std::pair{"scontrol", "echo \"$*\""}}) {
    std::filesystem::permissions(folder.write(name, fmt::format("#!/bin/sh\n{}\n", text)),
                                 std::filesystem::perms::owner_all);
  }
  EXPECT_EQ(in_a_shell("", folder.path("."), {"eval", "undrain 'n[1-3]' 'confc: run '"}).answers.at(0).text,
            "update NodeName=n[1-2] State=UNDRAIN\n");
}

TEST(StartOptions, AreThoseOfTheUnitAndItsVariablesOrElseOfTheProcess) {
  Service service{.unit_command = "/usr/sbin/slurmd -D $OPTIONS", .command = "/usr/sbin/slurmd -Dv"};
  EXPECT_EQ(start_options(service, slurmd), "D");
  service.unit_environment = "A=1 \"OPTIONS=-c -v\"";
  EXPECT_EQ(start_options(service, slurmd), "Dcv");
  service.file_variables = {"OPTIONS=-M", "OPTIONS=\"-b -Z --conf 'Feature=a -c' -Nbc\""};
  EXPECT_EQ(start_options(service, slurmd), "DbZN");
  service.unit_command = "/opt/start-node";
  EXPECT_EQ(start_options(service, slurmd), "Dv");
}

}  // namespace
}  // namespace confc::rollout
