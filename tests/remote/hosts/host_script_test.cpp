// Runs host.sh itself, under each shell that hosts have as /bin/sh.
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/xattr.h>

#include "compiler/source/text.h"
#include "remote/hosts/digest.h"
#include "remote/hosts/protocol.h"
#include "remote/hosts/shell_hosts.h"
#include "tests/remote/hosts/local_shells.h"
#include "tests/support/folder.h"

namespace confc::remote {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Seconds generous{120};

class HostScript : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    fs::create_directories(folder_.path("locks"));
    for (const std::string program : {"systemctl", "scontrol", "sync"}) {
      const std::string path = folder_.write(
          "bin/" + program, fmt::format("#!/bin/sh\necho \"$*\" >>{}\n", shell_word(folder_.path("calls"))));
      fs::permissions(path, fs::perms::owner_all);
    }
    folder_.write("etc/slurm.conf", "old\n");
    folder_.write("calls", "");
    connect(fmt::format("echo Welcome; printf 'no newline'; CONFC_LOCK_DIR={} exec {} -s",
                        shell_word(folder_.path("locks")), GetParam()));
  }

  void TearDown() override {
    hosts_.reset();
    await_recovery();
  }

  void connect(const std::string& command) {
    auto shells = std::make_unique<test::LocalShells>(command);
    shells_ = shells.get();
    hosts_ = make_shell_hosts(
        std::move(shells),
        {.journal_dir = folder_.path("journal"), .path = folder_.path("bin"), .beat = Seconds{1}});
  }

  Reply ask(std::vector<Op> ops, const std::string& host = "a") {
    return hosts_->ask(host, std::move(ops), generous);
  }

  void must(std::vector<Op> ops, const std::string& host = "a") {
    const Reply reply = ask(std::move(ops), host);
    ASSERT_TRUE(reply.ok()) << reply.problem;
  }

  static Op lock(const std::string& nonce = "nonce", const std::string& tick = "30") {
    return {Verb::lock, {"20270101000000", nonce, tick, "alice@admin"}};
  }

  Op stage(const std::string& name, const std::string& old_bytes, const std::string& bytes,
           const std::string& mode = {}, const std::string& place = "beside") const {
    return {Verb::stage,
            {folder_.path("etc/" + name), old_bytes.empty() ? "" : sha256(old_bytes), sha256(bytes), mode, "",
             place},
            std::make_shared<std::string>(bytes)};
  }

  std::set<std::string> listing() const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder_.path("etc")))
      names.insert(entry.path().filename());
    return names;
  }

  void await_recovery() const {
    const auto give_up = std::chrono::steady_clock::now() + generous;
    while (!fs::is_empty(folder_.path("locks")) && std::chrono::steady_clock::now() < give_up) {
      std::this_thread::sleep_for(Milliseconds{20});
    }
    ASSERT_TRUE(fs::is_empty(folder_.path("locks")));
  }

  test::Folder folder_;
  test::LocalShells* shells_ = nullptr;
  std::unique_ptr<Hosts> hosts_;
};

TEST_P(HostScript, InterpretsAScriptThatKnowsItsOwnText) {
  const std::string script = "cat; echo \"${#script}\"";
  const Reply reply = ask({{Verb::interpret, {script}, std::make_shared<const std::string>("it's \\n\xff")}});
  ASSERT_TRUE(reply.ok()) << reply.problem;
  EXPECT_EQ(reply.answers[0].text, fmt::format("it's \\n{}{}\n", "\xff", script.size()));
}

TEST_P(HostScript, TellsWhatIsNotUsable) {
  const std::string script = folder_.write("my tools/script", "#! /no/shell -e\n");
  fs::permissions(script, fs::perms::owner_all);
  folder_.write("plugins/a.so", "");
  Op op{Verb::usable, {"/nowhere:" + folder_.path("plugins"), "", "libslurmfull.so"}};
  for (const auto& [test, path] :
       std::vector<std::pair<std::string, std::string>>{{"run", "/bin/sh"},
                                                        {"run", script},
                                                        {"run", folder_.path("etc")},
                                                        {"read", folder_.path("none")},
                                                        {"library", "a.so"},
                                                        {"library", "b.so"},
                                                        {"write", folder_.path("spool")},
                                                        {"write", folder_.path("deep/spool")},
                                                        {"folder", script}})
    op.words.insert(op.words.end(), {test, "", path});
  const Reply reply = ask({op});
  ASSERT_TRUE(reply.ok()) << reply.problem;
  EXPECT_THAT(split(reply.answers[0].text, "\n"),
              ElementsAre("1 needs /no/shell, which is missing", "2 is a folder", "3 does not exist",
                          HasSubstr("5 is not in /nowhere:"), "7 is no folder, and cannot be made",
                          "8 is no folder", "/"));
}

