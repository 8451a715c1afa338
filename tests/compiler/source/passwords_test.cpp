#include "compiler/source/passwords.h"

#include <gmock/gmock.h>

#include "compiler/workspace/input.h"

namespace confc {
namespace {

TEST(Passwords, EverySpellingIsLeftOnTheHostAndComesBack) {
  for (const std::string line :
       {"StoragePass=hunter2\n", "  storagepass = \"my hunter2 #1\" # ours\r\n", "StoragePass=x#hunter2",
        "StoragePass=x\\\nhunter2\n", "#StoragePass=hunter2\nStoragePass=hunter3\n",
        "JobCompPass=hunter2\nJobCompPass=hunter3\n", "JobCompLoc=https://slurm:hunter2@es/jobs\n",
        "ProfileInfluxDBPass=hunter2\n"}) {
    const std::string left = leave_passwords_on_host("A=1\n" + line);
    EXPECT_THAT(left, testing::Not(testing::HasSubstr("hunter")));
    EXPECT_EQ(with_passwords_from(left, "A=2\n" + line), "A=1\n" + line);
  }
  const std::string harmless =
      "AccountingStoragePass=/run/munge2\nStoragePassScript=/a\nStoragePass=\nJobCompLoc=/var/log/a\n";
  EXPECT_EQ(leave_passwords_on_host(harmless), harmless);
}

TEST(Passwords, APlaceholderNeverBecomesThePassword) {
  EXPECT_FALSE(with_passwords_from("StoragePass=(on-host)\n", "#StoragePass=old\n"));
  EXPECT_FALSE(with_passwords_from("StoragePass=(on-host)\n", "StoragePass=(on-host)\n"));
  EXPECT_EQ(with_passwords_from("StoragePass=\"(on-host)\"\n", "StoragePass=a\n"), "StoragePass=a\n");
  EXPECT_FALSE(with_passwords_from(file_on_host, ""));
  EXPECT_EQ(with_passwords_from(file_on_host, "script"), "script");
}

TEST(Passwords, LintWarnsOnlyOfOneThatGitWouldTake) {
  const auto warns = [](std::map<std::string, std::string> files) {
    files["/site/etc/slurm.conf"] = "ClusterName=a\nSlurmctldHost=b\n";
    files["/site/etc/slurmdbd.conf"] =
        "DbdHost=b\nStorageType=accounting_storage/mysql\nStoragePass=hunter2\n";
    const auto found = lint_input(workspace::load_input(MemoryFileSystem(files), "/site/etc").value());
    return std::ranges::count(found, "committed-password", &Diagnostic::rule) != 0;
  };
  EXPECT_FALSE(warns({}));
  for (const char* list : {"", "/slurmdbd.conf", "slurmdbd.conf/", "*.conf\n!slurmdbd.*"})
    EXPECT_TRUE(warns({{"/site/.git/HEAD", ""}, {"/site/.gitignore", list}})) << list;
  for (const char* list : {"slurmdbd.conf", "etc/", "/etc/slurmdbd.*", "**/slurmdbd.conf"})
    EXPECT_FALSE(warns({{"/site/.git/HEAD", ""}, {"/site/.gitignore", list}})) << list;
}

}  // namespace
}  // namespace confc
