#include "compiler/diff/risks.h"

#include <algorithm>
#include <utility>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

bool share_a_node(const Partition& a, const Partition& b) { return a.nodes.intersects(b.nodes); }

// Suspending a job does not lose it.
bool outranks_fatally(const Cluster& cluster, const Partition& preemptor, const Partition& victim) {
  const bool by_qos = cluster.plugins.preempt == PreemptPlugin::qos;
  const PreemptAction action = by_qos ? cluster.flags.preempt.action : victim.preempt_action;
  return cluster.plugins.preempt != PreemptPlugin::none &&
         (action == PreemptAction::cancel || action == PreemptAction::requeue) &&
         (by_qos || preemptor.priority_tier > victim.priority_tier);
}

}  // namespace

std::uint64_t over_time_limit(const Cluster& cluster, const Partition& partition) {
  return partition.settings.number("OverTimeLimit").value_or(cluster.config->number("OverTimeLimit"));
}

bool ends_jobs_over_budget(const Cluster& cluster) {
  return cluster.plugins.slurmdbd && cluster.flags.enforce.limits && !cluster.flags.enforce.safe;
}

std::vector<PreemptionRight> new_preemption_rights(const Cluster& before, const Cluster& after) {
  std::vector<PreemptionRight> rights;
  if (after.plugins.preempt == PreemptPlugin::none) return rights;
  struct Kept {
    const Partition* was;
    const Partition* is;
    bool same_nodes;
  };
  std::vector<Kept> kept;
  for (const Partition& partition : after.partitions) {
    if (const Partition* was = before.find_partition(partition.name))
      kept.push_back({was, &partition, was->nodes == partition.nodes});
  }
  for (const Kept& preemptor : kept) {
    for (const Kept& victim : kept) {
      if (!outranks_fatally(after, *preemptor.is, *victim.is)) continue;
      const bool had_it =
          before.plugins.preempt == after.plugins.preempt &&
          outranks_fatally(before, *preemptor.was, *victim.was) &&
          ((preemptor.same_nodes && victim.same_nodes) || share_a_node(*preemptor.was, *victim.was));
      if (!had_it && share_a_node(*preemptor.is, *victim.is))
        rights.push_back({preemptor.is->name, victim.is->name, after.plugins.preempt == PreemptPlugin::qos});
    }
  }
  return rights;
}

LicenseCounts license_counts(std::string_view list) {
  LicenseCounts counts;
  for (const std::string_view item : split(list, ",;")) {
    const std::size_t end = item.find_first_of(":=");
    counts[std::string(item.substr(0, end))] +=
        end == std::string_view::npos ? 1 : parse_decimal(item.substr(end + 1)).value_or(0);
  }
  return counts;
}

LicenseCounts lowered_licenses(std::string_view before, std::string_view after) {
  LicenseCounts left = license_counts(after);
  LicenseCounts lowered;
  for (const auto& [name, count] : license_counts(before)) {
    if (left[name] < count) lowered.emplace(name, left[name]);
  }
  return lowered;
}

}  // namespace confc::diff