TEST_P(HostScript, AnyBytesAndAnyNameStayData) {
  std::string bytes = "'; touch pwned; '$(touch pwned)\n}\n%s\\c\\0101";
  for (int byte = 0; byte < 256; ++byte) bytes += {static_cast<char>(byte), '7'};
  const std::string name = "-a b'\"$(touch pwned)\\*;\xc3\xa9.conf";
  must({lock(), stage(name, "", bytes, "750"), {Verb::switch_files}, {Verb::release}});
  EXPECT_EQ(folder_.read("etc/" + name), bytes);
  EXPECT_EQ(fs::status(folder_.path("etc/" + name)).permissions(), fs::perms{0750});
  const Reply reply =
      ask({{Verb::fetch, {folder_.path("etc/" + name)}},
           {Verb::inspect, {folder_.path("none"), folder_.path("etc/" + name), folder_.path("etc")}}});
  EXPECT_EQ(reply.answers.at(0).text, bytes);
  EXPECT_THAT(*parse_checksums(reply.answers.at(1).text, 3), ElementsAre("", sha256(bytes), not_a_file));
  EXPECT_FALSE(fs::exists("pwned"));
}

TEST_P(HostScript, SwitchesThroughASymlinkAndKeepsTheMode) {
  fs::permissions(folder_.path("etc/slurm.conf"), fs::perms{0640});
  fs::create_symlink("slurm.conf", folder_.path("etc/link.conf"));
  must({lock(), stage("link.conf", "old\n", "new\n")});
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "old\n");
  must({{Verb::switch_files}, {Verb::release}});
  EXPECT_TRUE(fs::is_symlink(folder_.path("etc/link.conf")));
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "new\n");
  EXPECT_EQ(fs::status(folder_.path("etc/slurm.conf")).permissions(), fs::perms{0640});
  EXPECT_EQ(folder_.read("etc/slurm.conf.bak20270101000000"), "old\n");
}

// An SELinux label is such an attribute.
TEST_P(HostScript, KeepsExtendedAttributes) {
  const std::string path = folder_.path("etc/slurm.conf");
  if (setxattr(path.c_str(), "user.label", "kept", 4, 0) != 0) GTEST_SKIP() << "this file system has none";
  must({lock(), stage("slurm.conf", "old\n", "new\n"), {Verb::switch_files}, {Verb::release}});
  std::string label(4, ' ');
  getxattr(path.c_str(), "user.label", label.data(), label.size());
  EXPECT_EQ(label, "kept");
}

TEST_P(HostScript, RestoresHoweverFarItCameAndHoweverOften) {
  folder_.write("etc/gres.conf", "gres\n");
  for (const bool switched : {false, true}) {
    must({lock(),
          stage("slurm.conf", "old\n", "new\n"),
          stage("new.conf", "", "x"),
          {Verb::retire, {folder_.path("etc/gres.conf"), "beside"}}});
    if (switched) must({{Verb::switch_files}});
    EXPECT_EQ(fs::exists(folder_.path("etc/gres.conf")), !switched);
    must({{Verb::restore}, {Verb::restore}, {Verb::release}});
    EXPECT_THAT(listing(), ElementsAre("gres.conf", "slurm.conf"));
    EXPECT_EQ(folder_.read("etc/slurm.conf") + folder_.read("etc/gres.conf"), "old\ngres\n");
  }
}

