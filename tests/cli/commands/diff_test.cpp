#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/render/json.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::cli {
namespace {

using testing::HasSubstr;

class DiffCommand : public testing::Test {
 protected:
  std::string site(const std::string& name, const std::string& rest) const {
    return folder.write(name + "/slurm.conf", "ClusterName=site\nSlurmctldHost=head\n" + rest);
  }

  test::Folder folder;
};

TEST_F(DiffCommand, IsSilentForTheSameMeaning) {
  site("new", "nodename=n1\r\nnodename=n2\r\n");
  const auto outcome = test::run_confc({"diff", site("old", "NodeName=n[1-2]\n"), folder.path("new")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out + outcome.err, "");
}

TEST_F(DiffCommand, PutsTheDangerFirst) {
  const auto outcome =
      test::run_confc({"diff", site("old", "KillWait=5\nNodeName=n[1-2]\n"),
                       site("new", "KillWait=6\nNodeName=n1\n"), "--slurm-version", "24.11"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            "needs reconfigure, may lose jobs: Jobs that run on these nodes or name them fail.\n"
            "  - node n2 removed\n"
            "needs reconfigure: The daemons reread it on a reconfigure.\n"
            "  ~ KillWait 5 → 6\n\n"
            "Slurm 24.11: 2 changes need a reconfigure, and 1 may lose jobs.\n");
}

TEST_F(DiffCommand, PrintsJson) {
  const auto outcome = test::run_confc({"diff", site("old", ""), site("new", "SelectType=select/cons_tres\n"),
                                        "--slurm-version", "22.05", "--format", "json"});
  const Json changes = Json::parse(outcome.out).at("changes");
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].at("subject"), "SelectType");
  EXPECT_EQ(changes[0].at("old"), "select/linear");
  EXPECT_EQ(changes[0].at("new"), "select/cons_tres");
  EXPECT_EQ(changes[0].at("needs"), "restart");
  EXPECT_EQ(changes[0].at("may_lose_jobs"), true);
}

TEST_F(DiffCommand, KeepsValuesAsTextInMarkdown) {
  const auto outcome = test::run_confc(
      {"diff", site("old", ""), site("new", "MailDomain=a|`b`<img>\n"), "--format", "markdown"});
  EXPECT_THAT(outcome.out, HasSubstr("\n| `` MailDomain unset → a\\|`b`<img> `` | reconfigure | no | "));
}

TEST_F(DiffCommand, RefusesWhatItCannotRead) {
  const std::string good = site("old", "");
  const auto broken = test::run_confc({"diff", good, site("new", "NodeName=n1 stray\n")});
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("new/slurm.conf:3:"));
  EXPECT_EQ(test::run_confc({"diff", good, folder.path("missing")}).status, 2);
  EXPECT_EQ(test::run_confc({"diff", good, good, good}).status, 2);
  EXPECT_EQ(test::run_confc({"diff", good, folder.write("dbd/slurmdbd.conf", "StoragePass=x\n")}).status, 2);
}

TEST_F(DiffCommand, WarnsOfAnIncludeThatItLacks) {
  const auto outcome =
      test::run_confc({"diff", site("old", "Include /srv/x.conf\n"), site("new", "Include /srv/x.conf\n")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("so it is not compared"));
}

TEST_F(DiffCommand, ReadsABackupAsTheFileThatItCopies) {
  site("etc", "NodeName=n1 Gres=gpu:1\n");
  const auto outcome = test::run_confc({"diff", folder.write("etc/gres.conf.bak1", "Name=gpu File=/dev/g0\n"),
                                        folder.write("etc/gres.conf", "Name=gpu File=/dev/g1\n")});
  EXPECT_THAT(outcome.out, HasSubstr("File /dev/g0 → /dev/g1 of GRES gpu on n1\n"));
  EXPECT_THAT(outcome.out, HasSubstr("1 change needs"));
}

TEST_F(DiffCommand, ComparesExtraFilesThatEitherSideLists) {
  folder.write("old/prolog", "one\n");
  folder.write("new/prolog", "one\n");
  folder.write("new/.confc.yaml", "version: 1\nextra_files: [prolog]\n");
  EXPECT_EQ(test::run_confc({"diff", site("old", ""), site("new", "")}).status, 0);
  folder.write("new/prolog", "two\n");
  EXPECT_THAT(test::run_confc({"diff", folder.path("old"), folder.path("new")}).out,
              HasSubstr("      -one\n      +two\n"));
}

TEST_F(DiffCommand, ReadsALoneFileAmongThoseOfTheOtherSide) {
  const std::string conf = site("etc", "GresTypes=gpu\nNodeName=n1 Gres=gpu:1\n");
  const std::string gres = folder.write("etc/gres.conf", "Name=gpu File=/dev/g0\n");
  const std::string lone = folder.write("tmp/gres.conf", "Name=gpu File=/dev/g1\n");
  const auto outcome = test::run_confc({"diff", gres, lone});
  EXPECT_THAT(outcome.out, HasSubstr("File /dev/g0 → /dev/g1 of GRES gpu on n1\n"));
  EXPECT_THAT(outcome.out, HasSubstr(": 1 change needs"));
  EXPECT_THAT(test::run_confc({"diff", conf, folder.path("tmp")}).err,
              HasSubstr("tmp: this folder holds no slurm.conf"));
  EXPECT_THAT(test::run_confc({"diff", conf, gres}).err, HasSubstr("compared with itself"));
  folder.write("tmp/gres.conf", "Name gpu\n");
  EXPECT_THAT(test::run_confc({"diff", gres, lone}).err, HasSubstr("tmp/gres.conf:1:"));
}

TEST_F(DiffCommand, CountsTheChangesThatNeedTheMost) {
  const auto outcome =
      test::run_confc({"diff", site("old", "NodeName=n1\n"), site("new", "KillWait=6\nNodeName=n[1-2]\n"),
                       "--slurm-version", "22.05"});
  EXPECT_THAT(outcome.out, HasSubstr(": 1 of 2 changes needs a restart.\n"));
}

}  // namespace
}  // namespace confc::cli
