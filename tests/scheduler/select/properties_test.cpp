#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "tests/scheduler/desk.h"

namespace confc {
namespace {

int between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

std::string one_of(const std::vector<std::string>& choices) {
  return choices[between(0, static_cast<int>(choices.size()) - 1)];
}

constexpr int gpus_per_node = 4;
constexpr int reserved_memory = 1000;

struct RandomCluster {
  std::string config;
  bool is_linear = false;
};

RandomCluster random_cluster() {
  const bool is_linear = between(0, 5) == 0;
  const std::string unit = one_of({"CR_Core_Memory", "CR_CPU_Memory", "CR_Socket_Memory"});
  const std::string one_task =
      unit == "CR_CPU_Memory" ? "" : ",CR_ONE_TASK_PER_CORE";  // Slurm refuses the pair.
  std::string text = is_linear ? "SelectType=select/linear\nSelectTypeParameters=CR_Memory\n"
                               : fmt::format("SelectType=select/cons_tres\nSelectTypeParameters={}{}\n", unit,
                                             one_of({"", "", ",CR_LLN", one_task}));
  text += "DefMemPerCPU=200\nGresTypes=gpu\n" + one_of({"", "TopologyPlugin=topology/tree\n"});
  std::string gres = "--- gres.conf\n";
  for (const char* name : {"a", "b"}) {
    const int cores = between(2, 4);
    text += fmt::format(
        "NodeName={}[1-4] Sockets=2 CoresPerSocket={} ThreadsPerCore={} RealMemory=9000 MemSpecLimit={} "
        "Gres=gpu:{} "
        "Features={} {}\n",
        name, cores, between(1, 2), reserved_memory, gpus_per_node, name,
        one_of({"", "Weight=5", "CoreSpecCount=1"}));
    gres += fmt::format(
        "NodeName={0}[1-4] Name=gpu File=/dev/g[0-1] Cores=0-{1}\nNodeName={0}[1-4] Name=gpu "
        "File=/dev/g[2-3] Cores={2}-{3}\n",
        name, cores - 1, cores, 2 * cores - 1);
  }
  text +=
      "DownNodes=b4 State=DOWN\nPartitionName=all Nodes=ALL Default=YES\nPartitionName=some "
      "Nodes=a[2-4],b1 " +
      one_of(
          {"", "OverSubscribe=YES:2", "OverSubscribe=FORCE:3", "OverSubscribe=EXCLUSIVE", "DefCpuPerGPU=2"});
  return {text + "\n" + gres +
              "--- topology.conf\nSwitchName=s1 Nodes=a[1-3]\nSwitchName=s2 Nodes=a4,b[1-4]\nSwitchName=top "
              "Switches=s[1-2]\n",
          is_linear};
}

std::string random_job() {
  const int nodes = between(1, 3);
  return fmt::format(
      "{} {} {} {} {}", one_of({"", "-p some"}),
      one_of({fmt::format("-n {}", between(1, 12)), fmt::format("-N {} -n {}", nodes, nodes + between(0, 6)),
              fmt::format("-n {} -c {}", nodes, between(2, 3)),
              fmt::format("-N {} --ntasks-per-node=2", nodes), "-N 1-3"}),
      one_of({"", "", "--mem=3000", "--mem-per-cpu=700"}),
      one_of({"", "", "--gres=gpu:1", "--gres=gpu:3", "--gpus=3"}),
      one_of({"", "", "-s", "-s", "--exclusive", "-w a2", "-x a3", "-C b", "--hint=nomultithread",
              "-m block:block"}));
}

void check_request_is_met(const test::Desk& desk, const Resources& asked, const Allocation& allocation) {
  RC_ASSERT(allocation.nodes.size() >= asked.min_nodes.value_or(1));
  RC_ASSERT(allocation.nodes.size() <= asked.max_nodes.value_or(UINT32_MAX));
  // Before 24.11 Slurm starts a job short when its tasks straddle the CPUs that it found, and so does the
  // core.
  const bool is_exact =
      desk.cluster.release() >= Release::v24_11 || (!asked.cpus_per_task && asked.gres.empty());
  RC_ASSERT(!is_exact || allocation.cpus() >= asked.min_cpus);
  std::uint64_t all_gpus = 0;
  bool has_required = asked.required_nodes.empty();
  for (const NodeShare& share : allocation.nodes) {
    const std::string& name = desk.cluster.nodes[share.node].name;
    has_required = has_required || name == asked.required_nodes;
    RC_ASSERT(name != asked.excluded_nodes && name != "b4" && name.starts_with(asked.constraint));
    RC_ASSERT(desk.scheduler.partition_nodes(allocation.partition).test(share.node));
    RC_ASSERT(share.cpus >= asked.tasks_per_node.value_or(1) * asked.cpus_per_task.value_or(1));
    RC_ASSERT(share.cpus <= desk.scheduler.describe(share).cpus);
    RC_ASSERT(share.memory >= asked.memory_per_node.value_or(0));
    RC_ASSERT(share.memory >=
              asked.memory_per_cpu.value_or(0) * (asked.threads_per_core ? share.cores.count() : share.cpus));
    const std::uint64_t gpus = share.gres.empty() ? 0 : share.gres.front().devices.count();
    all_gpus += gpus;
    if (!asked.gres.empty() && asked.gres.front().per == GresRequest::Per::node)
      RC_ASSERT(gpus >= asked.gres.front().count);
  }
  RC_ASSERT(has_required);

  if (!asked.gres.empty()) RC_ASSERT(all_gpus >= asked.gres.front().count);
}

void check_nothing_is_overdrawn(const Cluster& cluster, const std::vector<Allocation>& running,
                                bool is_linear) {
  std::map<NodeId, std::uint64_t> memory;
  std::map<std::pair<NodeId, std::uint32_t>, int> gpu_holders;
  std::map<std::pair<NodeId, std::uint32_t>, std::vector<const Allocation*>> core_holders;
  for (const Allocation& allocation : running) {
    for (const NodeShare& share : allocation.nodes) {
      const NodeGroup& group = cluster.group_of(share.node);
      RC_ASSERT((memory[share.node] += share.memory) <= group.real_memory - reserved_memory);
      const std::uint64_t usable =
          group.sockets * group.cores_per_socket - group.settings.number("CoreSpecCount").value_or(0);
      for (const std::uint32_t core : share.cores) {
        RC_ASSERT(core < usable || is_linear);
        core_holders[{share.node, core}].push_back(&allocation);
      }
      for (const GresShare& gres : share.gres) {
        for (const std::uint32_t gpu : gres.devices)
          RC_ASSERT(gpu < gpus_per_node && ++gpu_holders[std::pair(share.node, gpu)] == 1);
      }
    }
  }
  for (const auto& [core, holders] : core_holders) {
    for (const Allocation* holder : holders) {
      RC_ASSERT(holders.size() == 1 || holder->sharing == NodeSharing::shared_cores);
      RC_ASSERT(holders.size() <= std::max(cluster.partitions[holder->partition].over_subscribe.count, 1U));
    }
  }
}

TEST(PlacementProperties, AllocationsMeetTheirRequestsWithinTheConfiguration) {
  std::size_t started = 0;
  EXPECT_TRUE(rc::check([&] {
    const RandomCluster setup = random_cluster();
    test::Desk desk(setup.config, all_releases[between(0, all_releases.size() - 1)]);
    RC_LOG() << to_string(desk.cluster.release()) << '\n' << setup.config;
    std::vector<Allocation> running;
    for (int step = 0; step < 30; ++step) {
      const std::string options = random_job();
      RC_LOG() << options << '\n';
      const JobRequest request = desk.request(options);
      const Result<AdmittedJob> job = desk.scheduler.admit(request);
      if (!job) continue;
      const Selection selection = desk.scheduler.select(job->candidates.front());
      if (selection) {
        RC_ASSERT(desk.scheduler.may_fit(job->candidates.front()));
        check_request_is_met(desk, request.leader(), *selection);
        desk.scheduler.commit(*selection);
        running.push_back(*selection);
        check_nothing_is_overdrawn(desk.cluster, running, setup.is_linear);
        ++started;
      } else if (!running.empty()) {
        std::swap(running[between(0, static_cast<int>(running.size()) - 1)], running.back());
        desk.scheduler.release(running.back());
        running.pop_back();
      }
    }

    // With every job gone, the cluster must be as it began.
    for (const Allocation& allocation : running) desk.scheduler.release(allocation);
    RC_ASSERT(desk.scheduler.idle_nodes().count() == desk.cluster.nodes.size());
    const std::string last = random_job();
    RC_ASSERT(desk.submit(last) == test::Desk(setup.config, desk.cluster.release()).submit(last));
  }));
  EXPECT_GT(started, 500U);
}

}  // namespace
}  // namespace confc
