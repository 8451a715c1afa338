#include "scheduler/queue/place.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <unordered_set>

#include "scheduler/job/array.h"
#include "scheduler/job/job_request.h"

namespace confc {
namespace scheduling {

// What the jobs that wait keep from those behind them.
struct Gate {
  Bits open_nodes;
  Bits stalled;          // partitions
  bool is_clear = true;  // nothing is kept
};

struct QueueEntry {
  std::size_t job = 0;
  PartitionCandidate candidate;
};

// The waiting jobs of one priority, oldest first, and the gate behind the last of them.
struct Rank {
  std::vector<QueueEntry> entries;
  Gate gate;
};

struct QueuedJob {
  std::vector<Placement> placements;  // the last stands for the tasks that wait, if any do
  std::uint32_t may_start = 1;        // more tasks, under an array's limit
};

}  // namespace scheduling

using scheduling::Gate;
using scheduling::QueuedJob;
using scheduling::QueueEntry;
using scheduling::Rank;

// As no job ends, one that waits is looked at again only when a job of higher priority comes to wait ahead of
// it.
struct InstantQueue::State {
  using Priority = std::pair<std::uint32_t, std::int64_t>;  // tier, and the opposite of nice
  using Ranks = std::map<Priority, Rank, std::greater<>>;

  Scheduler& scheduler;
  std::deque<QueuedJob> jobs;
  Ranks ranks;
  std::unordered_set<std::string> names;  // of the jobs accepted
  Gate open_gate{scheduler.usable_nodes(), Bits(scheduler.cluster().partitions.size())};

  const Gate& gate_before(Ranks::const_iterator rank) const {
    return rank == ranks.begin() ? open_gate : std::prev(rank)->second.gate;
  }

  void start_task(QueuedJob& job, const PartitionCandidate& candidate, Allocation allocation) {
    scheduler.commit(allocation);
    for (const NodeShare& share : allocation.nodes) {
      if (scheduler.power(share.node) == NodePower::off) scheduler.set_power(share.node, NodePower::booting);
    }
    if (job.placements.back().task_count > 1) {
      Placement rest = job.placements.back();
      ++rest.first_task;
      --rest.task_count;
      if (--job.may_start == 0) rest.reason = PendingReason::array_task_limit;
      job.placements.push_back(std::move(rest));
      mark_running(job.placements.end()[-2], candidate, std::move(allocation));
    } else {
      job.may_start = 0;
      mark_running(job.placements.back(), candidate, std::move(allocation));
    }
  }

  static void mark_running(Placement& placement, const PartitionCandidate& candidate, Allocation allocation) {
    placement.state = PlacementState::running;
    placement.reason = PendingReason::none;
    placement.partitions = {candidate.partition};
    placement.time_limit = candidate.time_limit;
    placement.allocation = std::move(allocation);
    placement.task_count = 1;
  }

  // Starts as many of the job's tasks as fit. It tells whether the gate changed.
  bool consider(const QueueEntry& entry, Gate& gate) {
    QueuedJob& job = jobs[entry.job];
    const PartitionCandidate& candidate = entry.candidate;
    const Bits& partition = scheduler.partition_nodes(candidate.partition);
    const Bits& required = scheduler.required_nodes(candidate);
    while (job.may_start > 0) {
      PendingReason& reason = job.placements.back().reason;
      if (reason == PendingReason::required_node_unavailable && !gate.open_nodes.contains(required))
        return false;
      if (gate.stalled.test(candidate.partition)) {
        if (reason == PendingReason::none || holds_back_queue(reason)) reason = PendingReason::priority;
        return false;
      }
      Selection selection = scheduler.select(candidate, gate.is_clear ? nullptr : &gate.open_nodes);
      if (selection) {
        start_task(job, candidate, std::move(*selection));
        continue;
      }
      const bool has_too_few = gate.open_nodes.count_common(partition) < candidate.least_nodes;
      reason = has_too_few ? PendingReason::nodes_unavailable : selection.error();
      if (!holds_back_queue(reason)) return false;
      // A job that names all its nodes waits for those alone.
      const bool names_all = !has_too_few && required.count() >= candidate.least_nodes;
      gate.open_nodes -= names_all ? required : partition;
      gate.stalled.set(candidate.partition, !names_all);
      gate.is_clear = false;
      return true;
    }
    return false;
  }

  Ranks::iterator rank_of(const PartitionCandidate& candidate, std::int64_t nice) {
    const auto [rank, is_new] = ranks.try_emplace({scheduler.partition_tier(candidate.partition), -nice});
    if (is_new) rank->second.gate = gate_before(rank);
    return rank;
  }

