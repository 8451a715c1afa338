#include "compiler/source/text.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "compiler/lint/example.h"
#include "compiler/lint/fix.h"
#include "compiler/lint/lint.h"
#include "compiler/lint/rule.h"
#include "tests/support/cluster.h"

namespace confc::lint {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using TextFiles = std::map<std::string, std::string>;

const std::string quiet_conf =
    "ClusterName=demo\nSlurmctldHost=ctl1\nSlurmUser=slurm\nStateSaveLocation=/var/spool/slurmctld\n"
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n"
    "NodeName=n[1-4] CPUs=8 RealMemory=16000\nPartitionName=batch Nodes=n[1-4] Default=YES\n";

std::string replaced_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::vector<std::string> findings_in(const std::string& conf, Release release = newest_release) {
  return test::findings_of("--- slurm.conf\n" + conf, release);
}

TextFiles fixed_fully(TextFiles files, Release release = newest_release) {
  for (int round = 0; round < 16; ++round) {
    const Cluster cluster = test::cluster_of_files(files, release);
    const TextFiles changed = apply_safe_fixes(*cluster.config, check(cluster));
    if (changed.empty()) return files;
    for (const auto& [path, bytes] : changed) files[path] = bytes;
  }
  return {{"never settles", ""}};
}

std::string fixed_conf(const std::string& conf) {
  return fixed_fully({{"slurm.conf", conf}}).at("slurm.conf");
}

TEST(LintText, FilesThatSlurmReadsAreClean) {
  EXPECT_THAT(findings_in(quiet_conf), IsEmpty());
  EXPECT_THAT(findings_in(replaced_all(quiet_conf, "\n", "\r\n")), IsEmpty());
  EXPECT_THAT(findings_in(replaced_all(quiet_conf, " ", "\t")), IsEmpty());
  EXPECT_THAT(findings_in(std::string(trim(quiet_conf))), IsEmpty());
  EXPECT_THAT(findings_in("# caf\xE9\xA0 \xE2\x80\x9Cx\xE2\x80\x9D {{ y }}\n" + quiet_conf), IsEmpty());
}

TEST(LintText, FilesThatSlurmChokesOnGiveOneFindingAndAFix) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : quiet_conf) utf16 += std::string{c, '\0'};
  for (const std::string& saved :
       {utf16, utf16.substr(2), "\xEF\xBB\xBF" + quiet_conf, replaced_all(quiet_conf, "\n", "\r")}) {
    EXPECT_THAT(findings_in(saved), ElementsAre("error file-encoding"));
    EXPECT_EQ(fixed_conf(saved), quiet_conf);
  }
  for (const std::string_view space : {"\xC2\xA0", "\xA0"}) {
    const std::string pasted = replaced_all(quiet_conf, "8 Real", "8" + std::string(space) + "Real");
    EXPECT_THAT(findings_in(pasted), ElementsAre("error pasted-character"));
    EXPECT_EQ(fixed_conf(pasted), quiet_conf);
  }
}

TEST(LintText, APastedCharacterThatSlurmTakesOnlyWarns) {
  EXPECT_THAT(findings_in(quiet_conf + "MailDomain=a\xE2\x80\x93z.org\n"),
              ElementsAre("warning pasted-character"));
  EXPECT_THAT(findings_in(quiet_conf + "DownNodes=n1 Reason=\"it\xE2\x80\x99s broken\"\n"), IsEmpty());
}

TEST(LintText, OneMistakeGivesOneFinding) {
  EXPECT_THAT(findings_in(quiet_conf + "<<<<<<< a\nKillWait=1\n=======\nKillWait=2\n>>>>>>> b\n"),
              ElementsAre("error merge-conflict"));
  EXPECT_THAT(findings_in("{% for n in nodes %}\nNodeName={{ n }}\n{% endfor %}\n"),
              ElementsAre("error unrendered-template"));
  EXPECT_THAT(findings_in(replaced_all(quiet_conf, "NodeName=n[1-4]", "NodeName=n[4-1]")),
              ElementsAre("error bad-host-list"));
  EXPECT_THAT(findings_in(replaced_all(quiet_conf, "NodeName=", "NodeName ")), ElementsAre("error syntax"));
  EXPECT_THAT(
      findings_in(replaced_all(quiet_conf, "NodeName=n[1-4] CPUs=8 RealMemory=16000", "Include nodes.conf")),
      ElementsAre("error unreadable-include"));
  EXPECT_THAT(findings_in(""), ElementsAre("error empty-configuration"));
}

