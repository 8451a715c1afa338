#include "scheduler/queue/settings.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/explain/unseen.h"

namespace confc::scheduling {
namespace {

// Slurm ignores a value outside its range.
template <typename Number>
void read_option(const Config& config, std::string_view key, std::string_view item, Number& field,
                 std::uint64_t least, std::uint64_t most, Number unit = 1) {
  const auto number = parse_decimal(config.option(key, item).value_or(""));
  if (number && *number >= least && *number <= most) field = static_cast<Number>(*number) * unit;
}

BackfillSettings backfill_settings(const Config& config) {
  constexpr std::string_view key = "SchedulerParameters";
  BackfillSettings backfill{.enabled = icontains(config.value("SchedulerType"), "backfill") &&
                                       config.option(key, "bf_interval") != "-1"};
  read_option(config, key, "bf_interval", backfill.interval, 1, 10800);
  read_option(config, key, "bf_window", backfill.window, 1, 43200, SimTime{60});
  read_option(config, key, "bf_resolution", backfill.resolution, 1, 3600);
  read_option(config, key, "bf_max_job_test", backfill.max_tested, 1, 1'000'000);
  read_option(config, key, "bf_max_job_part", backfill.max_tested_in_partition, 0, 1'000'000);
  read_option(config, key, "bf_max_job_start", backfill.max_started, 0, 10'000);
  return backfill;
}

bool is_multifactor(const Config& config) { return icontains(config.value("PriorityType"), "multifactor"); }

double priority_weight(const Config& config, std::string_view key) {
  return is_multifactor(config) ? static_cast<double>(config.number(key)) : 0;
}

PrioritySettings priority_settings(const Config& config) {
  constexpr std::uint64_t week = 7 * 86400;
  const std::uint64_t max_age = parse_seconds(config.value("PriorityMaxAge")).value_or(week);
  return {.age_weight = priority_weight(config, "PriorityWeightAge"),
          .size_weight = priority_weight(config, "PriorityWeightJobSize"),
          .max_age = static_cast<SimTime>(std::clamp<std::uint64_t>(max_age, 1, 1000 * week)),
          .favor_small = parse_boolean(config.value("PriorityFavorSmall")).value_or(false),
          .size_over_time = config.option("PriorityFlags", "SMALL_RELATIVE_TO_TIME").has_value()};
}

PreemptMode preempt_mode_of(const Config& config, const Partition& partition) {
  if (!icontains(config.value("PreemptType"), "partition_prio")) return PreemptMode::off;
  const std::string_view shared = config.value("PreemptMode");
  const std::string_view own = partition.settings.text("PreemptMode");
  const std::string_view mode = own.empty() || iequals(own, "cluster") ? shared : own;
  if (icontains(mode, "cancel")) return PreemptMode::cancel;
  if (icontains(mode, "requeue")) return PreemptMode::requeue;
  return icontains(mode, "suspend") && icontains(shared, "gang") ? PreemptMode::suspend : PreemptMode::off;
}

double job_factor(const Partition& partition) {
  const auto& settings = partition.settings;
  return static_cast<double>(
      settings.number("PriorityJobFactor").value_or(settings.number("Priority").value_or(1)));
}

std::vector<PartitionSettings> partition_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  double top_factor = 1;
  if (!config.option("PriorityFlags", "NO_NORMAL_PART") && !config.option("PriorityFlags", "NO_NORMAL_ALL")) {
    for (const Partition& partition : cluster.partitions)
      top_factor = std::max(top_factor, job_factor(partition));
  }
  std::vector<PartitionSettings> all;
  for (const Partition& partition : cluster.partitions) {
    const std::uint64_t grace = partition.settings.number("GraceTime").value_or(0);
    all.push_back(
        {.priority = priority_weight(config, "PriorityWeightPartition") * job_factor(partition) / top_factor,
         .preempt_mode = preempt_mode_of(config, partition),
         .grace_time = static_cast<SimTime>(std::min<std::uint64_t>(grace, ~0U)),
         .over_time = limit_seconds(
             partition.settings.number("OverTimeLimit").value_or(config.number("OverTimeLimit")))});
  }
  return all;
}

}  // namespace

SimTime limit_seconds(std::uint64_t minutes) {
  return minutes >= ~0U ? never : static_cast<SimTime>(minutes) * 60;
}

ScheduleSettings schedule_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  const auto has = [&](std::string_view key, std::string_view item) {
    return config.option(key, item).has_value();
  };
  ScheduleSettings settings{
      .backfill = backfill_settings(config),
      .priority = priority_settings(config),
      .partitions = partition_settings(cluster),
      .requeue_by_default = config.value("JobRequeue") != "0",
      .preempt_youngest_first =
          has("SchedulerParameters", "preempt_youngest_first") || has("PreemptParameters", "youngest_first"),
      .cancel_on_failed_dependency = has("SchedulerParameters", "kill_invalid_depend") ||
                                     has("DependencyParameters", "kill_invalid_depend")};
  read_option(config, "SchedulerParameters", "default_queue_depth", settings.queue_depth, 1, ~0U);
  read_option(config, "SchedulerParameters", "sched_interval", settings.full_pass_interval, 1, ~0U);
  // A requeued job waits until its old credential has expired.
  SimTime expiry = 120;
  read_option(config, "AuthInfo", "cred_expire", expiry, 5, ~0U);
  read_option(config, "SchedulerParameters", "requeue_delay", expiry, 0, ~0U);
  settings.requeue_delay = expiry + 1;
  return settings;
}

std::vector<std::string> unmodelled_settings(const Cluster& cluster) {
  const Config& config = *cluster.config;
  std::vector<std::string> found = unseen_settings(cluster);
  for (const auto& [key, what] : {std::pair{"PriorityWeightFairshare", "fair share"},
                                  {"PriorityWeightQOS", "QOS priority"},
                                  {"PriorityWeightAssoc", "association priority"}}) {
    if (priority_weight(config, key) > 0) found.push_back(fmt::format("{} ({})", what, key));
  }
  if (icontains(config.value("PreemptType"), "qos")) found.emplace_back("preemption by QOS");
  const bool shares = std::ranges::any_of(cluster.partitions, [](const Partition& partition) {
    return partition.over_subscribe.mode != OverSubscribe::Mode::no && partition.over_subscribe.count > 1;
  });
  if (shares && icontains(config.value("PreemptMode"), "gang")) found.emplace_back("gang time slicing");
  for (const std::string_view key : {"PriorityWeightTRES", "PrioritySiteFactorPlugin", "PreemptExemptTime"}) {
    if (config.slurm.settings.find(key) != nullptr) found.emplace_back(key);
  }
  for (const std::string_view item :
       {"bf_max_job_user", "bf_max_job_user_part", "bf_max_job_assoc", "bf_min_age_reserve",
        "bf_min_prio_reserve", "bf_job_part_count_reserve", "bf_licenses", "defer", "partition_job_depth",
        "preempt_strict_order"}) {
    if (config.option("SchedulerParameters", item))
      found.push_back(fmt::format("SchedulerParameters={}", item));
  }
  for (std::string& what : found) what += " is not modelled";
  return found;
}

}  // namespace confc::scheduling
