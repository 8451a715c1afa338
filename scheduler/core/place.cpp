#include "scheduler/core/place.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>

#include "scheduler/request/array.h"
#include "scheduler/request/job_request.h"

namespace confc {
namespace {

// What the jobs that wait keep from those behind them.
struct Gate {
  Bits open_nodes;
  Bits stalled;          // partitions
  bool is_clear = true;  // nothing is kept

  bool operator==(const Gate&) const = default;
};

struct QueueEntry {
  std::size_t job = 0;
  Candidacy candidacy;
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

}  // namespace

// As no job ends, one that waits is looked at again only when a job of higher priority comes to wait ahead of
// it.
struct InstantQueue::State {
  using Priority = std::pair<std::uint32_t, std::int64_t>;  // tier, and the opposite of nice
  using Ranks = std::map<Priority, Rank, std::greater<>>;

  Scheduler& scheduler;
  std::deque<QueuedJob> jobs;
  Ranks ranks;
  Gate open_gate{scheduler.usable_nodes(), Bits(scheduler.cluster().partitions.size())};

  const Gate& gate_before(Ranks::iterator rank) const {
    return rank == ranks.begin() ? open_gate : std::prev(rank)->second.gate;
  }

  void start_task(QueuedJob& job, const Candidacy& candidacy, Allocation allocation) {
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
      mark_running(job.placements.end()[-2], candidacy, std::move(allocation));
    } else {
      job.may_start = 0;
      mark_running(job.placements.back(), candidacy, std::move(allocation));
    }
  }

  static void mark_running(Placement& placement, const Candidacy& candidacy, Allocation allocation) {
    placement.state = PlacementState::running;
    placement.reason = PendingReason::none;
    placement.partitions = {candidacy.partition};
    placement.time_limit = candidacy.time_limit;
    placement.allocation = std::move(allocation);
    placement.task_count = 1;
  }

  // Starts as many of the job's tasks as fit. It tells whether the gate changed.
  bool consider(const QueueEntry& entry, Gate& gate) {
    QueuedJob& job = jobs[entry.job];
    const Candidacy& candidacy = entry.candidacy;
    const Bits& partition = scheduler.partition_nodes(candidacy.partition);
    const Bits& required = scheduler.required_nodes(candidacy);
    while (job.may_start > 0) {
      PendingReason& reason = job.placements.back().reason;
      if (reason == PendingReason::required_node_unavailable && !gate.open_nodes.contains(required))
        return false;
      if (gate.stalled.test(candidacy.partition)) {
        if (reason == PendingReason::none || holds_back_queue(reason)) reason = PendingReason::priority;
        return false;
      }
      Selection selection = scheduler.select(candidacy, gate.is_clear ? nullptr : &gate.open_nodes);
      if (selection) {
        start_task(job, candidacy, std::move(*selection));
        continue;
      }
      const bool has_too_few = gate.open_nodes.count_common(partition) < candidacy.least_nodes;
      reason = has_too_few ? PendingReason::nodes_unavailable : selection.error();
      if (!holds_back_queue(reason)) return false;
      // A job that names all its nodes waits for those alone.
      const bool names_all = !has_too_few && required.count() >= candidacy.least_nodes;
      gate.open_nodes -= names_all ? required : partition;
      gate.stalled.set(candidacy.partition, !names_all);
      gate.is_clear = false;
      return true;
    }
    return false;
  }

  void enqueue(const QueueEntry& entry, std::int64_t nice) {
    const auto [rank, is_new] =
        ranks.try_emplace({scheduler.partition_tier(entry.candidacy.partition), -nice});
    if (is_new) rank->second.gate = gate_before(rank);
    const bool has_changed = consider(entry, rank->second.gate);
    if (jobs[entry.job].may_start > 0) rank->second.entries.push_back(entry);
    for (auto lower = std::next(rank); has_changed && lower != ranks.end(); ++lower) {
      lower->second.gate = gate_before(lower);
      for (const QueueEntry& waiting : lower->second.entries) consider(waiting, lower->second.gate);
    }
  }

  // Why the job is not even considered; `none` when it is.
  PendingReason hold_on(const JobRequest& request) const {
    if (request.hold) return PendingReason::held;
    if (request.begin > 0) return PendingReason::begin_time;
    return std::ranges::any_of(request.dependencies,
                               [](const Dependency& dependency) {
                                 return dependency.kind != Dependency::Kind::after &&
                                        dependency.kind != Dependency::Kind::singleton;
                               })
               ? PendingReason::dependency
               : PendingReason::none;
  }
};

InstantQueue::InstantQueue(Scheduler& scheduler) : state_(new State{scheduler}) {}

InstantQueue::~InstantQueue() = default;

std::size_t InstantQueue::submit(const JobRequest& request) {
  const std::size_t number = state_->jobs.size();
  QueuedJob& job = state_->jobs.emplace_back();
  Placement& placement = job.placements.emplace_back();
  const Result<AdmittedJob> admitted = state_->scheduler.admit(request);
  if (!admitted) {
    placement.rejection = admitted.error().cause;
    return number;
  }
  placement.state = PlacementState::pending;
  placement.time_limit = admitted->candidacies.front().time_limit;
  if (request.array) {
    placement.task_count = static_cast<std::uint32_t>(array_indices(*request.array).size());
    job.may_start = request.array->max_running != 0 ? request.array->max_running : placement.task_count;
  }
  bool is_barred = true;
  // A limit of the last partition shows until a better reason comes.
 const PendingReason last_bar = admitted->candidacies.back().barred;
 if (last_bar != PendingReason::bad_constraints) placement.reason = last_bar;
  for (const Candidacy& candidacy : admitted->candidacies) {
    placement.partitions.push_back(candidacy.partition);
    is_barred = is_barred && candidacy.barred != PendingReason::none;
    if (!state_->scheduler.usable_nodes().contains(state_->scheduler.required_nodes(candidacy))) {
      placement.reason = PendingReason::required_node_unavailable;
    }
  }
  if (const PendingReason held = state_->hold_on(request); held != PendingReason::none || is_barred) {
    placement.reason = held != PendingReason::none ? held : last_bar;
    return number;
  }
  for (const Candidacy& candidacy : admitted->candidacies) {
    if (candidacy.barred == PendingReason::none) state_->enqueue({number, candidacy}, request.nice);
  }
  return number;
}

const std::vector<Placement>& InstantQueue::placements(std::size_t job) {
  return state_->jobs[job].placements;
}

}  // namespace confc
