#include "scheduler/select/layout/tasks.h"

#include <algorithm>

#include "scheduler/select/dealing.h"

namespace confc::scheduling {
namespace {

Count tasks_to_deal(const Prospect& prospect, const Goal& goal, const std::vector<Pick>& picks) {
  const Demand& demand = prospect.demand;
  const auto nodes = static_cast<Count>(picks.size());
  const Count by_node = times(nodes, demand.tasks_per_node);
  if (prospect.site.policy.tasks_outrank_per_node && demand.asked->tasks) return demand.tasks;
  if (prospect.site.policy.task_count_is_exact && (by_node != 0 || demand.tasks != 0)) {
    return or_else(by_node, demand.tasks);
  }
  Count cpus =
      std::max({by_node, goal.cpus, times(nodes, demand.cpus_per_node), demand.gres_cpus(nodes, demand.tasks),
                demand.asked->tasks_per_gpu ? demand.tasks : 0});
  if (demand.asked->overcommit) return or_else(demand.tasks, cpus / demand.cpus_per_task);
  return demand.cpus_per_task == 1 ? cpus : or_else(by_node, cpus / demand.cpus_per_task);
}

Count tasks_that_gres_allows(const Demand& demand, const Offer& offer) {
  Count tasks = boundless;
  for (std::size_t at = 0; at < demand.gres.size(); ++at) {
    if (demand.gres[at].per_task != 0)
      tasks = std::min(tasks, offer.gres[at].total / demand.gres[at].per_task);
  }
  return tasks;
}

std::optional<std::vector<Portion>> deal_as_listed(const Demand& demand, const std::vector<Pick>& picks) {
  std::vector<Portion> portions;
  for (const Pick& pick : picks) {
    const auto listed = demand.listed_tasks.find(pick.node);
    const Count tasks = listed == demand.listed_tasks.end() ? 1 : listed->second;
    portions.push_back({tasks, times(tasks, demand.cpus_per_task)});
    if (portions.back().cpus > pick.offer.cpus) return std::nullopt;
  }
  return portions;
}

}  // namespace

std::optional<std::vector<Portion>> deal_tasks(const Prospect& prospect, const Goal& goal,
                                               const std::vector<Pick>& picks) {
  const Demand& demand = prospect.demand;
  const Policy& policy = prospect.site.policy;
  const Distribution& order = demand.asked->distribution;
  if (!demand.listed_tasks.empty()) return deal_as_listed(demand, picks);
  const Count plane = order.nodes == Distribution::Pattern::plane ? std::max(order.plane_size, 1U) : 0;
  const bool counts_gres = std::ranges::any_of(demand.gres, &GresNeed::per_task);
  // A wide job would divide several times for each node.
  const auto tasks_in = [each = demand.cpus_per_task](Count cpus) { return each > 1 ? cpus / each : cpus; };
  const auto room_on = [&](const Offer& offer) {
    return std::min({tasks_in(offer.cpus), plane != 0 ? boundless : or_else(demand.tasks_per_node, boundless),
                     tasks_that_gres_allows(demand, offer)});
  };

  // Every node gets a task, and then as many as fill its first core. Planes can leave the last without any.
  const Count tasks = tasks_to_deal(prospect, goal, picks);
  const Count first = plane != 0 && demand.gres.empty() && !demand.asked->overcommit ? 0 : 1;
  Count left = tasks - first * std::ssize(picks);
  std::vector<Hand> hands;
  hands.reserve(picks.size());
  for (const Pick& pick : picks) {
    const Count threads = prospect.site.hardware.shape_of(pick.node).cpus_per_core;
    Hand hand{pick.offer.cpus, or_else(plane, std::max<Count>(tasks_in(threads), 1)), room_on(pick.offer),
              first};
    if (policy.gres_bounds_tasks && !demand.gres.empty() && !counts_gres) {
      hand.most_tasks = std::min(hand.most_tasks, pick.offer.most_tasks);
    }
    const Count beside_first = plane != 0 ? plane - first : demand.cpus_per_task == 1 && threads > 1 ? 1 : 0;
    const Count dealt = std::max<Count>(std::min({beside_first, hand.most_tasks - first, left}), 0);
    hand.tasks += dealt;
    left -= dealt;
    hands.push_back(hand);
  }
  if (!demand.asked->overcommit || counts_gres ||
      (policy.task_count_is_exact && demand.asked->cpus_per_task)) {
    left = deal_rounds(hands, left);
    for (std::size_t at = 0; left > 0 && at < hands.size(); ++at)
      hands[at].most_tasks = room_on(picks[at].offer);
    left = deal_rounds(hands, left);
    if (left > 0 && policy.task_count_is_exact) return std::nullopt;
    for (Hand& hand : hands) hand.most_tasks = boundless;
    deal_rounds(hands, left);
  }

  // A node beyond the tasks has no CPU, unless its GPUs bring some or are bound to a core.
  const bool has_idle_node = policy.retries_beyond_tasks && demand.tasks != 0 && demand.tasks_per_node == 0 &&
                             !demand.gres.empty() &&
                             std::ssize(picks) > std::max(demand.tasks, goal.min_nodes);
  if (has_idle_node && demand.gres_cpus_per_node == 0 && !demand.binds_gres) return std::nullopt;
  if (!demand.asked->overcommit && demand.gres.empty())
    hands.resize(std::clamp<Count>(tasks, 1, std::ssize(hands)));
  std::vector<Portion> portions;
  portions.reserve(picks.size());
  for (std::size_t at = 0; at < hands.size(); ++at) {
    const Count cpus = std::max(times(hands[at].tasks, demand.cpus_per_task), picks[at].offer.least_cpus);
    portions.push_back({hands[at].tasks, std::min(cpus, hands[at].cpus)});
  }
  return portions;
}

}  // namespace confc::scheduling
