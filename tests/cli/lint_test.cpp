#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class LintCommand : public ::testing::Test {
 protected:
  LintCommand() { folder.write(".git/HEAD", ""); }

  std::string write_conf(const std::string& more, const std::string& name = "slurm.conf") const {
    return folder.write(name, base + more);
  }

  const std::string base =
      "ClusterName=demo\nSlurmctldHost=ctl1\nSlurmUser=slurm\nStateSaveLocation=/var/spool/"
      "slurmctld\nSelectTypeParameters=CR_Core\n"
      "NodeName=n[1-4] CPUs=8 RealMemory=16000\nPartitionName=batch Nodes=n[1-4] Default=YES\n";
  Folder folder;
};

TEST_F(LintCommand, ReportsASpecsMistakesInEveryFormat) {
  const std::string spec = folder.write(
      "cluster.yaml", "version: 1\ncolour: red\nsettings: {AccountingStoragePass: hunter2, KilWait: 3}\n");
  for (const std::string format : {"text", "json", "sarif", "github"}) {
    const auto run = run_confc({"lint", spec, "--format", format});
    EXPECT_EQ(run.status, 1) << format;
    EXPECT_THAT(run.out, testing::AllOf(HasSubstr("invalid-spec"), HasSubstr("`colour`"),
                                        HasSubstr("`KilWait`"), Not(HasSubstr("hunter2"))));
  }
  const auto shown = run_confc({"show", spec});
  EXPECT_EQ(shown.status, 2);
  EXPECT_THAT(shown.err, testing::AllOf(HasSubstr("cluster.yaml:2:1"), HasSubstr("cluster.yaml:3:")));
  EXPECT_EQ(run_confc({"explain", "invalid-spec"}).status, 0);
  EXPECT_EQ(run_confc({"lint", spec, "--ignore", "invalid-spec"}).status, 2);
}

TEST_F(LintCommand, LeavesNoUploadEmpty) {
  const auto sarif = run_confc({"lint", folder.path("missing.conf"), "--format", "sarif"});
  EXPECT_EQ(sarif.status, 2);
  EXPECT_THAT(sarif.out, HasSubstr("\"executionSuccessful\": false"));
  EXPECT_THAT(run_confc({"lint", folder.path("missing.conf"), "--format", "github"}).out,
              HasSubstr("::error file="));
}

TEST_F(LintCommand, GivesASecondPlaceInEveryFormat) {
  folder.write("more.conf", "NodeName=n2\n");
  const std::string path = write_conf("Include more.conf\n");
  for (const std::string format : {"text", "sarif", "github"}) {
    EXPECT_THAT(run_confc({"lint", path, "--format", format}).out,
                HasSubstr("The first definition is at " + path + ":6."));
  }
  const auto found =
      nlohmann::json::parse(run_confc({"lint", path, "--format", "json"}).out)["diagnostics"][0];
  EXPECT_EQ(found["related"]["file"], path);
  EXPECT_EQ(found["related"]["line"], 6);
}

TEST_F(LintCommand, SaysWhichDefaultPartitionWins) {
  const Outcome run = run_confc({"lint", repository_path("examples/two-queues/slurm.conf")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out,
              ::testing::ContainsRegex("slurm.conf:[0-9]+:[0-9]+: warning: .*cpu_queue.*multiple-defaults"));
  EXPECT_EQ(run_confc({"lint", repository_path("examples/two-queues"), "--strict"}).status, 1);
}

TEST_F(LintCommand, ShowsTheLineACaretAndARemedy) {
  const std::string path = write_conf("\tMaxJobCount: 20000\n");
  const Outcome run = run_confc({"lint", path});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr(path + ":8:2: error: expected `=` after `MaxJobCount`, found `:` [syntax]\n"
                                        "    8 |  MaxJobCount: 20000\n"
                                        "      |  ^^^^^^^^^^^^^^^^^^\n"
                                        "      = Stops slurmctld and slurmd.\n"
                                        "      = Write `MaxJobCount=20000`.\n"));
  const auto found =
      nlohmann::json::parse(run_confc({"lint", "--format", "json", path}).out)["diagnostics"][0];
  EXPECT_EQ(found["rule"], "syntax");
  EXPECT_EQ(found["line"], 8);
  EXPECT_EQ(found["stops"][0], "slurmctld");
  EXPECT_THAT(run_confc({"lint", path, "--format", "github"}).out,
              HasSubstr("::error file=" + path + ",line=8,col=2,"));
}

