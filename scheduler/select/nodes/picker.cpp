#include "scheduler/select/nodes/picker.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {

Picker::Picker(const Prospect& prospect, const Goal& goal, bool near_only)
    : prospect_(prospect),
      goal_(goal),
      found_(prospect.demand.gres.size()),
      reviewed_{.near_only = near_only} {
  const std::vector<GresNeed>& needs = prospect.demand.gres;
  if (const auto need = std::ranges::find_if(needs, &GresNeed::per_job); need != needs.end()) {
    per_job_ = need - needs.begin();
  }
  drop_nodes();
}

void Picker::drop_nodes() {
  picks_.clear();
  // -N1-4 takes four nodes if it can, but with --gpus only as many as the GPUs need.
  start_counting(per_job_.has_value());
}

void Picker::aim_at_part(const Goal& part, bool spares_cpus) {
  goal_ = part;
  start_counting(true);
  if (!spares_cpus) cpu_budget_ = task_budget_ = boundless;
}

void Picker::remember_cuts(const Picker& failed) {
  plain_ = {};
  for (const Pick& pick : failed.picks_) {
    if (pick.cut_to != 0) cuts_[pick.node] = pick.cut_to;
  }
  for (const NodeId node : failed.refused_) cuts_[node] = 0;
}

void Picker::start_counting(bool wants_fewest) {
  const Demand& demand = prospect_.demand;
  cpus_missing_ = goal_.cpus;
  nodes_missing_ = goal_.min_nodes;
  nodes_allowed_ = goal_.max_nodes;
  nodes_wanted_ = wants_fewest ? std::min(goal_.min_nodes, goal_.wanted_nodes)
                               : std::max(goal_.min_nodes, goal_.wanted_nodes);
  cpu_budget_ = std::max(
      {goal_.cpus, times(demand.gres_cpus_per_node, nodes_wanted_),
       demand.gres_cpus(demand.min_nodes, times(demand.min_nodes, or_else(demand.tasks_per_node, 1)))});
  task_budget_ = cpu_budget_;
  if (!demand.asked->overcommit && demand.cpus_per_task > 1) {
    task_budget_ = or_else(times(demand.tasks_per_node, nodes_allowed_), cpu_budget_ / demand.cpus_per_task);
  }
  review();
}

void Picker::review() {
  if (found_.empty()) return;
  reviewed_.nodes_left = nodes_missing_;
  reviewed_.found = found_;
  idle_model_.reset();
}

const Offer& Picker::narrowed_offer(NodeId node) {
  if (is_plain(node)) return idle_offer_;
  const auto cut = cuts_.find(node);
  const bool is_idle = prospect_.sees_idle(node) && cut == cuts_.end();
  Offer& offer = is_idle ? idle_offer_ : busy_offer_;
  if (is_idle) {
    const Segment& segment = prospect_.site.hardware.segment(node);
    const NodeShape& shape = prospect_.site.hardware.shapes[segment.shape];
    if (idle_model_ == segment.model && idle_memory_.holds({shape.memory, shape.memory})) return offer;
    plain_ = {};
    idle_model_ = segment.model;
    idle_memory_ = memory_alike(prospect_.demand, shape);
  }
  offer = offer_of(prospect_, node);
  if (cut != cuts_.end()) offer.usable_cpus = offer.cpus = std::min(offer.cpus, cut->second);
  narrow_to_gres(prospect_, node, reviewed_, offer);
  return offer;
}

Count Picker::rank_of(NodeId node, Count near_gpus) const {
  const SiteRules& site = prospect_.site;
  if (site.plugin != SelectPlugin::cons_tres) return 0;  // For the others, by_lines() applies Weight.
  Count weight = site.hardware.shape_of(node).weight;
  Count sleep = 0;
  if (prospect_.occupancy.off.test(node)) {
    sleep = 2;
    if (!site.policy.sleeping_keeps_weight) weight = 0;
  } else if (site.policy.booting_ranks_apart && prospect_.occupancy.booting.test(node)) {
    sleep = 1;
  }
  const Bits& heavier = prospect_.occupancy.heavier;
  const Bits& outlying = prospect_.occupancy.outlying;
  if (heavier.size() > 0 && heavier.test(node)) ++weight;
  if (outlying.size() > 0 && outlying.test(node)) weight += Count{1} << 33;
  return (sleep << 42) + (weight << 8) + 255 - std::min<Count>(near_gpus, 255);
}

