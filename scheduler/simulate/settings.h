#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/workload/workload.h"

// What a configuration says about scheduling over time.
namespace confc::simulation {

struct BackfillSettings {
  bool enabled = false;
  Seconds interval = 30;
  Seconds window = 86400;
  Seconds resolution = 60;
  std::size_t max_tested = 500;
  std::size_t max_tested_in_partition = 0;  // 0 for no limit, as is the next
  std::size_t max_started = 0;
};

struct PrioritySettings {
  double age_weight = 0;
  double size_weight = 0;
  Seconds max_age = 1;
  bool favor_small = false;
  bool size_over_time = false;
};

enum class PreemptMode : std::uint8_t { off, cancel, requeue, suspend };

struct PartitionSettings {
  double priority = 0;                          // its weighted factor
  PreemptMode preempt_mode = PreemptMode::off;  // what may be done to its jobs
  Seconds grace_time = 0;
  Seconds over_time = 0;
};

struct ScheduleSettings {
  BackfillSettings backfill;
  PrioritySettings priority;
  std::vector<PartitionSettings> partitions;
  std::size_t queue_depth = 100;
  Seconds full_pass_interval = 60;
  bool requeue_by_default = true;
  Seconds requeue_delay = 121;
  bool preempt_youngest_first = false;
  bool cancel_on_failed_dependency = false;
};

ScheduleSettings schedule_settings(const Cluster& cluster);

// What the configuration relies on that the simulation leaves out, each as a sentence.
std::vector<std::string> unmodelled_settings(const Cluster& cluster);

// A time limit in seconds, or `never`.
Seconds limit_seconds(std::uint64_t minutes);

}  // namespace confc::simulation