TEST_F(LintCommand, UnreadableInputGivesOneErrorAndStatus2) {
  for (const std::string& path : {folder.path("missing.conf"),
                                  folder.write("binary.conf", std::string("\x7F"
                                                                          "ELF\0\0\1",
                                                                          7)),
                                  std::string("/dev/zero")}) {
    for (const char* command : {"lint", "show"}) {
      const Outcome run = run_confc({command, path});
      EXPECT_EQ(run.status, 2);
      EXPECT_EQ(run.out, "");
      EXPECT_THAT(run.err, ::testing::MatchesRegex("confc: error: " + path + "[^\n]+\n"));
    }
  }
  std::filesystem::resize_file(folder.write("slurm.conf", ""), (64U << 20U) + 1);
  EXPECT_THAT(run_confc({"lint", folder.path()}).err, HasSubstr("larger than 64 MiB"));
}

TEST_F(LintCommand, BadUsageSuggestsWhatWasMeant) {
  EXPECT_THAT(run_confc({"lnit"}).err, HasSubstr("Did you mean `lint`?"));
  EXPECT_THAT(run_confc({"lint", "--stricr"}).err, HasSubstr("Did you mean `--strict`?"));
  EXPECT_THAT(run_confc({"lint", "--version", "22.05"}).err, HasSubstr("Did you mean `--slurm-version`?"));
  EXPECT_THAT(run_confc({"lint", "--json"}).err, HasSubstr("Did you mean `--format json`?"));
  EXPECT_THAT(run_confc({"lint", "--upgrade-to"}).err, HasSubstr("--upgrade-to needs its RELEASE"));
  EXPECT_THAT(run_confc({"lint", "--fix=no"}).err, HasSubstr("--fix takes no value"));
  EXPECT_THAT(run_confc({"place", "slurm.conf", "-N2"}).err, HasSubstr("go after `--`"));
  EXPECT_THAT(run_confc({"lint", "-"}).err, HasSubstr("Save it as a file"));
  write_conf("");
  EXPECT_THAT(run_confc({"show", folder.path("slrum.conf")}).err, HasSubstr("Did you mean `slurm.conf`?"));
  EXPECT_THAT(run_confc({"lint", "--ignore", "sintax"}).err, HasSubstr("Did you mean `syntax`?"));
  EXPECT_THAT(run_confc({"lint", write_conf(""), "--slurm-version", "22.5"}).err, HasSubstr("22.05"));
  EXPECT_EQ(run_confc({"show"}).status, 2);
}

TEST_F(LintCommand, AFragmentIsLintedThroughEachClusterThatIncludesIt) {
  write_conf("Include ../common/gpu.conf\n", "a/slurm.conf");
  write_conf("NodeName=g1 CPUs=8 RealMemory=16000\nInclude ../common/gpu.conf\n", "b/slurm.conf");
  write_conf("KilWait=3\n", "c/slurm.conf");
  const Outcome run = run_confc({"lint", folder.write("common/gpu.conf", "PartitionName=gpu Nodes=g1\n")});
  EXPECT_THAT(run.out, HasSubstr("[undefined-node]"));
  EXPECT_THAT(run.out, HasSubstr("1 error"));
  EXPECT_THAT(run_confc({"lint", folder.path()}).out, HasSubstr("2 errors"));
  const std::string other = folder.write("nginx.conf", "worker_processes 4;\n");
  EXPECT_EQ(run_confc({"lint", other, "--skip-other-files"}).status, 0);
  EXPECT_THAT(run_confc({"lint", other}).out, HasSubstr("nginx.conf was not checked"));
}