NodeId Picker::end_of_idle_run(const Bits& pool, NodeId first) const {
  const Occupancy& occupancy = prospect_.occupancy;
  const NodeHardware& hardware = prospect_.site.hardware;
  const Segment& segment = hardware.segment(first);
  const auto alike_until = [&](NodeId end) {
    end = pool.alike_until(first, end);
    if (prospect_.view.kind != View::Taken::idle) end = occupancy.idle.alike_until(first, end);
    if (occupancy.asleep > 0)
      end = occupancy.booting.alike_until(first, occupancy.off.alike_until(first, end));
    if (occupancy.heavier.size() > 0) end = occupancy.heavier.alike_until(first, end);
    if (occupancy.outlying.size() > 0) end = occupancy.outlying.alike_until(first, end);
    if (end <= segment.end) return end;
    const AmountBand band = memory_alike(prospect_.demand, hardware.shapes[segment.shape]);
    return hardware.memory.within_until(segment.end, end, band);
  };
  NodeId limit = segment.model_end;
  if (const NodeTopology* topology = prospect_.demand.topology)
    limit = std::min(limit, per_job_ ? topology->end_of_peers(first) : topology->end_of_like_places(first));
  // A first look nearby, so that no search runs through the cluster for a run that another one ends at once.
  const NodeId nearby = std::min(limit, first + 64);
  const NodeId end = alike_until(nearby);
  return end < nearby || end == limit ? end : alike_until(limit);
}

NodeRun Picker::work_out_run(const Bits& pool, NodeId first) {
  NodeId end = first + 1;
  const auto cut = cuts_.lower_bound(first);
  if (cut != cuts_.end() && cut->first == first) {
    NodeRun run = run_of(first, end);
    if (prospect_.site.policy.retries_by_cause) run.all_cpus = cpus_offered(prospect_, first);
    return run;
  }
  if (prospect_.sees_idle(first)) {
    end = end_of_idle_run(pool, first);
    if (cut != cuts_.end()) end = std::min(end, cut->first);
    const Segment& segment = prospect_.site.hardware.segment(first);
    const Occupancy& occupancy = prospect_.occupancy;
    if (found_.empty() && cuts_.empty() && segment.end == segment.model_end && !prospect_.demand.topology &&
        prospect_.view.kind != View::Taken::idle && occupancy.asleep == 0 && !occupancy.has_preferences()) {
      plain_ = run_of(first, segment.end);
      plain_.first = segment.first;
    }
  } else if (found_.empty()) {
    const Count cpus = memo_.cpus_of(first);
    return {first, end, cpus, cpus, 0, rank_of(first, 0)};
  }
  return run_of(first, end);
}

NodeRun Picker::run_of(NodeId first, NodeId end) {
  const Offer& offer = narrowed_offer(first);
  const Count gres = per_job_ && offer.usable_cpus > 0 ? offer.gres[*per_job_].total : 0;
  return {first, end, offer.usable_cpus, offer.cpus, gres, rank_of(first, offer.near_gpus)};
}

std::vector<NodeRun> Picker::survey(const Bits& pool) {
  std::vector<NodeRun> runs;
  runs.reserve(64);
  for (NodeId node = pool.next(0); node < pool.size();) {
    const NodeRun& run = runs.emplace_back() = run_at(pool, node);
    node = pool.next(run.end);
    if (run.all_cpus == 0) runs.pop_back();
  }
  return runs;
}

Count Picker::share_of(NodeId node) const {
  const Demand& demand = prospect_.demand;
  if (demand.takes_whole_nodes) return boundless;
  if (const auto listed = demand.listed_tasks.find(node); listed != demand.listed_tasks.end())
    return times(listed->second, demand.cpus_per_task);
  // Each node that the job still needs must get at least one core, or socket under CR_Socket.
  const NodeShape& shape = prospect_.site.hardware.shape_of(node);
  const Count unit = demand.cpus_per_core(shape) *
                     (demand.rules->unit == ConsumableUnit::socket ? shape.cores_per_socket : 1);
  return cpu_budget_ - std::max<Count>(nodes_missing_ - 1, 0) * unit;
}

bool Picker::take(NodeId node, Count most_cpus) { return add(node, narrowed_offer(node), most_cpus); }

bool Picker::take_as(NodeId node, Count cpus) {
  Offer offer = narrowed_offer(node);
  offer.usable_cpus = std::min(offer.usable_cpus, cpus);
  return add(node, offer, boundless);
}