TEST_P(HostScript, APatternMatchesNoBackupAndNoStagingFile) {
  const auto matched = [&] {
    return ask({{Verb::matches, {folder_.path("etc"), "a b.d/*", "none/*"}}}).answers.at(0).text;
  };
  folder_.write("etc/a b.d/kept", "old\n");
  folder_.write("etc/a b.d/retired", "gone\n");
  const std::vector<Op> work{lock(),
                             stage("a b.d/kept", "old\n", "new\n", "", "apart"),
                             {Verb::retire, {folder_.path("etc/a b.d/retired"), "apart"}}};
  must(work);
  EXPECT_EQ(matched(), "a b.d/kept\na b.d/retired\n/\n");
  must({{Verb::switch_files}, {Verb::restore}, {Verb::release}});
  EXPECT_EQ(folder_.read("etc/a b.d/kept") + folder_.read("etc/a b.d/retired"), "old\ngone\n");
  EXPECT_FALSE(fs::exists(folder_.path("etc/a b.d/.backups")));

  folder_.write("etc/a b.d/kept.bak1", "older\n");
  must(work);
  must({{Verb::shelve, {folder_.path("etc/a b.d/kept.bak1")}}, {Verb::switch_files}, {Verb::release}});
  EXPECT_EQ(matched(), "a b.d/kept\n/\n");
  EXPECT_EQ(folder_.read("etc/a b.d/.backups/kept.bak1"), "older\n");
  must({{Verb::prune, {folder_.path("etc/a b.d/kept"), "1", "20270101000000 1"}}});
  EXPECT_FALSE(fs::exists(folder_.path("etc/a b.d/.backups/kept.bak1")));
  EXPECT_EQ(folder_.read("etc/a b.d/.backups/kept.bak20270101000000"), "old\n");
}

TEST_P(HostScript, TheWatchdogRestoresABackupThatLiesApart) {
  must({lock(), stage("slurm.conf", "old\n", "new\n", "600", "apart"), {Verb::switch_files}});
  hosts_.reset();
  await_recovery();
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "old\n");
  EXPECT_THAT(listing(), ElementsAre("slurm.conf"));
}

TEST_P(HostScript, TellsTheModesOfFilesAndOfTheFoldersAboveThem) {
  fs::permissions(folder_.write("closed/key", ""), fs::perms{0640});
  fs::permissions(folder_.path("closed"), fs::perms{0700});
  fs::create_symlink("../closed/key", folder_.path("etc/link"));
  EXPECT_THAT(ask({{Verb::access, {folder_.path("none"), folder_.path("etc/link")}}}).answers.at(0).text,
              testing::AllOf(testing::ContainsRegex("\nto [^\n]*/closed/key\n"),
                             testing::ContainsRegex("\n640 [^\n]*/etc/link\n"),
                             testing::ContainsRegex("\n700 [^\n]*/closed\n")));
}

TEST_P(HostScript, RefusesAChangedFileABadCopyAndSomebodysBackup) {
  Op corrupt = stage("slurm.conf", "old\n", "new\n");
  corrupt.bytes = std::make_shared<std::string>("ne");
  folder_.write("etc/gres.conf.bak20270101000000", "theirs");
  for (const auto& [op, problem] :
       {std::pair{stage("slurm.conf", "other\n", "new\n"), "has changed"},
        std::pair{stage("slurm.conf", "", "new\n"), "has changed"},
        std::pair{stage("gone.conf", "old\n", "new\n"), "has changed"}, std::pair{corrupt, "wrong checksum"},
        std::pair{stage("gres.conf", "", "x"), "exists already"}}) {
    const Reply reply = ask({lock(), op, {Verb::switch_files}});
    EXPECT_EQ(reply.answers.size(), 2U);
    EXPECT_THAT(reply.problem, HasSubstr(problem));
    must({{Verb::restore}, {Verb::release}});
    EXPECT_THAT(listing(), ElementsAre("gres.conf.bak20270101000000", "slurm.conf"));
  }
}

TEST_P(HostScript, OneOfTheHostsThatShareAFolderWritesIt) {
  must({lock(), stage("slurm.conf", "old\n", "new\n")});
  EXPECT_EQ(ask({lock(), stage("slurm.conf", "old\n", "new\n")}, "b").answers.at(1).text, "shared\n");
  must({{Verb::switch_files}, {Verb::restore}, {Verb::release}}, "b");
  must({{Verb::switch_files}, {Verb::release}});
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "new\n");
}

TEST_P(HostScript, TheLockKeepsOutAnotherRunButNotADeadOne) {
  const std::string stale =
      folder_.write("locks/confc.lock.99999999", "run x run 1 by bob\nwatchdog 99999998\n");
  must({lock()});
  EXPECT_THAT(ask({lock("another")}, "b").problem, HasSubstr("run 20270101000000 by alice@admin"));
  must({{Verb::release}});
  must({lock("another"), {Verb::release}}, "b");
  fs::remove(stale);
}

