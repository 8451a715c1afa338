#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "tests/rollout/fake/drive.h"

// What the guards make of the hosts' answers, and of the lack of one.
namespace confc::test {
namespace {

using remote::Answer;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

enum class Spoiling { fails, fails_silently, stalls, babbles, says_nothing, breaks_off };

// "n2 slurmd -C". It leaves out squeue's format, which holds a random word.
std::string question_name(const std::string& host, const remote::Op& op) {
  std::string name =
      host + (op.verb == remote::Verb::run ? "" : " verb " + std::to_string(static_cast<int>(op.verb)));
  for (const std::string& word : op.words)
    name += " " + word.substr(0, icontains(word, "--format=") ? 8 : 80);
  return name;
}

// A fleet whose answers can be replaced. Questions are picked by a part of their name.
class QuestionedFleet : public FakeFleet {
 public:
  using FakeFleet::FakeFleet;

  std::vector<remote::Reply> exchange(const std::vector<remote::Order>& orders,
                                      remote::Seconds limit) override {
    std::vector<remote::Reply> replies;
    for (const remote::Order& order : orders) replies.push_back(serve_spoiled(order, limit));
    return replies;
  }

  std::map<std::string, Answer> answers;
  std::string spoiled;
  Spoiling spoiling = Spoiling::fails;
  std::map<std::string, remote::Op> asked;

 private:
  remote::Reply serve_spoiled(const remote::Order& order, remote::Seconds limit) {
    remote::Reply reply;
    for (remote::Op op : order.ops) {
      const std::string name = question_name(order.host, op);
      asked.emplace(name, op);
      const bool may_fail = std::exchange(op.may_fail, true);
      remote::Reply one = FakeFleet::exchange({{order.host, {op}}}, limit).front();
      if (!one.ok()) return one;
      Answer& answer = reply.answers.emplace_back(one.answers.front());
      for (const auto& [part, scripted] : answers) {
        if (name.find(part) != std::string::npos) answer = scripted;
      }
      if (!spoiled.empty() && name.find(spoiled) != std::string::npos) {
        if (spoiling == Spoiling::stalls)
          return {remote::Reply::State::timed_out, {}, "no answer within 90 s"};
        answer = spoil(answer);
      }
      if (answer.status != 0 && !may_fail)
        return {remote::Reply::State::failed, reply.answers, remote::gist(answer)};
    }
    return reply;
  }

