#include "scheduler/queue/preemption_rules.h"

#include <algorithm>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "scheduler/accounting/cluster_policy.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;

bool has_mode(const QosRules& qos, std::string_view mode) {
  return std::ranges::any_of(qos.source->values.names(Attribute::preempt_mode),
                             [&](const std::string& name) { return iequals(name, mode); });
}

PreemptAction action_of(const Cluster& cluster, const QosRules& qos) {
  PreemptAction action = cluster.flags.preempt.action;
  if (has_mode(qos, "cancel")) action = PreemptAction::cancel;
  if (has_mode(qos, "requeue")) action = PreemptAction::requeue;
  if (has_mode(qos, "suspend")) action = PreemptAction::suspend;
  // Only gang scheduling would resume a suspended job.
  return action == PreemptAction::suspend && !cluster.flags.preempt.gang ? PreemptAction::off : action;
}

SimTime seconds_of(std::uint64_t seconds) {
  return seconds >= UINT32_MAX ? 0 : static_cast<SimTime>(seconds);
}

}  // namespace

PreemptionRules::PreemptionRules(Scheduler& scheduler, const ScheduleSettings& settings)
    : is_by_qos_(scheduler.cluster().plugins.preempt == PreemptPlugin::qos),
      exempt_time_(
          seconds_of(parse_seconds(scheduler.cluster().config->value("PreemptExemptTime")).value_or(0))) {
  is_by_qos_ ? by_qos(scheduler) : by_partition(scheduler, settings);
  for (PreemptClass& own : classes_) {
    if (!settings.preempts) own.action = PreemptAction::off;
  }
  for (PreemptClass& own : classes_) {
    std::erase_if(own.victims,
                  [&](std::uint32_t other) { return classes_[other].action == PreemptAction::off; });
    std::ranges::stable_sort(own.victims, {}, [&](std::uint32_t other) { return classes_[other].worth; });
    any_ |= own.action != PreemptAction::off;
  }
}

void PreemptionRules::by_partition(const Scheduler& scheduler, const ScheduleSettings& settings) {
  for (std::uint32_t high = 0; high < settings.partitions.size(); ++high) {
    const PartitionSettings& partition = settings.partitions[high];
    PreemptClass& own = classes_.emplace_back(
        PreemptClass{partition.preempt_action, partition.grace_time, scheduler.partition_tier(high)});
    for (std::uint32_t low = 0; low < settings.partitions.size(); ++low) {
      if (settings.partitions[low].preempt_action != PreemptAction::off &&
          scheduler.partition_tier(low) < own.worth &&
          scheduler.partition_nodes(low).intersects(scheduler.partition_nodes(high)))
        own.victims.push_back(low);
    }
  }
}

void PreemptionRules::by_qos(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  for (const QosRules& qos : scheduler.policy().accounts.qos) {
    PreemptClass& own = classes_.emplace_back(PreemptClass{
        action_of(cluster, qos), seconds_of(qos.source->values.number(Attribute::grace_time).value_or(0)),
        qos.priority, qos.preempts, cluster.flags.preempt.priority || has_mode(qos, "priority")});
    std::erase(own.victims, qos.id);
    if (cluster.flags.preempt.within || has_mode(qos, "within")) own.victims.push_back(qos.id);
  }
  classes_.emplace_back();
}

std::uint32_t PreemptionRules::class_of(const PartitionCandidate& job) const {
  if (!is_by_qos_) return job.partition;
  return job.charge && job.charge->qos ? job.charge->qos->id : static_cast<std::uint32_t>(size() - 1);
}

// Suspending loses no work, so no job is exempt from it.
SimTime PreemptionRules::exempt_time(const PartitionCandidate& job) const {
  const PreemptAction action = classes_[class_of(job)].action;
  if (action == PreemptAction::off || action == PreemptAction::suspend) return 0;
  if (!job.charge) return exempt_time_;
  for (const QosRules* qos : job.charge->qos_in_order()) {
    if (const auto seconds = qos ? qos->source->values.number(Attribute::preempt_exempt_time) : std::nullopt)
      return seconds_of(*seconds);
  }
  return exempt_time_;
}

}  // namespace confc::scheduling