TEST_F(LintCommand, TheProjectFileSetsReleaseLevelsAndIncludePaths) {
  const std::string path =
      write_conf("SelectType=select/cons_res\nInclude /srv/limits.conf\n", "site/slurm.conf");
  folder.write("shared/limits.conf", "PartitionName=other Nodes=n1 Default=YES\n");
  EXPECT_THAT(run_confc({"lint", path}).out, HasSubstr("assuming Slurm 26.05; accepted by 20.11 to 23.02"));
  folder.write(".confc.yaml", "version: 1\nslurm_version: 22.05\ninclude_paths: [shared]\n");
  EXPECT_EQ(run_confc({"lint", path}).status, 0);
  EXPECT_THAT(run_confc({"lint", path, "--slurm-version", "24.11"}).out, Not(HasSubstr("assuming")));
  folder.write(".confc.yaml",
               "slurm_version: 22.05\ninclude_paths: [shared]\nrules:\n  multiple-defaults: error\n");
  EXPECT_EQ(run_confc({"lint", path}).status, 1);
  EXPECT_EQ(run_confc({"lint", path, "--ignore", "multiple-defaults"}).status, 0);
  folder.write(".confc.yaml", "version: 1\nslurm_verison: 22.05\n");
  EXPECT_THAT(run_confc({"lint", path}).err,
              HasSubstr(".confc.yaml:2:1: unknown key `slurm_verison`. Did you mean `slurm_version`?"));
}

TEST_F(LintCommand, DiffPreviewsAndFixWritesThroughASymlinkKeepingTheMode) {
  const std::string real = write_conf("AccountingStoragePass=hunter2\nKillWait: 30\n", "real");
  std::filesystem::permissions(real, std::filesystem::perms(0640));
  std::filesystem::create_symlink(real, folder.path("slurm.conf"));
  const Outcome preview = run_confc({"lint", folder.path(), "--diff"});
  EXPECT_EQ(preview.status, 1);
  EXPECT_THAT(preview.out, HasSubstr("-KillWait: 30\n+KillWait=30\n"));
  EXPECT_THAT(preview.out, Not(HasSubstr("hunter2")));
  EXPECT_EQ(run_confc({"lint", folder.path(), "--fix"}).status, 0);
  EXPECT_EQ(folder.read("real"), base + "AccountingStoragePass=hunter2\nKillWait=30\n");
  EXPECT_EQ(std::filesystem::status(real).permissions(), std::filesystem::perms(0640));
}

TEST_F(LintCommand, AnUpgradeListsOnlyWhatItBreaksAndMendsIt) {
  const std::string path =
      write_conf("SelectType=select/cons_res\nPartitionName=other Nodes=n1 Default=YES\n");
  std::vector<std::string> words{"lint", path, "--slurm-version", "22.05", "--upgrade-to", "23.11"};
  const Outcome run = run_confc(words);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("cons_res"));
  EXPECT_THAT(run.out, HasSubstr("PriorityType is not set, and its default changes"));
  EXPECT_THAT(run.out, Not(HasSubstr("multiple-defaults")));
  words.emplace_back("--fix");
  EXPECT_EQ(run_confc(words).status, 0);
  EXPECT_THAT(folder.read("slurm.conf"), HasSubstr("SelectType=select/cons_tres\n"));
}

TEST_F(LintCommand, AnUpgradeNamesTheReleasesToPassThrough) {
  const auto upgrade = [](const std::string& path, const std::string& from, const std::string& to) {
    return run_confc({"lint", path, "--slurm-version", from, "--upgrade-to", to, "--format", "json"});
  };
  const std::string path = write_conf("");
  EXPECT_EQ(upgrade(path, "23.02", "24.11").status, 0);
  EXPECT_EQ(upgrade(path, "24.11", "24.11").status, 0);
  const Outcome far = upgrade(path, "22.05", "24.11");
  EXPECT_EQ(far.status, 1);
  EXPECT_THAT(far.out, HasSubstr("Upgrade to 23.11, then to 24.11. Each time install slurmdbd first"));
  EXPECT_THAT(upgrade(path, "24.11", "24.05").out, HasSubstr("no downgrade"));
  const Outcome unnamed = run_confc({"lint", path, "--upgrade-to", "24.11", "--format", "json"});
  EXPECT_EQ(unnamed.status, 0);
  EXPECT_THAT(unnamed.out, HasSubstr("only from 23.02 to 24.11"));

  folder.write("slurm.conf", "NoSuchKey=1\n" + base);
  EXPECT_THAT(upgrade(path, "22.05", "24.11").out, HasSubstr("upgrade-path")) << "a mistake in line 1 hid it";
}