TEST_P(HostScript, KeepsAJournal) {
  const auto record = [](const char* name) {
    return Op{Verb::record, {name}, std::make_shared<std::string>(std::string(name) + "\n")};
  };
  must({{Verb::expect_last, {""}},
        record("1.run"),
        record("2.run"),
        record("2.files"),
        {Verb::expect_last, {"2.run"}}});
  const Reply reply = ask({{Verb::runs}, {Verb::records}, {Verb::expect_last, {"1.run"}}});
  EXPECT_EQ(reply.answers.at(0).text, "1.run 2.run \n2.run\n");
  EXPECT_EQ(reply.answers.at(1).text, "1.run\n2.run\n");
  EXPECT_THAT(reply.problem, HasSubstr("another rollout"));
}

TEST_P(HostScript, PrunesOnlyTheBackupsOfTheRunsNamed) {
  for (const char* stamp : {"1", "2", "4", "5"}) folder_.write(std::string("etc/slurm.conf.bak") + stamp, "");
  must({{Verb::prune, {folder_.path("etc/slurm.conf"), "1", "6 5 3 2 1"}}});
  EXPECT_THAT(listing(), ElementsAre("slurm.conf", "slurm.conf.bak4", "slurm.conf.bak5"));
}

TEST_P(HostScript, TakesAnotherOrderAfterOneThatHangs) {
  EXPECT_EQ(hosts_->ask("a", {attempt({"sleep", "30"}), attempt({"touch", folder_.path("late")})}, Seconds{1})
                .state,
            Reply::State::timed_out);
  EXPECT_EQ(ask({attempt({"echo", "next"})}).answers.at(0).text, "next\n");
  EXPECT_FALSE(fs::exists(folder_.path("late")));
}

// A stop that stalls in a process of its own, and acts when `go` appears.
class StalledStop : public HostScript {
 protected:
  void SetUp() override {
    HostScript::SetUp();
    folder_.write("bin/systemctl",
                  fmt::format("#!/bin/sh\n[ \"$1\" = stop ] || exit 0\n"
                              "sh -c 'echo $$ >\"$0.new\"; mv \"$0.new\" \"$0\"; exec sleep 600' {}\n",
                              shell_word(folder_.path("pid"))));
  }

  void stall() {
    while (!fs::exists(folder_.path("pid")))
      ASSERT_FALSE(hosts_->ask("a", {{Verb::stop, {"slurmd"}}}, Seconds{1}).ok());
  }

  void await_end() const {
    const std::string stat = "/proc/" + std::string(trim(folder_.read("pid"))) + "/stat";
    const auto lives = [&] {
      std::string line;
      return std::getline(std::ifstream(stat), line) && line.find(") Z") == std::string::npos;
    };
    for (int i = 0; i < 1200 && lives(); ++i) std::this_thread::sleep_for(Milliseconds{50});
    EXPECT_FALSE(lives());
  }
};

TEST_P(StalledStop, IsEndedAtItsDeadlineWithAllThatItStarted) {
  must({lock()});
  stall();
  must({attempt({"true"})});
  await_end();
  EXPECT_EQ(ask({{.verb = Verb::holder, .may_fail = true}}, "b").answers.at(0).status, 0) << "the lock stays";
}

TEST_P(StalledStop, IsEndedByTheWatchdogBeforeItRecovers) {
  must({lock("nonce", "0.5")});
  shells_->send(0, encode_request(9, {{Verb::stop, {"slurmd"}}}));
  while (!fs::exists(folder_.path("pid"))) hosts_->pause(Milliseconds{50});
  shells_->silent = true;
  await_recovery();
  await_end();
}

INSTANTIATE_TEST_SUITE_P(Shells, StalledStop, testing::Values("sh", "bash --posix"));

TEST_P(HostScript, TellsOnlyTheVariablesThatAUnitsCommandUses) {
  folder_.write("default", "PASSWORD=hunter2\n# OPTIONS=-i\nOPTIONS=\"-b\"\n");
  folder_.write("bin/systemctl", fmt::format("#!/bin/sh\necho 'ExecStart={{ argv[]=/sbin/x $OPTIONS ; "
                                             "}}\nEnvironmentFiles=/none (ignore_errors=yes)\n"
                                             "EnvironmentFiles={} (ignore_errors=yes)\nMainPID=0'\n",
                                             folder_.path("default")));
  EXPECT_THAT(ask({{Verb::daemon, {"no-such-daemon"}}}).answers.at(0).text,
              testing::EndsWith("MainPID=0\nVariable=OPTIONS=\"-b\"\n"));
}

