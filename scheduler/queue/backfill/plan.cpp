#include "scheduler/queue/backfill/plan.h"

#include <algorithm>

#include "scheduler/admission/demand.h"

namespace confc::scheduling {
namespace {

// What one selection costs, in node visits.
constexpr std::uint64_t selection_work = 500;
// Among more nodes than this, a reservation takes the first ones, as a selection would cost too much.
constexpr std::size_t most_nodes_selected_among = 64;

std::int64_t usable_cpus(const NodeNeed& need, const NodeAmounts& room, const NodeAmounts& capacity) {
  if (need.whole) return room.cpus >= capacity.cpus ? room.cpus : 0;
  if (room.cpus < need.least.cpus || room.gpus < need.least.gpus) return 0;
  if (need.least.memory > 0 && room.memory < need.least.memory) return 0;
  return need.memory_per_cpu == 0 ? room.cpus : std::min(room.cpus, room.memory / need.memory_per_cpu);
}

}  // namespace

std::optional<Need> need_of(Scheduler& scheduler, const RunningJobs& running_jobs,
                            const PartitionCandidate& job) {
  const Resources& resources = *job.demand->asked;
  const auto example = scheduler.select_on_idle(job);
  if (!example || example->nodes.empty()) return std::nullopt;
  const Bits& eligible = scheduler.eligible_nodes(job);
  Need need{
      .eligible = &eligible,
      .required = scheduler.required_nodes(job).members(),
      .nodes = job.least_nodes,
      .cpus = static_cast<std::int64_t>(std::min(job.least_cpus, example->cpus())),
      .per_node = {.eligible_hash = eligible.hash(), .whole = example->sharing == NodeSharing::whole_node}};
  if (need.per_node.whole) return need;
  NodeAmounts& least = need.per_node.least = {never, never, never};
  for (const NodeShare& share : example->nodes) {
    const NodeAmounts held = running_jobs.held(*example, share);
    least = {std::min(least.cpus, held.cpus), std::min(least.memory, held.memory),
             std::min(least.gpus, held.gpus)};
  }
  if (resources.max_nodes || least.gpus > 0) return need;
  // A job that names no number of nodes takes CPUs wherever they are free.
  least.cpus = std::min<std::int64_t>(
      least.cpus, std::max(resources.cpus_per_task.value_or(1) * resources.tasks_per_node.value_or(1),
                           resources.min_cpus_per_node.value_or(1)));
  if (!resources.memory_per_node) {
    need.per_node.memory_per_cpu =
        static_cast<std::int64_t>(example->memory() / std::max<std::uint64_t>(example->cpus(), 1));
    least.memory = need.per_node.memory_per_cpu * least.cpus;
  }
  return need;
}

ReservationPlan::ReservationPlan(Scheduler& scheduler, const RunningJobs& running_jobs,
                                 const BackfillSettings& settings)
    : scheduler_(scheduler),
      running_jobs_(running_jobs),
      settings_(settings),
      nodes_(scheduler.cluster().nodes.size()) {}

void ReservationPlan::begin(const Island& island, SimTime now) {
  island_ = &island;
  now_ = now;
  ++pass_;
  ++version_;
  has_timeline_ = false;
  reservation_ends_.clear();
  levels_.clear();
  reserved_open_nodes_ = 0;
}

ReservationPlan::PlanNode& ReservationPlan::in_this_pass(NodeId id) {
  PlanNode& node = nodes_[id];
  if (std::exchange(node.pass, pass_) != pass_) {
    node.reserved.clear();
    node.taken = {};
    node.taken_until = 0;
  }
  return node;
}

void ReservationPlan::job_started(const RunningJob& running) {
  ++version_;
  if (has_timeline_) {
    // The timeline goes on as if the job had not started, and offers leave out what it holds.
    late_starters_.push_back(running.job);
    for (const NodeShare& share : running.allocation.nodes) {
      PlanNode& node = in_this_pass(share.node);
      node.taken.add(running_jobs_.held(running.allocation, share), +1);
      node.taken_until = std::max(node.taken_until, running.expected_end);
      reservation_ends_[node.taken_until].push_back(share.node);
    }
  }
  reserved_open_nodes_ = 0;
  for (auto& [from, level] : levels_) {
    std::erase_if(level.nodes, [&](NodeId node) { return !island_->open.test(node); });
    reserved_open_nodes_ += std::ssize(level.nodes);
    level.cpus = 0;
    for (const NodeId node : level.nodes) level.cpus += running_jobs_.room(node).cpus;
  }
  std::erase_if(levels_, [](const auto& level) { return level.second.nodes.empty(); });
}

bool ReservationPlan::leaves_room(const PartitionCandidate& job, SimTime end) const {
  std::int64_t nodes = island_->open_nodes;
  std::int64_t cpus = island_->open_cpus;
  for (const auto& [from, level] : levels_) {
    if (from > end) break;
    nodes -= std::ssize(level.nodes);
    cpus -= level.cpus;
  }
  return nodes >= job.least_nodes &&
         (island_->overbooks || cpus >= static_cast<std::int64_t>(job.least_cpus));
}

Bits ReservationPlan::free_until(SimTime end) const {
  Bits nodes = island_->open;
  for (const auto& [from, level] : levels_) {
    if (from > end) break;
    for (const NodeId node : level.nodes) nodes.reset(node);
  }
  return nodes;
}

// Once every open node is reserved, nothing that lasts beyond the last such reservation can start now.
SimTime ReservationPlan::horizon() const {
  return levels_.empty() || reserved_open_nodes_ < island_->open_nodes ? 4 * never : levels_.rbegin()->first;
}

void ReservationPlan::add_step(SimTime time, NodeId node, const NodeAmounts& room) {
  nodes_[node].stepped_in = pass_;
  nodes_[node].last_step = steps_.size();
  steps_.push_back({time, room, node});
  work_ += 2;
}

void ReservationPlan::begin_timeline() {
  has_timeline_ = true;
  steps_.clear();
  useful_steps_.clear();
  late_starters_.clear();
  for (const NodeId node : island_->open) add_step(now_, node, running_jobs_.room(node));
  next_end_ = island_->by_end.begin();
}

SimTime ReservationPlan::step_time(std::size_t step) {
  for (; step >= steps_.size() && next_end_ != island_->by_end.end(); ++next_end_) {
    const RunningJob& running = *next_end_->second;
    if (std::ranges::find(late_starters_, running.job) != late_starters_.end()) continue;
    for (const NodeShare& share : running.allocation.nodes) {
      const PlanNode& node = nodes_[share.node];
      NodeAmounts room =
          node.stepped_in == pass_ ? steps_[node.last_step].room : running_jobs_.room(share.node);
      room.add(running_jobs_.held(running.allocation, share), +1);
      add_step(std::max(running.expected_end, now_ + 1), share.node, room);
    }
  }
  return step < steps_.size() ? steps_[step].time : never;
}

// The time of the useful's step number `at`, or a time after `latest` when it is not before then.
SimTime ReservationPlan::sifted_time(UsefulSteps& useful, std::size_t at, SimTime latest) {
  for (; at >= useful.steps.size(); ++useful.sifted, ++work_) {
    if (step_time(useful.sifted) > latest) return never;
    const TimelineStep& step = steps_[useful.sifted];
    if (search_.need->eligible->test(step.node) &&
        usable_cpus(search_.need->per_node, step.room, running_jobs_.capacity(step.node)) > 0) {
      useful.steps.push_back(useful.sifted);
    }
  }
  return steps_[useful.steps[at]].time;
}

void ReservationPlan::set_offer(PlanNode& node, std::int64_t cpus) {
  search_.nodes += (cpus > 0 ? 1 : 0) - (node.offered_cpus > 0 ? 1 : 0);
  search_.cpus += cpus - std::exchange(node.offered_cpus, cpus);
}

void ReservationPlan::offer(NodeId id, SimTime time) {
  PlanNode& node = nodes_[id];
  NodeAmounts room = steps_[node.step].room;
  node.offer_ends = never;
  if (node.pass == pass_) {
    if (time < node.taken_until) room.add(node.taken, -1);
    const auto next =
        std::ranges::find_if(node.reserved, [&](const Period& period) { return period.end > time; });
    if (next != node.reserved.end()) node.offer_ends = next->begin - search_.duration;
  }
  if (node.offer_ends <= time) return;
  const std::int64_t cpus = usable_cpus(search_.need->per_node, room, running_jobs_.capacity(id));
  if (cpus <= 0) return;
  if (node.offered_cpus == 0) search_.seen.push_back(id);
  set_offer(node, cpus);
  if (node.offer_ends != never) search_.expiries.emplace(node.offer_ends, id);
}

bool ReservationPlan::offers_suffice() const {
  return search_.nodes >= search_.need->nodes && search_.cpus >= search_.need->cpus &&
         std::ranges::all_of(search_.need->required, [&](NodeId node) {
           return nodes_[node].search == searches_ && nodes_[node].offered_cpus > 0;
         });
}

// Walks forward in time, keeping count of the nodes that could serve the job from then on.
std::optional<SimTime> ReservationPlan::earliest_start(SimTime latest) {
  UsefulSteps& useful = useful_steps_[search_.need->per_node];
  std::size_t at = 0;
  auto ending = reservation_ends_.begin();
  while (true) {
    const SimTime next_ending = ending == reservation_ends_.end() ? never : ending->first;
    const SimTime time = std::min(sifted_time(useful, at, std::min(next_ending, latest)), next_ending);
    if (time > latest) return std::nullopt;
    for (auto& expiries = search_.expiries; !expiries.empty() && expiries.top().first <= time;
         expiries.pop()) {
      if (PlanNode& node = nodes_[expiries.top().second]; node.offer_ends <= time) set_offer(node, 0);
    }
    for (; sifted_time(useful, at, time) == time; ++at, work_ += 2) {
      const std::size_t step = useful.steps[at];
      const NodeId id = steps_[step].node;
      PlanNode& node = nodes_[id];
      if (std::exchange(node.search, searches_) != searches_) node.offered_cpus = 0;
      node.step = step;
      offer(id, time);
    }
    if (next_ending == time) {
      work_ += ending->second.size();
      for (const NodeId id : (ending++)->second) {
        if (nodes_[id].search == searches_) offer(id, time);
      }
    }
    if (time > now_ && offers_suffice()) return time;
  }
}

std::vector<NodeId> ReservationPlan::choose(const PartitionCandidate& job) {
  const Need& need = *search_.need;
  std::vector<NodeId>& offered = search_.seen;
  std::erase_if(offered, [&](NodeId node) { return nodes_[node].offered_cpus == 0; });
  std::vector<NodeId> liked = need.required;
  // With nodes to spare, which of them Slurm would take decides whether an open one stays free.
  if (search_.nodes > need.nodes) {
    const Bits among = Bits::of(nodes_.size(), offered);
    offered = among.members();
    if (need.per_node.whole && need.nodes > 1 && offered.size() <= most_nodes_selected_among &&
        among.intersects(island_->open)) {
      work_ += selection_work;
      if (const auto allocation = scheduler_.select_on_idle(job, &among)) liked = allocation->node_ids();
    }
  }
  work_ += offered.size();
  std::vector<NodeId> chosen;
  std::int64_t cpus = 0;
  for (const std::vector<NodeId>* list : {&liked, &offered}) {
    for (const NodeId node : *list) {
      if (list == &offered && std::ssize(chosen) >= need.nodes && cpus >= need.cpus) break;
      if (nodes_[node].offered_cpus == 0) continue;
      cpus += std::exchange(nodes_[node].offered_cpus, 0);
      chosen.push_back(node);
    }
  }
  return chosen;
}

void ReservationPlan::book(NodeId id, Period period) {
  PlanNode& node = in_this_pass(id);
  const auto at = std::ranges::upper_bound(node.reserved, period.begin, {}, &Period::begin);
  if (at == node.reserved.begin() && island_->open.test(id)) {
    const std::int64_t cpus = running_jobs_.room(id).cpus;
    if (node.reserved.empty()) {
      ++reserved_open_nodes_;
    } else {
      const auto later = levels_.find(node.reserved.front().begin);
      std::erase(later->second.nodes, id);
      later->second.cpus -= cpus;
      if (later->second.nodes.empty()) levels_.erase(later);
    }
    ReservedNodes& level = levels_[period.begin];
    level.nodes.push_back(id);
    level.cpus += cpus;
    ++version_;
  }
  node.reserved.insert(at, period);
}

void ReservationPlan::reserve(const PartitionCandidate& job, const Need& need, SimTime duration) {
  const SimTime latest = std::min(now_ + settings_.window, horizon() - duration);
  if (latest <= now_) return;
  if (!has_timeline_) begin_timeline();
  ++searches_;
  search_.need = &need;
  search_.duration = duration;
  search_.nodes = search_.cpus = 0;
  search_.seen.clear();
  search_.expiries = {};
  const auto start = earliest_start(latest);
  if (!start) return;

  const SimTime slot = settings_.resolution;
  const Period period{*start / slot * slot, (*start + duration + slot - 1) / slot * slot};
  const auto chosen = choose(job);
  for (const NodeId node : chosen) book(node, period);
  auto& freed = reservation_ends_[period.end];
  freed.insert(freed.end(), chosen.begin(), chosen.end());
}

}  // namespace confc::scheduling