TEST_F(LintCommand, ExplainKnowsRulesAndKeys) {
  EXPECT_THAT(run_confc({"explain", "undefined-node"}).out, HasSubstr("Good:"));
  EXPECT_THAT(run_confc({"explain", "selecttype", "--slurm-version", "22.05"}).out, HasSubstr("cons_res"));
  EXPECT_THAT(run_confc({"explain", "SelectTipe"}).err, HasSubstr("Did you mean `SelectType`?"));
  EXPECT_THAT(run_confc({"explain", "select/cons_tres"}).err, HasSubstr("a value of SelectType"));
  EXPECT_THAT(run_confc({"explain", "bf_window"}).err, HasSubstr("a value of SchedulerParameters"));
}

TEST_F(LintCommand, ShowGoesOnWhenOnlySlurmdCannotReadAFile) {
  const std::string path = write_conf("GresTypes=gpu\n");
  folder.write("gres.conf", "Name gpu\n");
  const Outcome run = run_confc({"show", path});
  EXPECT_THAT(run.out, HasSubstr("n[1-4]"));
  EXPECT_THAT(run.err, HasSubstr("would not take this configuration"));
  EXPECT_EQ(run_confc({"show", write_conf("KillWait 3\n")}).status, 2);
}

TEST_F(LintCommand, ShowWarnsOfTextThatSlurmReadsOtherwiseThanItLooks) {
  const Outcome run = run_confc({"show", write_conf("NodeName=m1\u00a0CPUs=4\n")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("slurm.conf:8:12: "));
  EXPECT_EQ(run_confc({"show", write_conf("")}).err, "");
}

TEST(ShowCommand, PrintsTheClusterAsSinfoDoes) {
  EXPECT_EQ(run_confc({"show", repository_path("examples/two-queues/slurm.conf")}).out,
            "PARTITION   AVAIL  TIMELIMIT  NODES  CPUS  S:C:T  MEMORY  GRES    NODELIST\n"
            "gpu_queue   up     infinite   8      8     2:4:1  64000   (null)  gpu[01-08]\n"
            "cpu_queue*  up     infinite   16     8     2:4:1  32000   (null)  cpu[01-16]\n");
  const auto json = nlohmann::json::parse(
      run_confc({"show", repository_path("examples/two-queues"), "--format", "json"}).out);
  EXPECT_EQ(json["nodes"].size(), 24U);
  EXPECT_EQ(json["partitions"][1]["total_cpus"], 128);
  EXPECT_TRUE(json["partitions"][1]["max_time"].is_null());
}

TEST_F(LintCommand, ManyFindingsThatSayTheSameArePrintedAsOne) {
  const std::string path = write_conf("a\nb\nc\n\nd\n");
  const Outcome run = run_confc({"lint", path});
  EXPECT_THAT(run.out, HasSubstr("      = 3 more like it, on lines 9, 10, 12.\n\n4 errors.\n"));
  EXPECT_THAT(run.out, Not(HasSubstr(":9:")));
  EXPECT_EQ(nlohmann::json::parse(run_confc({"lint", path, "--format", "json"}).out)["diagnostics"].size(),
            4U);
  EXPECT_THAT(run_confc({"lint", write_conf("a\nb\nc\n")}).out, HasSubstr(":10:"));
}

TEST_F(LintCommand, SaysWhenTheAssumedReleaseMatteredEvenToAFix) {
  EXPECT_EQ(run_confc({"lint", write_conf("")}).out, "No problems found.\n");
  const std::string path = write_conf("SelectType=select/cons_res\n");
  EXPECT_THAT(run_confc({"lint", path}).out, HasSubstr("26.05 was assumed"));
  EXPECT_THAT(run_confc({"show", path}).err, HasSubstr("slurm.conf:8:12: the plugin `select/cons_res`"));
  EXPECT_THAT(run_confc({"lint", path, "--slurm-version", "26.05"}).out, Not(HasSubstr("was assumed")));
  EXPECT_THAT(run_confc({"lint", path, "--fix"}).out, HasSubstr("26.05 was assumed"));
}

TEST_F(LintCommand, SaysThatALoneFileWasNotCheckedAgainstTheNodes) {
  const Outcome run = run_confc({"lint", folder.write("gres.conf", "Name=gpu File=/dev/nvidia0\n")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("slurm.conf, so nothing was checked against it"));
}

}  // namespace
}  // namespace confc::test