  Answer spoil(const Answer& answer) const {
    if (spoiling == Spoiling::fails) return {2, "Input/output error\n"};
    if (spoiling == Spoiling::fails_silently) return {137, ""};
    if (spoiling == Spoiling::babbles) return {0, "Welcome to the cluster\nQuota: 99999999 5%\n"};
    if (spoiling == Spoiling::says_nothing) return {0, ""};
    // In the middle of a line, as when the program is killed.
    const std::string half = answer.text.substr(0, answer.text.size() / 2);
    return {137, std::string(trim(half))};
  }
};

constexpr std::array all_spoilings{Spoiling::fails,   Spoiling::fails_silently, Spoiling::stalls,
                                   Spoiling::babbles, Spoiling::says_nothing,   Spoiling::breaks_off};

const std::string plain = fleet_conf("n[1-2]");
const std::string trivial = plain + "KillWait=40\n";
const std::string with_spare = plain + "PartitionName=spare Nodes=n2\n";
const std::string accounted = plain + "AccountingStorageType=accounting_storage/slurmdbd\n";
const std::string enforced = accounted + "AccountingStorageEnforce=limits\n";

std::string with_gpus(const std::string& count) {
  return edited(plain, "CPUs=2", "CPUs=2 Gres=gpu:" + count) + "GresTypes=gpu\n";
}

void add_database(QuestionedFleet& fleet) {
  fleet.answers["show tres"] = {0, "1|cpu|\n2|mem|\n"};
  fleet.answers["show qos format=id,name"] = {0, "1|normal\n"};
  fleet.answers["show qos format=id,name,grp"] = {0, "1|normal|||\n"};
  fleet.answers["show assoc format=id,cluster"] = {0, "1|lab|root\n2|lab|physics\n3|other|biology\n"};
  fleet.answers["show assoc format=id,account"] = {
      0,
      "1|root||||lab||\n2|science|cpu=100|||lab||root\n3|physics||||lab||science\n4|physics||||lab|alice|\n"
      "5|arts||||lab||root\n6|arts||||lab|bob|\n"};
}

struct HarmfulPlan {
  std::string name;
  std::string guard;  // the one that refuses it
  std::string before;
  std::string after;
  std::function<void(QuestionedFleet&)> arrange = [](QuestionedFleet& /*fleet*/) {};
};

void PrintTo(const HarmfulPlan& plan, std::ostream* out) { *out << plan.name; }

std::vector<HarmfulPlan> harmful_plans() {
  return {
      {"JobOnARemovedNode", "job-loss", plain, fleet_conf("n1"),
       [](auto& fleet) { fleet.submit("main", "n2"); }},
      {"JobThatNamesAClosedPartition", "job-loss", with_spare, plain,
       [](auto& fleet) {
         fleet.submit("main", "n1");
         fleet.slurm.partitions["spare"] = "INACTIVE";
         fleet.answers["grep"] = {0, "1\n"};
       }},
      {"JobsThatPrivateDataHides", "job-loss", plain, fleet_conf("n1"),
       [](auto& fleet) {
         fleet.slurm.settings["PrivateData"] = "jobs";
         fleet.answers["id -un"] = {0, "alice\n"};
       }},
      {"ReservedLicenses", "reservations", plain + "Licenses=x:4\n", plain + "Licenses=x:2\n",
       [](auto& fleet) {
         fleet.answers["show reservations"] = {0, "ReservationName=r Nodes=(null) Licenses=x:3\n"};
       }},
      {"ReservationOfAnUnknownAccount", "reservations", accounted, enforced,
       [](auto& fleet) {
         add_database(fleet);
         fleet.answers["show reservations"] = {0, "ReservationName=r Nodes=n1 Accounts=physics,biology\n"};
       }},
      {"JobUnderABudget", "budgets", accounted, enforced,
       [](auto& fleet) {
         add_database(fleet);
         fleet.submit("main", "n1");
       }},
      {"TooMuchMemory", "hardware", plain, edited(plain, "=1000", "=2000"),
       [](auto& fleet) { fleet.hosts["n1"].memory = 2000; }},
      {"TooMuchMemoryOnANewNode", "hardware", fleet_conf("n1"), plain,
       [](auto& fleet) { fleet.hosts["n2"] = {.disk = "n2", .memory = 500}; }},
      {"TooFewGpus", "gpus", with_gpus("1"), with_gpus("2"),
       [](auto& fleet) {
         fleet.answers["-G -N n1"] = {0, "slurmd: Gres Name=gpu Type=(null) Count=2\n"};
         fleet.answers["-G -N n2"] = {0, "slurmd: Gres Name=gpu Type=(null) Count=1\n"};
       }},
      {"FullDisk", "disk-space", plain, trivial, [](auto& fleet) { fleet.hosts["n2"].free_kb = 8; }},
      {"MaskedUnit", "services", plain, trivial,
       [](auto& fleet) { fleet.hosts["n2"].units["slurmd"].load_state = "masked"; }},
      {"HalfAnUpgrade", "upgrade", plain, trivial,
       [](auto& fleet) { fleet.answers["ctl slurmctld -V"] = {0, "slurm 22.05.99\n"}; }},
      {"UnitThatKillsJobs", "kill-mode", plain, trivial,
       [](auto& fleet) {
         fleet.answers[question_name("n2", {remote::Verb::daemon, {"slurmd"}})] = {
             0,
             "Id=slurmd.service\nLoadState=loaded\nActiveState=active\nMainPID=7\nKillMode=mixed\nCommand="
             "slurmd"};
         fleet.answers["is-active"] = {3, "inactive\n"};
       }},
      {"SilentSlurmdbd", "accounting", accounted, accounted + "KillWait=40\n"},
      {"UnknownQos", "qos", accounted, edited(accounted, "Default=YES", "Default=YES QOS=gold"),
       add_database},
  };
}

class SpoiledQuestions : public testing::TestWithParam<HarmfulPlan> {};

TEST_P(SpoiledQuestions, LetNoHarmfulPlanPass) {
  const HarmfulPlan& harmful = GetParam();
  QuestionedFleet sound(harmful.before);
  harmful.arrange(sound);
  const auto plan = plan_for(sound, harmful.after);
  ASSERT_THAT(refusals(plan), ElementsAre(harmful.guard)) << findings_text(plan);
  for (const auto& [name, op] : sound.asked) {
    if (name.starts_with("n1 ")) continue;
    for (const Spoiling spoiling : all_spoilings) {
      // sacctmgr prints nothing for a cluster that it does not know yet, so no reader can call that a fault.
      if (spoiling == Spoiling::says_nothing && name.find("show assoc") != std::string::npos) continue;
      QuestionedFleet fleet = sound;
      fleet.spoiled = name;
      fleet.spoiling = spoiling;
      try {
        EXPECT_TRUE(plan_for(fleet, harmful.after).refused())
            << name << ", spoiling " << static_cast<int>(spoiling);
      } catch (const std::runtime_error& error) {
        EXPECT_STRNE(error.what(), "") << "no plan was made, and no cause given";
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Guards, SpoiledQuestions, testing::ValuesIn(harmful_plans()),
                         [](const auto& each) { return each.param.name; });

TEST(Questions, ARefusalGivesTheCauseAndYieldsToItsOverride) {
  struct Case {
    std::string question, guard, flag, cause;
  };
  const std::string bigger = edited(plain, "=1000", "=2000");
  for (const Case& each :
       {Case{"n2 slurmd -C", "hardware", "--allow-missing-hardware", "`slurmd -C` fails: "},
        Case{"n2 df", "disk-space", "--allow-low-disk", "`df` fails: "},
        Case{"n2 slurmd -V", "upgrade", "--allow-upgrade", "`slurmd -V` fails: "}}) {
    QuestionedFleet fleet(plain);
    for (auto& [name, host] : fleet.hosts) host.memory = 2000;
    fleet.spoiled = each.question;
    EXPECT_THAT(findings_text(plan_for(fleet, bigger)), HasSubstr(each.cause + "Input/output error"));
    fleet.spoiling = Spoiling::stalls;
    EXPECT_THAT(refusals(plan_for(fleet, bigger)), ElementsAre(each.guard));
    EXPECT_THAT(findings_text(plan_for(fleet, bigger)), HasSubstr(each.cause + "no answer within"));
    EXPECT_THAT(refusals(plan_for(fleet, bigger, {.overrides = {each.flag}})), IsEmpty());
    fleet.slurm.nodes["n2"].down = true;
    EXPECT_THAT(refusals(plan_for(fleet, bigger)), IsEmpty()) << "the node is out of use already";
  }
}

TEST(Questions, NeedNoAnswerAboutWhatDoesNotChange) {
  const std::string gold = edited(accounted, "Default=YES", "Default=YES QOS=gold");
  QuestionedFleet fleet(gold);
  add_database(fleet);
  fleet.answers["show qos format=id,name"] = {0, "1|gold\n"};
  for (const char* question : {"slurmd -C", "show qos"}) {
    fleet.spoiled = question;
    EXPECT_THAT(refusals(plan_for(fleet, edited(gold, "=1000", "=900"))), IsEmpty()) << question;
  }
}

TEST(Questions, TheRunningControllerTellsTheReleaseWhenItsProgramDoesNot) {
  QuestionedFleet fleet(with_spare);
  fleet.submit("main", "n1");
  fleet.spoiled = "slurmctld -V";
  EXPECT_THAT(refusals(plan_for(fleet, plain, {.overrides = {"--allow-upgrade"}})), ElementsAre("job-loss"));
  rollout::Intent intent = intent_for(plain);
  intent.release = newest_release;
  EXPECT_EQ(plan_for(fleet, intent).after.release(), Release::v22_05);
}

TEST(Questions, DfMeasuresTheNearestFolderThatExists) {
  QuestionedFleet fleet(plain);
  const std::string header = "Filesystem 1024-blocks Used Available Capacity Mounted on\n";
  fleet.answers["n2 df"] = {1,
                            "df: /etc/slurm: No such file or directory\n" + header + "a b 900 1 899 1% /\n"};
  EXPECT_THAT(refusals(plan_for(fleet, trivial)), IsEmpty());
  fleet.answers["n2 df"] = {0, header + "ramfs 0 0 0 - /etc\nsda 9 9 0 100% /\n"};
  EXPECT_THAT(refusals(plan_for(fleet, trivial)), IsEmpty());
  fleet.answers["n2 df"] = {0, header + "sdb 9 9 0 100% /etc\nsda 900 1 899 1% /\n"};
  EXPECT_THAT(refusals(plan_for(fleet, trivial)), ElementsAre("disk-space"));
}

TEST(Questions, PrivateDataRefusesOnlyAChangeThatItCouldHideHarmFrom) {
  QuestionedFleet fleet(plain + "Licenses=x:2\n");
  fleet.slurm.settings["PrivateData"] = "jobs,reservations";
  fleet.answers["id -un"] = {0, "alice\n"};
  EXPECT_THAT(refusals(plan_for(fleet, trivial + "Licenses=x:3\n")), IsEmpty());
  EXPECT_THAT(refusals(plan_for(fleet, plain)), ElementsAre("reservations"));
  const auto plan = plan_for(fleet, fleet_conf("n1"), {.drain = true});
  EXPECT_THAT(refusals(plan), ElementsAre("job-loss", "reservations"));
  EXPECT_THAT(findings_text(plan), HasSubstr("pass --sudo"));
  fleet.answers["id -un"] = {0, "root\n"};
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n1"))), IsEmpty());
}

TEST(Questions, TheSavedStateBoundsAQueueThatCannotBeRead) {
  QuestionedFleet fleet(plain);
  rollout::Intent intent = intent_for(plain + "MaxJobCount=500\n", {.ask_slurm = false});
  intent.release = Release::v24_11;
  EXPECT_THAT(refusals(plan_for(fleet, intent)), ElementsAre("job-loss"));
  fleet.answers["ctl wc"] = {1, "wc: /var/lib/slurm/job_state: No such file or directory\n"};
  EXPECT_THAT(refusals(plan_for(fleet, intent)), IsEmpty());
  fleet.answers["ctl wc"] = {0, "9000 /var/lib/slurm/job_state\n"};
  fleet.answers["ctl grep"] = {1, ""};
  EXPECT_THAT(refusals(plan_for(fleet, intent)), IsEmpty());
  fleet.answers["ctl grep"] = {0, "0x" + std::string(250, 'F')};
  EXPECT_THAT(refusals(plan_for(fleet, intent)), ElementsAre("job-loss"));
}

TEST(Budgets, BindOnlyTheJobsUnderThemAndNoneUnderSafe) {
  QuestionedFleet fleet(accounted);
  add_database(fleet);
  fleet.submit("main", "n1").user = "bob";
  EXPECT_THAT(refusals(plan_for(fleet, enforced)), IsEmpty());
  fleet.submit("main", "n1");
  EXPECT_THAT(findings_text(plan_for(fleet, enforced)), HasSubstr("binds job 2 "));
  EXPECT_THAT(refusals(plan_for(fleet, accounted + "AccountingStorageEnforce=limits,safe\n")), IsEmpty());

  QuestionedFleet limited(enforced);
  add_database(limited);
  limited.answers["show qos format=id,name"] = {0, "1|normal\n2|gold\n"};
  limited.answers["show qos format=id,name,grp"] = {0, "1|normal|||\n2|gold||10:00|\n"};
  limited.submit("main", "n1");
  EXPECT_THAT(refusals(plan_for(limited, edited(enforced, "Default=YES", "Default=YES QOS=normal"))),
              IsEmpty());
  EXPECT_THAT(refusals(plan_for(limited, edited(enforced, "Default=YES", "Default=YES QOS=gold"))),
              ElementsAre("budgets"));
}

TEST(Hardware, ACloudNodeNeedsNinetyPercentOfItsMemory) {
  const std::string power = "SuspendProgram=/bin/true\nResumeProgram=/bin/true\nSuspendTime=600\n";
  const auto cloud = [&](const std::string& memory) {
    return edited(plain, "=1000", "=" + memory + " State=CLOUD") + power;
  };
  FakeFleet fleet(plain + power);
  EXPECT_THAT(refusals(plan_for(fleet, cloud("1111"))), Not(Contains("hardware")));
  EXPECT_THAT(refusals(plan_for(fleet, cloud("1112"))), Contains("hardware"));
  const std::string strict = "SlurmctldParameters=node_reg_mem_percent=97.5\n";
  EXPECT_THAT(refusals(plan_for(fleet, cloud("1025") + strict)), Not(Contains("hardware")));
  EXPECT_THAT(refusals(plan_for(fleet, cloud("1026") + strict)), Contains("hardware"));
}

TEST(Hardware, EfficiencyCoresCountWhereTheyAreAllowed) {
  QuestionedFleet fleet(plain);
  fleet.answers["getconf"] = {0, "6\n"};
  const std::string allowed = "SlurmdParameters=allow_ecores\n";
  EXPECT_THAT(refusals(plan_for(fleet, edited(plain, "CPUs=2", "CPUs=6"))), Contains("hardware"));
  EXPECT_THAT(refusals(plan_for(fleet, edited(plain, "CPUs=2", "CPUs=6") + allowed)),
              Not(Contains("hardware")));
  EXPECT_THAT(refusals(plan_for(fleet, edited(plain, "CPUs=2", "CPUs=8") + allowed)), Contains("hardware"));
}

TEST(Namespaces, TheirFileChangesOnlyOnEmptyNodes) {
  const auto plan_with = [](FakeFleet& fleet, const std::string& conf) {
    for (const auto& [name, host] : fleet.hosts)
      fleet.files(name)["/etc/slurm/job_container.conf"] = "BasePath=/new\n";
    fleet.files("n2")["/etc/slurm/job_container.conf"] = "BasePath=/old\n";
    rollout::Intent intent = intent_for(conf);
    intent.files.push_back({"job_container.conf", "BasePath=/new\n", 0644});
    return plan_for(fleet, intent);
  };
  const std::string contained = plain + "JobContainerType=job_container/tmpfs\nPrologFlags=Contain\n";
  FakeFleet fleet(contained);
  fleet.submit("main", "n1");
  fleet.submit("main");
  EXPECT_THAT(plan_with(fleet, contained).at_risk, IsEmpty());
  fleet.submit("main", "n2");
  const auto plan = plan_with(fleet, contained);
  EXPECT_THAT(findings_text(plan), HasSubstr("would end job 3 "));
  EXPECT_TRUE(plan.undo_hazards.altered_nodes.contains("n2"));

  FakeFleet unused(plain);
  unused.submit("main", "n2");
  EXPECT_THAT(plan_with(unused, plain).at_risk, IsEmpty());
}

TEST(Sackd, ThatTakesNoReconfigureIsRestarted) {
  const std::string with_serving = plain + "SlurmctldParameters=enable_configless\n";
  const std::string unit = "Id=sackd.service\nLoadState=loaded\nActiveState=active\nKillMode=process\n";
  const auto stops_sackd = [&](const std::string& more) {
    QuestionedFleet fleet(with_serving, {"login"});
    fleet.make_configless("login");
    fleet.answers[question_name("login", {remote::Verb::daemon, {"sackd"}})] = {0, unit + more};
    return plan_for(fleet, with_serving + "KillWait=40\n", {.fleet = {.extra_hosts = "login"}})
        .stopped()
        .contains({"login", "sackd"});
  };
  EXPECT_FALSE(stops_sackd("Command=sackd --conf-server ctl"));
  EXPECT_TRUE(stops_sackd("Command=sackd --conf-server ctl --disable-reconfig"));
  EXPECT_TRUE(stops_sackd("Unregistered=1\nCommand=sackd --conf-server ctl"));
}

TEST(LateHost, ThatHasItsOwnSpoolFolderLosesItsJobs) {
  FakeFleet fleet(plain);
  fleet.submit("main", "n2");
  fleet.files("n2")[conf_path] = trivial;
  EXPECT_THAT(refusals(plan_for(fleet, plain)), IsEmpty());
  fleet.files("n2")[conf_path] = plain + "SlurmdSpoolDir=/srv\n";
  EXPECT_THAT(refusals(plan_for(fleet, plain)), ElementsAre("job-loss"));
}

}  // namespace
}  // namespace confc::test