bool Picker::add(NodeId node, const Offer& given, Count most_cpus) {
  constexpr Count most_reserved = 8192;
  const Demand& demand = prospect_.demand;
  if (given.usable_cpus == 0 || nodes_allowed_ <= 0) return false;
  Count cpus = given.usable_cpus;
  if (picks_.empty())
    picks_.reserve(static_cast<std::size_t>(
        std::clamp<Count>(std::min(nodes_allowed_, std::max(nodes_wanted_, divide_up(cpus_missing_, cpus))),
                          1, most_reserved)));
  Pick& pick = picks_.emplace_back(node, given);
  Offer& offer = pick.offer;
  if (const Count share = std::min(most_cpus, share_of(node)); cpus > share && !demand.takes_whole_nodes) {
    const Count for_gres = prospect_.site.policy.gres_bounds_tasks ? offer.least_cpus : 0;
    offer.cpus = cpus = std::max({share, demand.cpus_per_node, or_else(for_gres, demand.gres_cpus_per_node)});
  }
  if (per_job_ && !count_gres(offer, cpus)) {
    picks_.pop_back();
    refused_.push_back(node);
    return false;
  }
  pick.cut_to = offer.cpus < given.cpus ? offer.cpus : 0;
  if (!found_.empty())
    offer.cpus =
        std::min(offer.cpus, offer.cores.count() * prospect_.site.hardware.shape_of(node).cpus_per_core);

  cpus_missing_ -= cpus;
  cpu_budget_ -= cpus;
  --nodes_missing_;
  --nodes_wanted_;
  --nodes_allowed_;
  return true;
}

// Adds the node's devices to the counts per job. False when it cannot run the tasks that go with them.
bool Picker::count_gres(Offer& offer, Count& cpus) {
  const Demand& demand = prospect_.demand;
  const bool leaves_rest = prospect_.site.policy.gres_leaves_rest;
  Count least_cpus = 0;
  if (leaves_rest) {
    Count tasks = task_budget_ - std::max<Count>(nodes_missing_ - 1, 0);
    if (!demand.asked->overcommit) tasks = std::min(tasks, cpus / demand.cpus_per_task);
    offer.most_tasks = std::min(offer.most_tasks, std::max<Count>(tasks, 1));
    least_cpus = std::max(times(demand.cpus_per_task, demand.asked->overcommit ? 1 : offer.most_tasks),
                          demand.cpus_per_node);
    if (cpus < least_cpus) return false;
    task_budget_ -= offer.most_tasks;
  }
  Count tied_cpus = 0;
  for (std::size_t at = 0; at < found_.size(); ++at) {
    const GresNeed& need = demand.gres[at];
    if (need.per_job == 0) continue;
    Count count = offer.gres[at].total;
    if (need.cpus_each != 0) count = std::min(count, cpus / need.cpus_each);
    tied_cpus = std::max(tied_cpus, count * need.cpus_each);
    if (leaves_rest) {
      if (need.per_task != 0) {
        if (need.per_node == 0) count = std::min(count, times(offer.most_tasks, need.per_task));
      } else if (need.tasks_each != 0) {
        if (need.per_node == 0) count = std::min(count, offer.most_tasks / need.tasks_each);
      } else if (need.per_job > found_[at]) {
        count = std::max({std::min(count, need.per_job - found_[at]), need.per_node, Count{1}});
      }
      offer.gres[at].total = count;
    }
    found_[at] += count;
  }
  if (tied_cpus > least_cpus) cpus = tied_cpus;
  if (leaves_rest) offer.cpus = cpus;
  return true;
}

bool Picker::take_all(const NodeRun& run) {
  for (NodeId node = run.first; node < run.end && run.cpus > 0 && !has_ended(); ++node) take(node);
  return has_ended();
}

bool Picker::lacks_gres(Count more) const {
  for (std::size_t at = 0; at < found_.size(); ++at) {
    // Supply::gres counts only the first GRES with a count per job; the others are assumed to suffice.
    const Count coming = at == per_job_ || more == 0 ? more : boundless;
    if (found_[at] + coming < prospect_.demand.gres[at].per_job) return true;
  }
  return false;
}

bool Picker::is_done() const { return nodes_wanted_ <= 0 && cpus_missing_ <= 0 && !lacks_gres(0); }

bool Picker::is_acceptable() const { return nodes_missing_ <= 0 && cpus_missing_ <= 0 && !lacks_gres(0); }

std::vector<Pick> Picker::picks() && {
  if (std::ranges::is_sorted(picks_, {}, &Pick::node)) return std::move(picks_);
  // A pick is large, so each is moved only once.
  std::vector<std::uint64_t> order;
  order.reserve(picks_.size());
  for (const Pick& pick : picks_) order.push_back(std::uint64_t{pick.node} << 32U | order.size());
  std::ranges::sort(order);
  std::vector<Pick> sorted;
  sorted.reserve(picks_.size());
  for (const std::uint64_t place : order)
    sorted.push_back(std::move(picks_[static_cast<std::uint32_t>(place)]));
  return sorted;
}

}  // namespace confc::scheduling
