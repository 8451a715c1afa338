#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

namespace confc::live {

enum class JobState {
  pending,
  held,         // after a requeue, or because its reservation is gone
  configuring,  // its nodes boot, or PrologSlurmctld runs
  running,      // also suspended or stopped, and any state that this confc does not know
  completing,   // which hides how it ended
  failed,
  node_fail,
  ended,  // in any other way
};

// gpu:a100:2
struct GresCount {
  std::string name;
  std::string type;
  std::uint64_t count = 1;

  auto operator<=>(const GresCount&) const = default;
};

// What a job asks for, as far as squeue shows it. It never asks more than the job does.
struct LiveRequest {
  std::optional<std::uint64_t> min_nodes;
  std::optional<std::uint64_t> max_nodes;
  std::optional<std::uint64_t> tasks;
  std::optional<std::uint64_t> cpus_per_task;
  std::optional<std::uint64_t> memory;  // in MB, for each node or each CPU: squeue does not say which
  std::vector<GresCount> gres_per_node;
  std::vector<GresCount> gres_per_job;
  std::string constraint;

  auto operator<=>(const LiveRequest&) const = default;
};

// What a running job holds on each of some nodes, as `scontrol --details show job` prints it.
struct LiveShare {
  std::string nodes;    // a host list
  std::string cpu_ids;  // "0-3,8"
  std::uint64_t memory = 0;
  std::string gres;  // "gpu:a100:2(IDX:0,3),shard:3(0/4,3/4),scratch(CNT:20)"
};

// A row of sprio: the weighted points of a pending job in one of its partitions.
struct LivePriority {
  std::string partition;
  std::int64_t total = 0;
  std::int64_t site = 0;
  std::int64_t age = 0;
  std::int64_t association = 0;
  std::int64_t fair_share = 0;
  std::int64_t job_size = 0;
  std::int64_t partition_factor = 0;
  std::int64_t qos = 0;
  std::int64_t tres = 0;
};

// Times are seconds since 1970 by the controller's clock, and 0 where Slurm has none.
struct LiveJob {
  std::string id;        // stays the same for the job's life
  std::string shown_id;  // as squeue prints it, such as 41_[1-9]
  std::string user;
  std::string name;
  JobState state = JobState::pending;
  std::string state_name;  // Slurm's word
  std::string reason;
  std::vector<std::string> partitions;  // of a running job, only the one in which it runs
  std::string nodes;                    // host lists
  std::string required_nodes;
  std::string excluded_nodes;
  std::string reservation;
  std::string account;
  std::string qos;
  std::string licenses;
  std::uint64_t submit_time = 0;  // a requeue sets it anew
  std::uint64_t start_time = 0;
  std::uint64_t end_time = 0;               // of a running job, when its time limit is up
  std::optional<std::uint64_t> time_limit;  // in minutes; may be `unlimited`
  LiveRequest request;                      // empty unless add_requests has read it

  // These are empty unless add_details has read them.
  std::string options;  // its counts and flags, as sbatch takes them: "--nodes=2 --gres=gpu:1 --exclusive"
  std::string constraint;
  std::string prefer;
  std::string dependency;  // "afterok:7(unfulfilled),singleton(unfulfilled)"
  std::int64_t nice = 0;
  std::uint64_t priority = 0;
  std::uint64_t cpus = 0;
  std::uint64_t eligible_time = 0;
  std::uint64_t accrue_time = 0;  // from when it earns points for age
  std::vector<LiveShare> shares;
  std::vector<LivePriority> priorities;  // from add_priorities

  bool running() const { return state == JobState::running || state == JobState::configuring; }
  bool pending() const { return state == JobState::pending || state == JobState::held; }
  bool stuck() const;  // pending, and no wait will start it
  // More than 1 for the waiting tasks of an array. Empty when squeue has cut their list short.
  std::optional<std::uint64_t> tasks() const;
  // The number of its array or heterogeneous job, or else its own.
  std::string_view family() const {
    return std::string_view(shown_id).substr(0, shown_id.find_first_of("_+"));
  }
  const LivePriority* priority_in(std::string_view partition) const;  // null when sprio had no such row
};

// The state for Slurm's word, such as REQUEUE_HOLD.
JobState job_state(std::string_view word, bool has_nodes);

// "gres:gpu:a100:2,gres/mps=50". Other TRES, such as cpu=4, are left out.
std::vector<GresCount> gres_in(std::string_view list);

// The options that make squeue print what these readers take. `mark` is text that no job's name holds.
std::string job_format(std::string_view mark);
std::string request_format(std::string_view mark);

// Times must have been printed with SLURM_TIME_FORMAT=%s, and sizes with --noconvert.
Result<std::vector<LiveJob>> read_jobs(std::string_view text, std::string_view mark);
Result<void> add_requests(std::vector<LiveJob>& jobs, std::string_view text, std::string_view mark);

}  // namespace confc::live
