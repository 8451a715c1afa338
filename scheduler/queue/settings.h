#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/workload/workload.h"

// What a configuration says about scheduling over time.
namespace confc::scheduling {

struct BackfillSettings {
  bool enabled = false;
  SimTime interval = 30;
  SimTime window = 86400;
  SimTime resolution = 60;
  std::size_t max_tested = 500;
  std::size_t max_tested_in_partition = 0;  // 0 for no limit, as is the next
  std::size_t max_started = 0;
};

struct PrioritySettings {
  double age_weight = 0;
  double size_weight = 0;
  SimTime max_age = 1;
  bool favor_small = false;
  bool size_over_time = false;
};

enum class PreemptMode : std::uint8_t { off, cancel, requeue, suspend };

struct PartitionSettings {
  double priority = 0;                          // its weighted factor
  PreemptMode preempt_mode = PreemptMode::off;  // what may be done to its jobs
  SimTime grace_time = 0;
  SimTime over_time = 0;
};

struct ScheduleSettings {
  BackfillSettings backfill;
  PrioritySettings priority;
  std::vector<PartitionSettings> partitions;
  std::size_t queue_depth = 100;
  SimTime full_pass_interval = 60;
  bool requeue_by_default = true;
  SimTime requeue_delay = 121;
  bool preempt_youngest_first = false;
  bool cancel_on_failed_dependency = false;
};

ScheduleSettings schedule_settings(const Cluster& cluster);

// What the configuration relies on that the simulation leaves out, each as a sentence.
std::vector<std::string> unmodelled_settings(const Cluster& cluster);

// A time limit in seconds, or `never`.
SimTime limit_seconds(std::uint64_t minutes);

}  // namespace confc::scheduling
