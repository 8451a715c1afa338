#include "scheduler/select/nodes/choice.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

#include "scheduler/select/nodes/shortlist.h"
#include "scheduler/select/nodes/strategies.h"

namespace confc::scheduling {
namespace {

// Once its attempts have weighed this many runs of nodes, a choice drops several at a time, so that its cost
// stays bounded.
constexpr std::size_t most_runs_for_single_drops = std::size_t{128} * 128;

bool needs_largest_nodes(const Picker& picker, const std::vector<NodeRun>& runs) {
  if (runs.empty()) return false;
  Count least = std::ranges::min(runs, {}, &NodeRun::cpus).cpus;
  Count most = std::ranges::max(runs, {}, &NodeRun::cpus).cpus;
  for (const Pick& required : picker.taken()) {
    least = std::min(least, required.offer.usable_cpus);
    most = std::max(most, required.offer.usable_cpus);
  }
  return least != most && picker.cpus_missing() > least * picker.nodes_wanted();
}

tl::unexpected<Obstacle> no_choice(Obstacle obstacle = Obstacle::none) { return tl::unexpected(obstacle); }

// A block topology overrules the other strategies while any of its nodes has room.
bool is_ruled(const Picker& picker, const std::vector<NodeRun>& runs) {
  const NodeTopology* topology = picker.prospect().demand.topology;
  const Bits* ruled = topology ? topology->ruled_nodes() : nullptr;
  if (!ruled) return false;
  return (picker.goal().required && ruled->intersects(*picker.goal().required)) ||
         std::ranges::any_of(runs, [&](const NodeRun& run) { return ruled->test(run.first); });
}

Setback run_strategy(Picker& picker, const std::vector<NodeRun>& runs) {
  const SiteRules& site = picker.prospect().site;
  const Demand& demand = picker.prospect().demand;
  const NodeTopology* topology =
      demand.topology && !demand.topology->ruled_nodes() ? demand.topology : nullptr;
  const bool is_linear = site.plugin == SelectPlugin::linear;
  if (is_linear && !topology && needs_largest_nodes(picker, runs)) {
    pick_largest(picker, runs);
  } else if (!is_linear && demand.asked->spread) {
    pick_from_start(picker, runs);
  } else if (!is_linear && demand.rules->least_loaded) {
    pick_least_loaded(picker, runs);
  } else if (!is_linear && site.serial_at_end && picker.goal().cpus == 1 && picker.goal().wanted_nodes == 1) {
    pick_from_end(picker, runs);
  } else if (topology) {
    return topology->pick(picker, runs);
  } else {
    pick_neighbours(picker, runs);
  }
  return {};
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

Count nodes_in(const std::vector<NodeRun>& runs) {
  Count nodes = 0;
  for (const NodeRun& run : runs) nodes += run.size();
  return nodes;
}

// One pass over the nodes that are not required. It has a value when it fails.
using Failure = std::optional<Setback>;

Failure attempt_with(Picker& picker, const std::vector<NodeRun>& runs) {
  Setback setback = picker.has_ended() ? Setback{} : run_strategy(picker, runs);
  return picker.is_acceptable() ? Failure() : std::move(setback);
}

Failure attempt_in_blocks(Picker& picker, const std::vector<NodeRun>& runs) {
  Setback setback = picker.prospect().demand.topology->pick(picker, runs);
  return setback.obstacle == Obstacle::none ? Failure() : std::move(setback);
}

bool spreads_evenly(const Prospect& prospect) {
  return prospect.demand.asked->spread && prospect.site.policy.spreads_evenly &&
         prospect.site.plugin != SelectPlugin::linear;
}

// `runs` is what `pool` offered, if it came to that.
Failure attempt_on(Picker& picker, const Bits& pool, std::vector<NodeRun>& runs) {
  const NodeTopology* topology = picker.prospect().demand.topology;
  if (topology && topology->ruled_nodes()) {
    runs = picker.survey(pool);
    if (is_ruled(picker, runs)) return attempt_in_blocks(picker, runs);
  }
  if (spreads_evenly(picker.prospect())) {
    runs = picker.survey(pool);
    pick_evenly(picker, runs);
    return picker.is_acceptable() ? Failure() : Setback{};
  }
  if (!take_required(picker)) return Setback{};
  if (!picker.has_ended()) runs = picker.survey(pool);
  cap_at_first_share(picker, runs);
  return attempt_with(picker, runs);
}

Count strength_of(const Prospect& prospect, const NodeRun& run) {
  // All its free GPUs of the kinds that the job asks for count, however few the job needs.
  const std::vector<GresNeed>& needs = prospect.demand.gres;
  Count gpus = 0;
  if (std::ranges::any_of(needs, &GresNeed::gpu)) {
    const Offer offer = offer_of(prospect, run.first);
    for (std::size_t at = 0; at < offer.gres.size(); ++at) gpus += needs[at].gpu ? offer.gres[at].total : 0;
  }
  return prospect.site.policy.retries_by_cause ? run.all_cpus * or_else(gpus, 1) : run.all_cpus + gpus;
}

// The strength from which nodes are never left out.
Count kept_strength(const Prospect& prospect, const std::vector<NodeRun>& runs) {
  if (prospect.site.policy.retries_by_cause) return boundless;
  Count most = 0;
  for (const NodeRun& run : runs) most = std::max(most, strength_of(prospect, run));
  return most;
}

// Which nodes count as weak. Before 25.11 the bar never falls, although attempts weaken the nodes that they
// cut.
struct WeaknessBar {
  Count level = 0;
  Count kept = 0;  // which it stays below
  std::size_t runs_weighed = 0;
};

// Takes the weakest of `suspects` out of the pool, but leaves it `spare` nodes fewer at most. False when
// there is none to take.
bool drop_weakest(const Prospect& prospect, const std::vector<NodeRun>& suspects, Count spare,
                  WeaknessBar& bar, Bits& pool) {
  if (suspects.empty()) return false;
  std::vector<Count> strengths;
  strengths.reserve(suspects.size());
  for (const NodeRun& run : suspects) strengths.push_back(strength_of(prospect, run));
  const Policy& policy = prospect.site.policy;
  const Count least = policy.retries_by_cause ? 0 : bar.level + (policy.drops_singly ? 0 : 1);
  bar.level = std::max(least, std::ranges::min(strengths));
  if (bar.level >= bar.kept) return false;
  // Singly, a node at the bar goes only if it is the first to go.
  bar.runs_weighed += suspects.size();
  const bool is_singly = policy.drops_singly && bar.runs_weighed <= most_runs_for_single_drops;
  Count left = spare;
  for (std::size_t at = 0; at < suspects.size(); ++at) {
    if (strengths[at] > bar.level) continue;
    const NodeRun& run = suspects[at];
    const Count most = is_singly && strengths[at] == bar.level ? Count{left == spare} : left;
    const Count dropped = std::min(most, run.size());
    pool.set_range(run.first, run.first + static_cast<NodeId>(dropped), false);
    left -= dropped;
  }
  return true;
}

// Whether the attempt has left the offers as they were before it.
bool kept_offers(const Picker& failed) {
  return failed.prospect().demand.gres.empty() && std::ranges::none_of(failed.taken(), &Pick::cut_to);
}

// Leaves out of the pool what the failure blames. False when there is no point in going on.
bool narrow_pool(Picker& start, const Picker& failed, const Setback& setback, std::vector<NodeRun> runs,
                 WeaknessBar& bar, Bits& pool) {
  using enum Setback::Retry;
  const Policy& policy = start.prospect().site.policy;
  const Goal& goal = start.goal();
  if (setback.retry == never) return false;
  if (!kept_offers(failed)) {
    runs = start.survey(pool);
    cap_at_first_share(start, runs);
  }
  const Count spare =
      nodes_in(runs) - std::max<Count>(goal.min_nodes - (goal.required ? goal.required->count() : 0), 1);
  if (spare <= 0) return false;
  if (!policy.retries_by_cause || setback.retry == without_weakest)
    return drop_weakest(start.prospect(), runs, spare, bar, pool);
  if (setback.retry == without_these) {
    const bool had_some = pool.intersects(setback.these);
    pool -= setback.these;
    return had_some;
  }
  Bits taken(pool.size());
  for (const Pick& pick : failed.taken()) taken.set(pick.node);
  return drop_weakest(start.prospect(), taken.any() ? start.survey(taken & pool) : runs, spare, bar, pool);
}

// A strategy can run out of nodes by taking small ones first, or by insisting on cores beside the GPUs. It
// fails with the obstacle of its first attempt.
NodeChoice choose_again(const Picker& first, const Setback& setback, const Goal& goal,
                        std::vector<NodeRun> runs, const Bits& offered_by) {
  Picker start(first.prospect(), goal, false);
  Picker probe = start;
  if (!take_required(probe)) return no_choice();
  if (runs.empty() || !first.prospect().demand.gres.empty()) runs = probe.survey(offered_by);
  if (nodes_in(runs) + std::ssize(probe.taken()) < goal.min_nodes) return no_choice();
  if (!is_within_reach(probe, runs)) return no_choice(setback.obstacle);

  Bits pool = offered_by;
  WeaknessBar bar{.kept = kept_strength(first.prospect(), runs)};
  start.remember_cuts(first);
  for (bool goes_on = !kept_offers(first) || narrow_pool(start, first, setback, runs, bar, pool); goes_on;) {
    Picker picker = start;
    runs.clear();
    const Failure failure = attempt_on(picker, pool, runs);
    if (!failure) return std::move(picker).picks();
    start.remember_cuts(picker);
    goes_on = narrow_pool(start, picker, *failure, runs, bar, pool);
  }
  return no_choice(setback.obstacle);
}

NodeChoice choose_from_shortlist(const Prospect& prospect, const Goal& goal, const Bits& pool) {
  if (!has_shortlist(prospect, goal)) return no_choice();
  Picker picker(prospect, goal, true);
  auto [runs, most_nodes] = shortlist(picker, pool);
  cap_at_first_share(picker, runs);
  run_strategy(picker, runs);
  if (!picker.is_done() || goal.max_nodes - picker.nodes_allowed() > most_nodes) return no_choice();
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
    // Of nodes with too few CPUs, one of each shape is asked.
    NodeId next = run.end;
    if (was_taken && run.gres > 0) {
      const NodeId shape_end = picker.prospect().site.hardware.segment(node).end;
      next = run.cpus >= picker.cpus_missing() ? node + 1 : std::min(run.end, shape_end);
    }
    node = nodes.next(next);
  }
  return no_choice();
}

NodeChoice first_by_rank(Picker& picker, const Bits& pool) {
  std::map<Count, Bits> ranks;
  for (const NodeRun& run : picker.survey(pool))
    ranks.try_emplace(picker.rank_of(run.first, 0), pool.size()).first->second.set_range(run.first, run.end);
  for (const auto& [rank, nodes] : ranks) {
    if (NodeChoice choice = first_in(picker, nodes)) return choice;
  }
  return no_choice();
}

NodeChoice choose_first_fit(const Prospect& prospect, const Goal& goal, const Bits& pool, bool near_only) {
  const Occupancy& occupancy = prospect.occupancy;
  Picker picker(prospect, goal, near_only);
  if (goal.required) return first_in(picker, *goal.required);
  if (occupancy.has_preferences()) return first_by_rank(picker, pool);
  const auto by_weight = [&](const Bits& nodes) -> NodeChoice {
    if (prospect.site.by_weight.size() == 1) return first_in(picker, nodes);
    for (const SparseBits& tier : prospect.site.by_weight.for_pool(nodes)) {
      if (!tier.intersects(nodes)) continue;
      if (NodeChoice choice = first_in(picker, nodes & tier)) return choice;
    }
    return no_choice();
  };
  if (occupancy.asleep == 0) return by_weight(pool);
  NodeChoice choice = by_weight(pool - occupancy.off - occupancy.booting);
  if (!choice) choice = by_weight(pool & occupancy.booting);
  return choice ? std::move(choice) : by_weight(pool & occupancy.off);
}

}  // namespace

Count most_nodes_for(const Policy& policy, const Demand& demand, const Goal& goal) {
  if (demand.tasks == 0 || (demand.tasks_per_node != 0 && policy.nodes_may_add_tasks)) return goal.max_nodes;
  return std::min(goal.max_nodes, std::max(demand.tasks, goal.min_nodes));
}

NodeChoice choose_nodes(const Prospect& prospect, Goal goal, const Bits& pool) {
  const Demand& demand = prospect.demand;
  const bool is_linear = prospect.site.plugin == SelectPlugin::linear;
  if (goal.required && (!pool.contains(*goal.required) || goal.required->count() > goal.max_nodes))
    return no_choice();
  if (!is_linear && goal.max_nodes == 1 && prospect.site.policy.one_node_first_fit) {
    NodeChoice choice = choose_first_fit(prospect, goal, pool, true);
    return choice || demand.gres.empty() ? std::move(choice) : choose_first_fit(prospect, goal, pool, false);
  }
  const Count most_nodes = goal.max_nodes;
  if (!is_linear && demand.tasks != 0) {
    if (demand.tasks_per_node != 0)
      goal.min_nodes = std::max(goal.min_nodes, divide_up(demand.tasks, demand.tasks_per_node));
    goal.max_nodes = most_nodes_for(prospect.site.policy, demand, goal);
  }
  const Bits unrequired = goal.required ? pool - *goal.required : Bits();
  const Bits& others = goal.required ? unrequired : pool;

  if (NodeChoice choice = choose_from_shortlist(prospect, goal, pool)) return choice;
  Picker picker(prospect, goal, true);
  std::vector<NodeRun> runs;
  const Failure failure = attempt_on(picker, others, runs);
  if (!failure) return std::move(picker).picks();
  if (prospect.site.policy.retries_beyond_tasks && std::ranges::any_of(demand.gres, &GresNeed::per_job))
    goal.max_nodes = most_nodes;
  return is_linear ? no_choice() : choose_again(picker, *failure, goal, std::move(runs), others);
}

}  // namespace confc::scheduling