TEST_P(HostScript, RunsNothingOfALineCutShort) {
  must({attempt({"true"})});
  const std::string line = encode_request(9, {attempt({"touch", folder_.path("one"), folder_.path("two")})});
  shells_->send(0, line.substr(0, line.find("one'") + 4));
  hosts_.reset();
  EXPECT_FALSE(fs::exists(folder_.path("one")));
}

TEST_P(HostScript, GoesBackWhenConfcHangsUpBeforeTheCommit) {
  must({lock(), stage("slurm.conf", "old\n", "new\n")});
  must({{Verb::arm, {"back", "0", "slurmd"}}, {Verb::stop, {"slurmd"}}, {Verb::switch_files}});
  hosts_.reset();
  await_recovery();
  EXPECT_THAT(listing(), ElementsAre("slurm.conf"));
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "old\n");
  EXPECT_EQ(folder_.read("calls"),
            "stop slurmd\nreset-failed slurmd\nrestart slurmd\nshow -p ActiveState,SubState slurmd\n");
}

TEST_P(HostScript, GoesOnWhenConfcFallsSilentAfterTheCommit) {
  must({lock("nonce", "0.25"),
        stage("slurm.conf", "old\n", "new\n"),
        {Verb::switch_files},
        {Verb::owe, {"scontrol void"}},
        {Verb::owe, {"scontrol update 'PartitionName=*' State=UP"}},
        {Verb::arm, {"keep", "0", "slurmctld"}}});
  shells_->silent = true;
  await_recovery();
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "new\n");
  EXPECT_THAT(folder_.read("calls"),
              testing::AllOf(HasSubstr("\nstart slurmctld\n"), testing::Not(HasSubstr("void")),
                             testing::EndsWith("update PartitionName=* State=UP\n")));
  shells_->silent = false;
  EXPECT_EQ(ask({{Verb::restore}}).state, Reply::State::lost);
}

TEST_P(HostScript, GoesBackWhenTheNewFilesKeepTheDaemonCrashing) {
  folder_.write(
      "bin/systemctl",
      fmt::format(
          "#!/bin/sh\n! grep -q new {} || printf 'ActiveState=activating\\nSubState=auto-restart\\n'\n",
          shell_word(folder_.path("etc/slurm.conf"))));
  must({lock(),
        stage("slurm.conf", "old\n", "new\n"),
        {Verb::switch_files},
        {Verb::arm, {"keep", "0", "slurmctld"}}});
  hosts_.reset();
  await_recovery();
  EXPECT_EQ(folder_.read("etc/slurm.conf"), "old\n");
}

TEST_P(HostScript, AShellThatDoesNotStartSaysWhy) {
  connect("echo 'sudo: a password is required' >&2; exit 1");
  const Reply reply = ask({{Verb::runs}});
  EXPECT_EQ(reply.state, Reply::State::refused);
  EXPECT_THAT(reply.problem, HasSubstr("a password is required"));
}

INSTANTIATE_TEST_SUITE_P(Shells, HostScript, testing::Values("sh", "bash --posix"));

TEST(AnswerReader, TakesOutputCutAnywhereAndIgnoresOtherRequests) {
  const std::string output = "banner\nM 6 end\n\nM 7 begin\none\n\nM 7 0\n\nM 7 3\n\nM 7 end\n";
  AnswerReader reader("M", 7);
  for (std::size_t i = 0; i < output.size(); ++i)
    EXPECT_EQ(reader.feed(output.substr(i, 1)), i + 1 == output.size());
  EXPECT_THAT(reader.take(), ElementsAre(testing::FieldsAre(0, "one\n"), testing::FieldsAre(3, "")));
}

TEST(AnswerReader, GivesTheTextOfASharedFrameToItsLastStep) {
  AnswerReader reader("M", 7);
  EXPECT_TRUE(reader.feed("why\nM 7 0 4 \n\nM 7 \nlast\nM 7 0 end\n"));
  EXPECT_THAT(reader.take(), ElementsAre(testing::FieldsAre(0, ""), testing::FieldsAre(4, "why"),
                                         testing::FieldsAre(0, "last")));
}

}  // namespace
}  // namespace confc::remote
