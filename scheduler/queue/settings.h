#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/job/time.h"

// What a configuration says about scheduling over time.
namespace confc::scheduling {

struct BackfillSettings {
  bool enabled = false;
  SimTime interval = 30;
  SimTime window = 86400;
  SimTime resolution = 60;
  std::size_t max_tested = 500;
  std::size_t max_reserved_of_array = 20;
  // Each of these is 0 for no limit.
  std::size_t max_tested_in_partition = 0;
  std::size_t max_tested_of_user = 0;
  std::size_t max_tested_of_user_in_partition = 0;
  std::size_t max_tested_of_association = 0;
  std::size_t max_started = 0;
  std::size_t max_reserved_in_partition = 0;
  SimTime least_age_to_reserve = 0;
  std::uint64_t least_priority_to_reserve = 0;

  bool has_thresholds() const { return least_age_to_reserve > 0 || least_priority_to_reserve > 0; }
  bool limits_owners() const {
    return max_tested_of_user + max_tested_of_user_in_partition + max_tested_of_association > 0;
  }
};

struct PartitionSettings {
  PreemptAction preempt_action = PreemptAction::off;  // what may be done to its jobs
  SimTime grace_time = 0;
  SimTime over_time = 0;
};

// A depth at which no pass gives up.
inline constexpr std::size_t whole_queue = ~std::size_t{0};

struct ScheduleSettings {
  BackfillSettings backfill;

  std::vector<PartitionSettings> partitions;
  std::size_t queue_depth = 100;
  SimTime full_pass_interval = 60;
  SimTime pass_spacing = 3;  // batch_sched_delay
  bool requeue_by_default = true;
  SimTime requeue_delay = 121;
  bool preempts = true;  // as far as the configuration allows
  bool preempt_youngest_first = false;
  bool stops_at_limits = false;      // assoc_limit_stop: a job that a limit holds closes its partition
  bool licenses_end_pass = false;    // bf_licenses
  SimTime reservation_over_run = 0;  // ResvOverRun
  bool cancel_on_failed_dependency = false;
  bool has_singletons = true;              // some job may have --dependency=singleton
  bool records_tenures = true;             // which only a report over time reads
  std::optional<SimTime> boot_time = 120;  // when empty, a job does not wait for its nodes to boot
  SimTime prolog_time = 0;
  SimTime epilog_time = 0;
  SimTime counts_from = 0;  // for the time that limits hold jobs
  // While no job changes, priorities are looked at ever less often. That is too rough for a simulation.
  bool spares_calculations = false;
};

ScheduleSettings schedule_settings(const Cluster& cluster);

}  // namespace confc::scheduling
