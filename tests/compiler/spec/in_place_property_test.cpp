#include <map>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/diff/diff.h"
#include "compiler/spec/in_place/in_place.h"
#include "tests/support/cluster.h"

namespace confc::spec {
namespace {

// Small configurations that overlap in most ways: shared nodes, DEFAULT lines, aliases and node sets.
class RandomSite {
 public:
  explicit RandomSite(unsigned seed) : random_(seed) {}

  std::map<std::string, std::string> files() {
    line(pick({"SlurmctldHost=a", "ControlMachine=a", "SlurmctldHost=b\nSlurmctldHost=a(10.0.0.1)"}));
    line(pick({"", "KillWait=30", "KillWait=5"}));
    line(pick({"", "Prolog=/a", "Prolog=/b\nProlog=/a"}));
    line("GresTypes=gpu");
    line(pick({"", "NodeName=DEFAULT RealMemory=10", "NodeName=DEFAULT Sockets=2 Feature=x"}));
    std::string gres;
    std::vector<std::string> ranges{"[1-2]", "[3-4]", "[5-6]"};
    if (pick({"", "other"}).empty()) ranges = {"[4-5]", "1", "[3,2]"};
    for (const std::string& range : ranges) {
      const std::string gpus = pick({"", "", "1", "2"});
      line("NodeName=n" + range + pick({"", " Procs=4", " CoresPerSocket=2"}) + pick({"", " RealMemory=20"}) +
           pick({"", "", " NodeAddr=10.0.1." + range}) + (gpus.empty() ? "" : " Gres=gpu:" + gpus));
      if (!gpus.empty()) gres += fmt::format("NodeName=n{} Name=gpu File=/dev/nvidia[1-{}]\n", range, gpus);
    }
    line(pick({"", "", "DownNodes=n2 State=DRAIN Reason=fan"}));
    line("NodeSet=some Nodes=" + pick({"n1", "n[2-3]"}));
    line(pick({"", "PartitionName=DEFAULT MaxTime=60", "PartitionName=DEFAULT Nodes=n4 State=DOWN"}));
    for (const std::string& name : {pick({"p", "q"}), pick({"r", "s"})}) {
      line("PartitionName=" + name + " Nodes=" + pick({"ALL", "some", "n[1-3]"}) +
           pick({"", " Default=YES"}) +
           pick({"", " Shared=FORCE", " MaxTime=5", " Priority=3", " PriorityTier=3"}));
    }
    std::map<std::string, std::string> all{{"slurm.conf", text_}};
    if (!gres.empty()) all["gres.conf"] = gres;
    return all;
  }

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  void line(const std::string& text) { text_ += fmt::format("{} # note {}.\n", text, notes_++); }

  std::mt19937 random_;
  std::string text_;
  int notes_ = 0;
};

TEST(InPlace, TurnsAnySiteIntoAnyOtherAndKeepsEveryComment) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Release release = seed % 2 == 0 ? Release::v22_05 : Release::v24_11;
    auto files = RandomSite(seed).files();
    const auto wanted = RandomSite(seed + 1000).files();
    SCOPED_TRACE(files["slurm.conf"] + "---\n" + wanted.at("slurm.conf"));
    const Cluster want = test::cluster_of_files(wanted, release);
    const auto changes = edit_in_place(MemoryFileSystem(files), ".", {.release = release}, want);
    ASSERT_TRUE(changes) << to_string(changes.error());
    for (const auto& [name, text] : *changes) files[name] = text.value_or("");
    EXPECT_TRUE(diff::compare(test::cluster_of_files(files, release), want).empty());
    for (int note = 0; note < 13; ++note) {
      EXPECT_THAT(files["slurm.conf"], testing::HasSubstr(fmt::format("# note {}.", note)));
    }
  }
}

}  // namespace
}  // namespace confc::spec