  // A job that starts in a later partition holds nothing back in those where it did not fit.
  void try_in_turn(std::size_t job, const std::vector<PartitionCandidate>& candidates, std::int64_t nice) {
    Bits open_nodes = open_gate.open_nodes;
    for (const PartitionCandidate& candidate : candidates) {
      Gate gate = rank_of(candidate, nice)->second.gate;
      gate.open_nodes &= open_nodes;
      gate.is_clear = false;
      consider({job, candidate}, gate);
      open_nodes = std::move(gate.open_nodes);
    }
  }

  void enqueue(const QueueEntry& entry, std::int64_t nice) {
    const auto rank = rank_of(entry.candidate, nice);
    const bool has_changed = consider(entry, rank->second.gate);
    if (jobs[entry.job].may_start > 0) rank->second.entries.push_back(entry);
    for (auto lower = std::next(rank); has_changed && lower != ranks.end(); ++lower) {
      lower->second.gate = gate_before(lower);
      for (const QueueEntry& waiting : lower->second.entries) consider(waiting, lower->second.gate);
    }
  }

  bool was_accepted(const Dependency& dependency) const {
    return dependency.kind == Dependency::Condition::singleton ||
           (dependency.job - 1 < jobs.size() &&
            jobs[dependency.job - 1].placements.back().state != PlacementState::rejected);
  }

  // As no job ends, only `after` and `singleton` can be met.
  bool is_met(const Dependency& dependency, const std::string& name) const {
    if (dependency.kind == Dependency::Condition::singleton) return !names.contains(name);
    return dependency.kind == Dependency::Condition::after &&
           jobs[dependency.job - 1].placements.back().state == PlacementState::running;
  }

  // Why the job is not even considered; `none` when it is.
  PendingReason hold_on(const JobRequest& request) const {
    if (request.hold) return PendingReason::held;
    const auto met = std::ranges::count_if(
        request.dependencies, [&](const Dependency& each) { return is_met(each, request.name); });
    if (met < std::ssize(request.dependencies) && !(request.any_dependency && met > 0))
      return PendingReason::dependency;
    return request.begin > 0 ? PendingReason::begin_time : PendingReason::none;
  }
};

InstantQueue::InstantQueue(Scheduler& scheduler) : state_(new State{scheduler}) {}

InstantQueue::~InstantQueue() = default;

std::size_t InstantQueue::submit(const JobRequest& request) {
  const std::size_t number = state_->jobs.size();
  QueuedJob& job = state_->jobs.emplace_back();
  Placement& placement = job.placements.emplace_back();
  Result<AdmittedJob> admitted = state_->scheduler.admit(request);
  if (admitted && !std::ranges::all_of(request.dependencies,
                                       [&](const Dependency& each) { return state_->was_accepted(each); })) {
    admitted = fail("Job dependency problem");
  }
  if (!admitted) {
    placement.rejection = admitted.error().cause;
    return number;
  }
  std::vector<PartitionCandidate>& candidates = admitted->candidates;
  placement.state = PlacementState::pending;
  placement.time_limit = candidates.front().time_limit;
  for (const PartitionCandidate& candidate : candidates) placement.partitions.push_back(candidate.partition);
  if (request.array) {
    placement.task_count = static_cast<std::uint32_t>(array_indices(*request.array).size());
    job.may_start = request.array->max_running != 0 ? request.array->max_running : placement.task_count;
  }
  const PendingReason held = state_->hold_on(request);
  state_->names.insert(request.name);

  // A limit of the last partition shows until a better reason comes.
  const PendingReason last_bar = candidates.back().barred;
  std::erase_if(candidates,
                [](const PartitionCandidate& each) { return each.barred != PendingReason::none; });
  if (held != PendingReason::none || candidates.empty()) {
    placement.reason = held != PendingReason::none ? held : last_bar;
    return number;
  }
  if (last_bar != PendingReason::bad_constraints) placement.reason = last_bar;
  if (!request.resources.required_nodes.empty() &&
      !state_->scheduler.usable_nodes().contains(state_->scheduler.required_nodes(candidates.front()))) {
    placement.reason = PendingReason::required_node_unavailable;
  }
  if (candidates.size() > 1) state_->try_in_turn(number, candidates, request.nice);
  for (const PartitionCandidate& candidate : candidates) state_->enqueue({number, candidate}, request.nice);
  return number;
}

const std::vector<Placement>& InstantQueue::placements(std::size_t job) {
  return state_->jobs[job].placements;
}

const Bits& InstantQueue::open_nodes(std::uint32_t partition, std::int64_t nice) const {
  const auto lower = state_->ranks.upper_bound({state_->scheduler.partition_tier(partition), -nice});
  return state_->gate_before(lower).open_nodes;
}

}  // namespace confc
