#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "scheduler/scheduler_state.h"
#include "scheduler/select/offer/offer_memo.h"
#include "tests/scheduler/desk.h"

// What makes a large, busy cluster quick must change no answer.
namespace confc {
namespace {

std::string large_cluster(std::string_view parameters, std::string_view weight) {
  return fmt::format(
      "SelectType=select/cons_tres\nSelectTypeParameters={}\nDefMemPerCPU=500\n"
      "NodeName=n[1-30] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=12000 {}\n"
      "NodeName=n[31-72] Sockets=2 CoresPerSocket=6 RealMemory=9000\n"
      "PartitionName=a Nodes=n[1-72] Default=YES\n",
      parameters, weight);
}

std::string job_for_large_cluster(std::minstd_rand& random) {
  const auto any_of = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  const auto tasks = 1 + random() % 9;
  const auto megabytes = 100 * (1 + random() % 20);
  std::string options = any_of({fmt::format("-n {}", tasks), fmt::format("-n {}", tasks), "-n 3 -c 3",
                                "-n 20", fmt::format("-N 2 -n {}", tasks + 1),
                                fmt::format("-N 1-3 -n {}", tasks), "-N 3 --ntasks-per-node=2"});
  options +=
      any_of({"", fmt::format(" --mem={}", 2 * megabytes), fmt::format(" --mem-per-cpu={}", megabytes)});
  return options +
         any_of({"", "", "", " -x n[9,40]", " --hint=nomultithread", " --ntasks-per-core=1", " -O"});
}

TEST(PlacementShortcuts, RememberedOffersAreThoseOfEachNode) {
  std::minstd_rand random(1);
  for (const Release release : {Release::v22_05, Release::v26_05}) {
    for (const char* parameters : {"CR_Core_Memory", "CR_CPU_Memory", "CR_Socket_Memory", "CR_Core"}) {
      test::Desk desk(large_cluster(parameters, ""), release);
      const Scheduler::State& state = desk.scheduler.state();
      for (int step = 0; step < 150; ++step) {
        const std::string options = job_for_large_cluster(random);
        const auto job = desk.scheduler.admit(desk.request(options));
        if (!job) continue;
        const scheduling::Demand& demand = *job->candidates.front().demand;
        const scheduling::Prospect prospect{state.site, state.occupancy, demand, {}};
        scheduling::OfferMemo memo(prospect);
        for (const NodeId node : state.occupancy.running) {
          ASSERT_EQ(memo.cpus_of(node), offer_of(prospect, node).cpus) << parameters << ' ' << options;
        }
        const Bits few = Bits::of(desk.cluster.nodes.size(), {step % 70U, step % 70U + 1});
        if (const Selection selection = desk.scheduler.select(job->candidates.front(), &few))
          desk.scheduler.commit(*selection);
      }
    }
  }
}

// A node that is powered down makes every choice survey all the nodes, although no job can use it.
void expect_same_choices(const std::string& config, Release release) {
  test::Desk quick(config + "NodeName=z\n", release);
  test::Desk thorough(config + "NodeName=z State=CLOUD\n", release);
  std::minstd_rand random(1);
  std::vector<Allocation> running;
  for (int step = 0; step < 400; ++step) {
    const std::string options = job_for_large_cluster(random);
    if (!quick.scheduler.admit(quick.request(options))) continue;
    const Selection mine = quick.scheduler.select(quick.admit(options));
    const Selection theirs = thorough.scheduler.select(thorough.admit(options));
    ASSERT_EQ(mine.has_value(), theirs.has_value()) << step << ' ' << options;
    if (mine) {
      ASSERT_EQ(quick.text({.state = PlacementState::running, .allocation = *mine}),
                thorough.text({.state = PlacementState::running, .allocation = *theirs}))
          << step << ' ' << options;
      running.push_back(*mine);
      for (test::Desk* desk : {&quick, &thorough}) desk->scheduler.commit(*mine);
    }
    if (running.size() < 90) continue;
    std::swap(running[random() % running.size()], running.back());
    for (test::Desk* desk : {&quick, &thorough}) desk->scheduler.release(running.back());
    running.pop_back();
  }
}

TEST(PlacementShortcuts, ShortlistsChangeNoChoice) {
  for (const char* parameters : {"CR_Core_Memory", "CR_Core_Memory,CR_LLN"}) {
    for (const char* weight : {"", "Weight=5"}) {
      for (const Release release : {Release::v22_05, Release::v24_11, Release::v26_05}) {
        SCOPED_TRACE(fmt::format("{} {} {}", parameters, weight, to_string(release)));
        expect_same_choices(large_cluster(parameters, weight), release);
      }
    }
  }
}

}  // namespace
}  // namespace confc