TEST(LintText, OneRunReportsEveryMistake) {
  EXPECT_THAT(findings_in(quiet_conf + "KillWait: 30\nMinJobAge=\nPartitionName=b Nodes=n9\n"),
              ElementsAre("error syntax", "error syntax", "error undefined-node"));
}

TEST(LintText, HostListsFollowTheRelease) {
  const std::string suffix =
      quiet_conf + "NodeName=x[1-2]-ib CPUs=8 RealMemory=16000\nPartitionName=x Nodes=ALL\n";
  EXPECT_THAT(findings_in(suffix, Release::v22_05), ElementsAre("error bad-host-list"));
  EXPECT_THAT(findings_in(suffix, Release::v23_11), IsEmpty());
}

TEST(LintText, EveryListOfNodesIsChecked) {
  EXPECT_THAT(findings_in(quiet_conf + "PartitionName=b Nodes=n[3-1]\n"), ElementsAre("error bad-host-list"));
  EXPECT_THAT(findings_in(quiet_conf + "NodeSet=s Nodes=n[3-1]\n"), Contains("warning bad-host-list"));
  EXPECT_THAT(findings_in(quiet_conf +
                          "TopologyPlugin=topology/tree\n--- topology.conf\nSwitchName=s Nodes=n[4-1]\n"),
              Contains("error bad-host-list"));
}

TEST(LintText, ALineGetsABoundedNumberOfFindings) {
  std::string line = "PartitionName=b Nodes=n1";
  for (int i = 0; i < 100; ++i) line += " Colour=red";
  EXPECT_EQ(findings_in(quiet_conf + line).size(), 20U);
}

TEST(LintText, ACommentTurnsARuleOffForOneLine) {
  const std::string second = "PartitionName=b Nodes=n9";
  EXPECT_THAT(findings_in(quiet_conf + second + " # confc: ignore syntax, undefined-node\n"), IsEmpty());
  EXPECT_THAT(findings_in(quiet_conf + "# confc: ignore undefined-node\n" + second), IsEmpty());
  EXPECT_THAT(findings_in(quiet_conf + "KillWait=3 # confc: ignore undefined-node\n" + second),
              ElementsAre("error undefined-node"));
}

TEST(LintText, APasswordIsNeverPrinted) {
  for (const char* line :
       {"StoragePass=hunter2 hunter2", "StoragePass: hunter2", "StoragePas=hunter2", "storagepass hunter2",
        "StoragePass=\"hunter2 x", "StoragePass=hunter2\nStoragePass=hunter2", "StoragePass=a \\\n hunter2",
        "StoragePass=a hunter2=1", "JobCompLoc=http://u:hunter2@host x", "StoragePass=hunter2#x\nDbdHost"}) {
    for (const char* file : {"", "--- slurmdbd.conf\n"}) {
      const auto found = test::lint_of(std::string(file) + line + "\n");
      EXPECT_THAT(found, Not(IsEmpty()));
      for (const Diagnostic& d : found)
        EXPECT_THAT(d.message + d.remedy + d.location.text, Not(HasSubstr("hunter2"))) << line;
    }
  }
}

TEST(LintText, FixLeavesEveryOtherByteAlone) {
  const std::string head = "# caf\xE9\r\n" + replaced_all(quiet_conf, "\n", " \r\n");
  EXPECT_EQ(fixed_conf(head + "KillWait: 30 # why\r\nMinJobAge=5\tWaitTime=1\r\n"),
            head + "KillWait=30 # why\r\nMinJobAge=5\r\nWaitTime=1\r\n");
}

TEST(LintText, FixIsIdempotent) {
  EXPECT_TRUE(rc::check([] {
    std::string text;
    for (int count = *rc::gen::inRange(1, 6); count > 0; --count) {
      const std::string_view bad = all_rules()[*rc::gen::inRange<std::size_t>(0, all_rules().size())]->bad;
      if (bad.find("1000]") == std::string_view::npos) text += bad;
    }
    const Release release = *rc::gen::elementOf(all_releases);
    const TextFiles once = fixed_fully(example_files(text), release);
    RC_ASSERT(once.contains("slurm.conf"));
    RC_ASSERT(fixed_fully(once, release) == once);
  }));
}

}  // namespace
}  // namespace confc::lint
