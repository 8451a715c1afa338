#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/job/time.h"

// What a simulation leaves behind.
namespace confc::scheduling {

inline constexpr std::uint32_t no_index = ~0U;

enum class JobStatus : std::uint8_t {
  unsubmitted,
  pending,
  configuring,  // it has its nodes, and some are booting
  running,
  suspended,
  completed,
  timeout,
  cancelled,
  preempted,
  node_fail,
  rejected,
};

std::string_view to_string(JobStatus state);
bool has_ended(JobStatus state);

struct HeldNodes {
  NodeId first = 0;
  std::uint32_t count = 0;
};

// A stretch of time for which a job held its resources.
struct Tenure {
  SimTime begin = 0;
  SimTime end = never;
  std::uint64_t memory = 0;
  std::uint32_t cpus = 0;
  std::uint32_t gpus = 0;
  std::uint32_t partition = 0;
  std::uint32_t first_run = 0;  // its nodes, in SimulationOutcome::runs
  std::uint32_t run_count = 0;
};

struct JobOutcome {
  SimTime first_start = never;
  SimTime start = never;  // differs from the first when the job was requeued
  SimTime end = never;
  SimTime time_limit = never;
  SimTime time_used = 0;
  std::uint32_t partition = no_index;
  std::uint32_t tenure = no_index;  // its last
  std::uint32_t reason = 0;         // why it waits or was rejected, in SimulationOutcome::reasons
  std::uint16_t preemptions = 0;
  JobStatus state = JobStatus::unsubmitted;
  bool backfilled = false;
};

// A stretch of time for which a cloud or power-managed node was on or booting.
struct Uptime {
  SimTime begin = 0;
  SimTime end = 0;
  NodeId node = 0;
};

// How long one limit of the accounting database kept jobs waiting.
struct HeldTime {
  std::string reason;   // Slurm's, such as QOSMaxJobsPerUserLimit
  std::string holder;   // whose limit it is
  SimTime seconds = 0;  // summed over the jobs
  std::uint32_t jobs = 0;
};

struct SimulationOutcome {
  SimTime begin = 0;             // the first submission
  SimTime end = 0;               // the last change to a job, or the time at which the run was stopped
  std::vector<JobOutcome> jobs;  // by JobIndex
  std::vector<Tenure> tenures;
  std::vector<HeldNodes> runs;
  std::vector<std::string> reasons{""};
  std::vector<Uptime> uptimes;
  std::vector<bool> dynamic_nodes;  // those that `uptimes` covers
  std::vector<std::uint64_t> node_gpus;
  std::vector<std::string> node_states;  // at the end, as sinfo prints them: "idle~", "alloc#"
  std::vector<HeldTime> holds;           // the longest first
  std::vector<std::string> warnings;

  std::span<const HeldNodes> runs_of(const Tenure& tenure) const;
  std::vector<NodeId> nodes_of(const JobOutcome& job) const;  // empty when it holds none and never ran
};

}  // namespace confc::scheduling
