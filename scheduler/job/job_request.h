#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What a job asks for, before the cluster's defaults. Memory is in MB and time in minutes.
namespace confc {

// One item of --gres or of the --gpus family.
struct GresRequest {
  enum class Per { node, job, socket, task };
  Per per = Per::node;
  std::string name;  // "gpu"
  std::string type;  // empty for any
  std::uint64_t count = 1;

  auto operator<=>(const GresRequest&) const = default;
};

// -m: over the nodes, then over a node's sockets, then over a socket's cores.
struct Distribution {
  enum class Pattern { unset, block, cyclic, full_cyclic, plane, arbitrary };
  Pattern nodes = Pattern::unset;
  Pattern sockets = Pattern::unset;
  Pattern cores = Pattern::unset;
  std::uint32_t plane_size = 0;

  auto operator<=>(const Distribution&) const = default;
};

// --oversubscribe, --exclusive and --exclusive=user, mcs or topo.
enum class SharingOption { unset, oversubscribe, exclusive, user, mcs, topo };

// Everything that bears on where a job can run. Jobs with equal resources are placed alike.
// An empty field was not given.
struct Resources {
  std::vector<std::string> partitions;
  std::string required_nodes;  // -w, a valid host list
  std::string excluded_nodes;  // -x, a valid host list
  std::string constraint;      // -C, as written
  std::string prefer;
  std::string licenses;
  std::string mcs_label;

  std::optional<std::uint32_t> min_nodes;
  std::optional<std::uint32_t> max_nodes;  // -N 2 sets both
  std::vector<std::uint32_t> node_counts;  // -N 2,4,8, ascending; empty when every count of the range will do
  std::optional<std::uint32_t> tasks;
  std::optional<std::uint32_t> cpus_per_task;
  std::optional<std::uint32_t> tasks_per_node;
  std::optional<std::uint32_t> tasks_per_socket;
  std::optional<std::uint32_t> tasks_per_core;
  std::optional<std::uint32_t> tasks_per_gpu;
  std::optional<std::uint32_t> sockets_per_node;
  std::optional<std::uint32_t> cores_per_socket;
  std::optional<std::uint32_t> threads_per_core;  // --hint=nomultithread sets 1
  std::optional<std::uint32_t> min_cpus_per_node;
  std::uint32_t min_cpus = 1;                      // in all, as sbatch derives it
  std::optional<std::uint32_t> specialized_cores;  // --core-spec
  std::uint32_t specialized_threads = 0;           // --thread-spec

  std::optional<std::uint64_t> memory_per_node;  // 0 for all of it
  std::optional<std::uint64_t> memory_per_cpu;
  std::optional<std::uint64_t> memory_per_gpu;
  std::optional<std::uint64_t> tmp_disk;

  std::vector<GresRequest> gres;
  std::optional<std::uint32_t> cpus_per_gpu;
  bool enforce_binding = false;  // --gres-flags
  bool disable_binding = false;
  std::optional<bool> one_task_per_sharing{};

  std::uint32_t segment = 0;  // nodes that must share a block; 0 for all of them
  bool spread_segments = false;
  bool consolidate_segments = false;
  std::uint32_t switches = 0;                // the most leaf switches; 0 for any number
  std::optional<std::uint32_t> switch_wait;  // the seconds after which any number will do

  Distribution distribution;
  SharingOption sharing = SharingOption::unset;
  bool overcommit = false;
  bool contiguous = false;
  bool spread = false;
  bool use_min_nodes = false;

  auto operator<=>(const Resources&) const = default;
};

// --array, unexpanded.
struct JobArray {
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t step = 1;
  };
  std::vector<Range> ranges;
  std::uint32_t max_running = 0;  // after %; 0 for no limit
};

struct Dependency {
  enum class Condition { after, after_any, after_ok, after_not_ok, singleton };
  Condition kind = Condition::after_any;
  std::uint64_t job = 0;  // its number: jobs count from 1, in the order given
};

struct DependencySet {
  std::vector<Dependency> all;
  bool any = false;  // they are joined by `?`, so one is enough
};

// Whom a job is charged to. An empty field was not given.
struct JobOwner {
  std::string user;
  std::string account;
  std::string qos;
  std::string group;  // --gid
  std::string wckey;

  auto operator<=>(const JobOwner&) const = default;
};

// What a component of a heterogeneous job has of its own, beside its resources.
struct ComponentTerms {
  std::optional<std::uint64_t> time_limit;
  std::optional<std::uint64_t> time_min;
  JobOwner owner;
  std::string reservation;

  auto operator<=>(const ComponentTerms&) const = default;
};

// What --priority=TOP puts in JobRequest::priority.
inline constexpr std::uint32_t top_priority = 0xfffffffd;

// A job as sbatch sends it to the controller: its own checks are made and its counts derived,
// except those that involve GRES.
struct JobRequest {
  std::vector<Resources> components = std::vector<Resources>(1);  // several for a heterogeneous job
  std::optional<std::uint64_t> time_limit;                        // may be `unlimited`
  std::optional<std::uint64_t> time_min;
  std::optional<JobArray> array;
  DependencySet dependencies;
  std::uint64_t begin = 0;  // seconds after submission
  bool hold = false;
  std::int64_t nice = 0;
  std::optional<bool> requeue;
  std::string name;
  JobOwner owner;
  std::string reservation;                // as written: it may list several
  std::optional<std::uint32_t> priority;  // 0 holds the job
  std::vector<ComponentTerms>
      later_terms;  // of the components after the leader; empty if they have its terms

  // One component, as the job of its own that slurmctld makes of it.
  JobRequest component(std::size_t index) const;
  Resources& leader() { return components.front(); }
  const Resources& leader() const { return components.front(); }
};

// A job, or a task of an array, in a workload or a queue.
using JobIndex = std::uint32_t;

}  // namespace confc
