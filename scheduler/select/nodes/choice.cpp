#include "scheduler/select/nodes/choice.h"

#include <algorithm>
#include <functional>

#include "scheduler/select/nodes/shortlist.h"
#include "scheduler/select/nodes/strategies.h"

namespace confc::scheduling {
namespace {

// Above this many nodes, a failed choice drops several at a time, so that repeats stay few.
constexpr Count most_single_drops = 128;

bool needs_largest_nodes(const Picker& picker, const std::vector<NodeRun>& runs) {
  if (runs.empty()) return false;
  const auto [small, large] = std::ranges::minmax(runs, {}, &NodeRun::cpus);
  return small.cpus != large.cpus && picker.cpus_missing() > small.cpus * picker.nodes_wanted();
}

void run_strategy(Picker& picker, const std::vector<NodeRun>& runs) {
  const SiteRules& site = picker.prospect().site;
  const Demand& demand = picker.prospect().demand;
  const NodeTopology* topology = demand.asked->contiguous ? nullptr : demand.rules->topology;
  if (site.plugin == SelectPlugin::linear) {
    if (!topology && needs_largest_nodes(picker, runs)) return pick_largest(picker, runs);
  } else if (demand.asked->spread) {
    return pick_from_start(picker, runs);
  } else if (demand.rules->least_loaded) {
    return pick_least_loaded(picker, runs);
  } else if (site.serial_at_end && picker.goal().cpus == 1 && picker.goal().wanted_nodes == 1) {
    return pick_from_end(picker, runs);
  }
  if (topology) return topology->pick(picker, runs);
  pick_neighbours(picker, runs);
}

bool take_required(Picker& picker) {
  if (!picker.goal().required) return true;
  for (const NodeId node : *picker.goal().required) {
    if (!picker.take(node)) return false;
    picker.review();
  }
  return true;
}

// See Policy::lln_caps_at_first_share.
void cap_at_first_share(const Picker& picker, std::vector<NodeRun>& runs) {
  const Prospect& prospect = picker.prospect();
  const Demand& demand = prospect.demand;
  if (!demand.rules->least_loaded || !prospect.site.policy.lln_caps_at_first_share || demand.asked->spread)
    return;
  for (NodeRun& run : runs) {
    const Count share =
        std::max({picker.share_of(run.first), demand.cpus_per_node, demand.gres_cpus_per_node});
    if (share < run.cpus) run.cpus = run.all_cpus = share;
  }
}

// Whether the best nodes, as many as are allowed, would do.
bool is_within_reach(const Picker& picker, std::vector<NodeRun> runs) {
  std::erase_if(runs, [](const NodeRun& run) { return run.cpus == 0; });
  const auto sum_of_best = [&](Count NodeRun::* amount) {
    std::ranges::sort(runs, std::greater(), amount);
    Count room = picker.nodes_allowed();
    Count sum = 0;
    for (const NodeRun& run : runs) {
      sum += std::min(room, run.size()) * run.*amount;
      room -= std::min(room, run.size());
    }
    return sum;
  };
  Supply all;
  for (const NodeRun& run : runs) all.add(run);
  return picker.would_suffice(all) && picker.would_suffice({all.nodes, sum_of_best(&NodeRun::cpus),
                                                            all.gres == 0 ? 0 : sum_of_best(&NodeRun::gres)});
}

NodeChoice finish(Picker picker, const std::vector<NodeRun>& runs) {
  if (!picker.has_ended()) run_strategy(picker, runs);
  return picker.is_acceptable() ? NodeChoice(std::move(picker).picks()) : std::nullopt;
}

// Takes the weakest nodes out of the running, but leaves `keep`. False when there are no more to take.
bool drop_weakest(const Policy& policy, std::vector<NodeRun>& runs, Count keep) {
  const auto strength = [&](const NodeRun& run) {
    return policy.drops_nodes_singly ? run.all_cpus * or_else(run.gres, 1) : run.all_cpus + run.gres;
  };
  Count nodes = 0;
  for (const NodeRun& run : runs) nodes += run.size();
  if (nodes <= std::max<Count>(keep, 1)) return false;
  const Count weakest = strength(*std::ranges::min_element(runs, {}, strength));
  Count quota = policy.drops_nodes_singly && nodes <= most_single_drops ? 1 : nodes - keep;
  for (NodeRun& run : runs) {
    const Count dropped = strength(run) == weakest ? std::min(quota, run.size()) : 0;
    run.first += static_cast<NodeId>(dropped);
    quota -= dropped;
  }
  std::erase_if(runs, [](const NodeRun& run) { return run.size() == 0; });
  return true;
}

// A strategy can run out of nodes by taking small ones first, or by insisting on cores beside the GPUs.
NodeChoice choose_again(const Prospect& prospect, const Goal& goal, const Bits& pool,
                        std::vector<NodeRun> runs) {
  Picker start(prospect, goal, false);
  if (!take_required(start)) return std::nullopt;
  const bool has_gres = !prospect.demand.gres.empty();
  if (has_gres) runs = start.survey(pool);
  if (!is_within_reach(start, runs)) return std::nullopt;
  NodeChoice choice = has_gres ? finish(start, runs) : std::nullopt;
  const Count keep = goal.min_nodes - (goal.required ? goal.required->count() : 0);
  while (!choice && drop_weakest(prospect.site.policy, runs, keep)) choice = finish(start, runs);
  return choice;
}

NodeChoice choose_from_shortlist(const Prospect& prospect, const Goal& goal, const Bits& pool) {
  if (!has_shortlist(prospect, goal)) return std::nullopt;
  Picker picker(prospect, goal, true);
  auto [runs, most_nodes] = shortlist(picker, pool);
  cap_at_first_share(picker, runs);
  run_strategy(picker, runs);
  if (!picker.is_done() || goal.max_nodes - picker.nodes_allowed() > most_nodes) return std::nullopt;
  return std::move(picker).picks();
}

// Each node is asked in turn. As in Slurm, GPUs on the nodes that were turned down still count as found.
NodeChoice first_in(Picker& picker, const Bits& nodes) {
  for (NodeId node = nodes.next(0); node < nodes.size();) {
    const NodeRun run = picker.run_at(nodes, node);
    const bool may_do = run.gres > 0 || run.cpus >= picker.cpus_missing();
    const bool was_taken = run.cpus > 0 && may_do && picker.take(node);
    if (picker.is_acceptable()) return std::move(picker).picks();
    if (was_taken) picker.drop_nodes();
    node = nodes.next(was_taken && run.gres > 0 && run.cpus >= picker.cpus_missing() ? node + 1 : run.end);
  }
  return std::nullopt;
}

NodeChoice choose_first_fit(const Prospect& prospect, const Goal& goal, const Bits& pool, bool near_only) {
  const Occupancy& occupancy = prospect.occupancy;
  Picker picker(prospect, goal, near_only);
  if (goal.required) return first_in(picker, *goal.required);
  const auto by_weight = [&](const Bits& nodes) -> NodeChoice {
    if (prospect.site.by_weight.size() == 1) return first_in(picker, nodes);
    for (const Bits& tier : prospect.site.by_weight) {
      if (NodeChoice choice = first_in(picker, nodes & tier)) return choice;
    }
    return std::nullopt;
  };
  if (occupancy.asleep == 0) return by_weight(pool);
  NodeChoice choice = by_weight(pool - occupancy.off - occupancy.booting);
  if (!choice) choice = by_weight(pool & occupancy.booting);
  return choice ? std::move(choice) : by_weight(pool & occupancy.off);
}

}  // namespace

NodeChoice choose_nodes(const Prospect& prospect, Goal goal, const Bits& pool) {
  const Demand& demand = prospect.demand;
  const bool is_linear = prospect.site.plugin == SelectPlugin::linear;
  if (goal.required && (!pool.contains(*goal.required) || goal.required->count() > goal.max_nodes))
    return std::nullopt;
  if (!is_linear && goal.max_nodes == 1 && prospect.site.policy.one_node_first_fit) {
    NodeChoice choice = choose_first_fit(prospect, goal, pool, true);
    return choice || demand.gres.empty() ? std::move(choice) : choose_first_fit(prospect, goal, pool, false);
  }
  if (!is_linear && demand.tasks != 0) {
    if (demand.tasks_per_node != 0) {
      goal.min_nodes = std::max(goal.min_nodes, divide_up(demand.tasks, demand.tasks_per_node));
    } else {
      goal.max_nodes = std::min(goal.max_nodes, std::max(demand.tasks, goal.min_nodes));
    }
  }
  const Bits unrequired = goal.required ? pool - *goal.required : Bits();
  const Bits& others = goal.required ? unrequired : pool;

  if (NodeChoice choice = choose_from_shortlist(prospect, goal, pool)) return choice;
  Picker picker(prospect, goal, true);
  std::vector<NodeRun> runs;
  if (take_required(picker)) {
    if (!picker.has_ended()) runs = picker.survey(others);
    cap_at_first_share(picker, runs);
    if (NodeChoice choice = finish(std::move(picker), runs)) return choice;
  }
  return is_linear ? std::nullopt : choose_again(prospect, goal, others, std::move(runs));
}

}  // namespace confc::scheduling
