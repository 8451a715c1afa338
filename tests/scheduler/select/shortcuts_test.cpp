#include <random>
#include <tuple>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "scheduler/scheduler_state.h"
#include "scheduler/select/nodes/tightest_span.h"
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

// A far node on each leaf keeps the leaves out of rows, and in no partition it changes no choice.
TEST(PlacementShortcuts, RowsOfLeavesChangeNoChoice) {
  const auto tree = [](bool in_rows) {
    std::string config =
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nTopologyPlugin=topology/tree\n"
        "NodeName=n[1-40] CPUs=4\nNodeName=n[41-120] CPUs=4 Weight=2\nNodeName=z[0-39]\n"
        "PartitionName=a Nodes=n[1-120] Default=YES\n--- topology.conf\n";
    for (int leaf = 0; leaf < 40; ++leaf) {
      config += fmt::format("SwitchName=l{} Nodes=n[{}-{}]{}\n", leaf, leaf * 3 + 1, leaf * 3 + 3,
                            in_rows ? "" : fmt::format(",z{}", leaf));
    }
    return config +
           "SwitchName=s1 Switches=l[0-24]\nSwitchName=s2 Switches=l[25-39]\nSwitchName=top "
           "Switches=s[1-2]\n";
  };
  for (const Release release : {Release::v22_05, Release::v26_05}) {
    test::Desk quick(tree(true), release);
    test::Desk thorough(tree(false), release);
    for (const char* options :
         {"-N 2", "-n 9", "-N 4 --exclusive", "-N 5 -w n80", "-n 50", "-N 25 --exclusive", "-N 7 -n 8",
          "-N 2-9 --exclusive", "-n 3", "-N 30 --exclusive"}) {
      const std::string expected = thorough.submit(options);
      EXPECT_TRUE(expected.starts_with('n')) << options << ": " << expected;
      EXPECT_EQ(quick.submit(options), expected) << options;
    }
  }
}

std::string uneven_cluster(std::string_view parameters, int nodes) {
  std::string config =
      fmt::format("SelectType=select/cons_tres\nSelectTypeParameters={}\nGresTypes=gpu\n", parameters);
  std::minstd_rand random(1);
  for (int node = 1; node <= nodes; ++node) {
    config +=
        fmt::format("NodeName=n{} Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 Gres=gpu:2 RealMemory={}\n",
                    node, 3000 + random() % (node / 100 % 2 == 0 ? 6000 : 20));
  }
  return config + "PartitionName=a Nodes=ALL Default=YES DefMemPerCPU=500\n";
}

TEST(PlacementShortcuts, IdleNodesOfOneRunMakeTheSameOffer) {
  std::minstd_rand random(1);
  for (const char* parameters : {"CR_Core_Memory", "CR_CPU_Memory", "CR_Socket_Memory"}) {
    test::Desk desk(uneven_cluster(parameters, 150));
    const Scheduler::State& state = desk.scheduler.state();
    for (int step = 0; step < 30; ++step) {
      const std::string options = step % 10 == 0 ? fmt::format("--gpus=2 --mem-per-gpu={}", 1000 + 40 * step)
                                                 : job_for_large_cluster(random);
      const auto job = desk.scheduler.admit(desk.request(options));
      if (!job) continue;
      const scheduling::Demand& demand = *job->candidates.front().demand;
      const scheduling::Prospect prospect{state.site, state.occupancy, demand, {}};
      const auto runs = scheduling::Picker(prospect, demand.goal, true).survey(*demand.eligible);
      for (const scheduling::NodeRun& run : runs) {
        for (NodeId node = run.first; node < run.end; ++node) {
          const scheduling::NodeRun own =
              scheduling::Picker(prospect, demand.goal, true).run_at(*demand.eligible, node);
          ASSERT_EQ(std::tie(own.cpus, own.all_cpus, own.gres), std::tie(run.cpus, run.all_cpus, run.gres))
              << parameters << ' ' << options;
        }
      }
    }
  }
}

TEST(PlacementShortcuts, MemoryThatAJobCannotTellApartEndsNoRun) {
  test::Desk desk(uneven_cluster("CR_Core_Memory", 150));
  const Scheduler::State& state = desk.scheduler.state();
  for (const char* options : {"--mem=2000", "--mem-per-cpu=300", "--mem=0"}) {
    const scheduling::Demand& demand = *desk.admit(options).demand;
    const scheduling::Prospect prospect{state.site, state.occupancy, demand, {}};
    EXPECT_EQ(scheduling::Picker(prospect, demand.goal, true).survey(*demand.eligible).size(), 1U) << options;
  }
}

TEST(PlacementShortcuts, RememberedDistrictsGiveTheSameSpan) {
  test::Desk desk(uneven_cluster("CR_Core_Memory", 1300));
  const Scheduler::State& state = desk.scheduler.state();
  std::vector<PartitionCandidate> jobs;
  for (const char* options :
       {"-n 3 --mem-per-cpu=900", "-n 2 --mem=6000", "-N 2 -n 4 --mem=5000", "-n 30 --mem=4500"})
    jobs.push_back(desk.admit(options));
  const auto span_for = [&](const scheduling::Demand& demand, const Bits& pool) {
    const scheduling::Prospect prospect{state.site, state.occupancy, demand, {}};
    scheduling::Picker picker(prospect, demand.goal, true);
    const scheduling::OfferingNeighbours span = tightest_span(picker, pool, 0);
    return std::tuple(span.first, span.end, span.supply.cpus, span.tightest_cpus, span.tightest);
  };
  std::minstd_rand random(1);
  std::vector<Allocation> running;
  for (int step = 0; step < 120; ++step) {
    const PartitionCandidate& job = jobs[random() % jobs.size()];
    Bits pool = *job.demand->eligible;
    if (step % 10 == 0) pool.set_range(step * 10, step * 10 + 50, false);
    ASSERT_EQ(span_for(*job.demand, pool), span_for(scheduling::Demand(*job.demand), pool)) << step;
    if (step % 3 == 0) {
      running.push_back(desk.scheduler.select(job).value());
      desk.scheduler.commit(running.back());
    } else if (step % 10 == 4) {
      desk.scheduler.release(running.front());
      running.erase(running.begin());
    }
  }
  for (const PartitionCandidate& job : jobs) EXPECT_NE(job.demand->span_memo, nullptr);
}

}  // namespace
}  // namespace confc
