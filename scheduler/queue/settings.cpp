#include "scheduler/queue/settings.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

// Slurm ignores a value outside its range.
template <typename Number>
void read_option(const Config& config, std::string_view key, std::string_view item, Number& field,
                 std::uint64_t least, std::uint64_t most, Number unit = 1) {
  const auto number = parse_decimal(config.option(key, item).value_or(""));
  if (number && *number >= least && *number <= most) field = static_cast<Number>(*number) * unit;
}

BackfillSettings backfill_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  constexpr std::string_view key = "SchedulerParameters";
  BackfillSettings backfill{.enabled = cluster.plugins.scheduler == SchedulerPlugin::backfill &&
                                       config.option(key, "bf_interval") != "-1"};
  read_option(config, key, "bf_interval", backfill.interval, 1, 10800);
  read_option(config, key, "bf_window", backfill.window, 1, 43200, SimTime{60});
  read_option(config, key, "bf_resolution", backfill.resolution, 1, 3600);
  read_option(config, key, "bf_max_job_test", backfill.max_tested, 1, 1'000'000);
  read_option(config, key, "bf_max_job_part", backfill.max_tested_in_partition, 0, 1'000'000);
  read_option(config, key, "bf_max_job_start", backfill.max_started, 0, 10'000);
  read_option(config, key, "bf_max_job_user", backfill.max_tested_of_user, 0, 1'000'000);
  read_option(config, key, "bf_max_job_user_part", backfill.max_tested_of_user_in_partition, 0, 1'000'000);
  read_option(config, key, "bf_max_job_assoc", backfill.max_tested_of_association, 0, 1'000'000);
  if (backfill.max_tested_of_association != 0) backfill.max_tested_of_user = 0;
  read_option(config, key, "bf_max_job_array_resv", backfill.max_reserved_of_array, 0, 1000);
  backfill.max_reserved_of_array = std::max<std::size_t>(backfill.max_reserved_of_array, 1);
  read_option(config, key, "bf_job_part_count_reserve", backfill.max_reserved_in_partition, 0, 100'000);
  read_option(config, key, "bf_min_age_reserve", backfill.least_age_to_reserve, 0, 30 * 86400);
  if (cluster.plugins.priority == PriorityPlugin::multifactor)
    read_option(config, key, "bf_min_prio_reserve", backfill.least_priority_to_reserve, 0, ~0U);
  return backfill;
}

PreemptAction preempt_action_of(const Cluster& cluster, const Partition& partition) {
  // Only gang scheduling would resume a suspended job.
  const bool is_stuck = partition.preempt_action == PreemptAction::suspend && !cluster.flags.preempt.gang;
  return cluster.plugins.preempt != PreemptPlugin::partition_prio || is_stuck ? PreemptAction::off
                                                                              : partition.preempt_action;
}

std::vector<PartitionSettings> partition_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  std::vector<PartitionSettings> all;
  for (const Partition& partition : cluster.partitions) {
    const std::uint64_t grace = partition.settings.number("GraceTime").value_or(0);
    all.push_back({.preempt_action = preempt_action_of(cluster, partition),
                   .grace_time = static_cast<SimTime>(std::min<std::uint64_t>(grace, ~0U)),
                   .over_time = limit_seconds(
                       partition.settings.number("OverTimeLimit").value_or(config.number("OverTimeLimit")))});
  }
  return all;
}

}  // namespace

ScheduleSettings schedule_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  const auto has = [&](std::string_view key, std::string_view item) {
    return config.option(key, item).has_value();
  };
  ScheduleSettings settings{
      .backfill = backfill_settings(cluster),

      .partitions = partition_settings(cluster),
      .requeue_by_default = config.value("JobRequeue") != "0",
      .preempt_youngest_first =
          has("SchedulerParameters", "preempt_youngest_first") || has("PreemptParameters", "youngest_first"),
      .stops_at_limits = has("SchedulerParameters", "assoc_limit_stop"),
      .licenses_end_pass =
          has("SchedulerParameters", "bf_licenses") && cluster.plugins.scheduler == SchedulerPlugin::backfill,
      .reservation_over_run = limit_seconds(
          config.number("ResvOverRun") >= UINT16_MAX ? unlimited : config.number("ResvOverRun")),
      .cancel_on_failed_dependency = has("SchedulerParameters", "kill_invalid_depend") ||
                                     has("DependencyParameters", "kill_invalid_depend")};
  read_option(config, "SchedulerParameters", "default_queue_depth", settings.queue_depth, 1, ~0U);
  read_option(config, "SchedulerParameters", "sched_interval", settings.full_pass_interval, 1, ~0U);
  read_option(config, "SchedulerParameters", "batch_sched_delay", settings.pass_spacing, 0, ~0U);
  // The message that an epilog has ended is acted on at once.
  if (!config.value("Epilog").empty() && !has("SchedulerParameters", "defer")) settings.pass_spacing = 0;
  // A requeued job waits until its old credential has expired.
  SimTime expiry = 120;
  read_option(config, "AuthInfo", "cred_expire", expiry, 5, ~0U);
  read_option(config, "SchedulerParameters", "requeue_delay", expiry, 0, ~0U);
  settings.requeue_delay = expiry + 1;
  return settings;
}

}  // namespace confc::scheduling
