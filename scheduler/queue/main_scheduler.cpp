#include "scheduler/queue/main_scheduler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "scheduler/admission/limit_set.h"

namespace confc::scheduling {

MainScheduler::MainScheduler(Scheduler& scheduler, const ScheduleSettings& settings, JobTable& jobs,
                             const RunningJobs& running_jobs, WaitingQueue& queue, JobLife& life)
    : scheduler_(scheduler),
      limits_(scheduler.limits()),
      settings_(settings),
      jobs_(jobs),
      running_jobs_(running_jobs),
      queue_(queue),
      life_(life),
      preemptor_(scheduler, running_jobs, settings),
      claims_(scheduler),
      no_room_(settings.partitions.size()) {}

bool MainScheduler::run(std::size_t depth) {
  claims_.clear();
  queue_.begin_walk();
  const std::uint64_t starts = starts_;
  const bool is_whole = walk(depth);
  is_settled_ = is_whole && (starts == starts_ || claims_still_stand());
  return is_whole;
}

bool MainScheduler::walk(std::size_t depth) {
  while (const QueueEntry* entry = queue_.next()) {
    const PendingReason reason = start_tasks(*entry, claims_.left());
    if (reason == PendingReason::none) continue;
    const std::optional<NodeClaim> claim = claim_of(scheduler_, *entry, reason);
    if (claim) claims_.add(*claim);
    if (claim && claim->closes_partition) {
      queue_.skip_partition(entry->candidate->partition);
    } else if (--depth == 0) {
      return false;
    }
  }
  return true;
}

// A job no longer waits for its claim once it has started in another partition, or a limit holds it.
bool MainScheduler::claims_still_stand() const {
  return std::ranges::all_of(claims_.all(), [&](const NodeClaim& claim) {
    const QueueEntry& entry = claim.entry;
    return queue_.contains(entry.job) &&
           (claim.reason != PendingReason::resources ||
            limits_.check_start(*jobs_[entry.job].owner, *entry.candidate) == PendingReason::none);
  });
}

void MainScheduler::run_for(JobIndex job) {
  if (!queue_.contains(job)) return;
  const std::uint64_t starts = starts_;
  // Its own claims count for others only if it starts in none of its partitions.
  std::vector<NodeClaim> own;
  queue_.entries_of(job, entries_);
  for (const QueueEntry& entry : entries_) {
    if (claims_.shuts_out(entry)) continue;
    const Unclaimed& left = claims_.left_for(entry);
    std::optional<Unclaimed> less;
    for (const NodeClaim& claim : own) (less ? *less : less.emplace(left)).subtract(claim);
    const PendingReason reason = start_tasks(entry, less ? *less : left);
    if (reason == PendingReason::none) break;
    if (const auto claim = claim_of(scheduler_, entry, reason)) own.push_back(*claim);
  }
  if (own.empty() || !queue_.contains(job)) {
    is_settled_ = starts == starts_ || !limits_.delays_jobs() || claims_still_stand();
    return;
  }
  claims_.drop_from(own.front().entry);
  queue_.begin_walk_at(own.front().entry);
  for (const std::uint32_t partition : claims_.left().closed_partitions()) queue_.skip_partition(partition);
  walk(whole_queue);
  is_settled_ = starts == starts_ || claims_still_stand();
}

// Starts the job, or as many tasks of an array's record as fit. It returns `none` when none is left to wait.
PendingReason MainScheduler::start_tasks(const QueueEntry& entry, const Unclaimed& left) {
  JobRecord& record = jobs_[entry.job];
  const PartitionCandidate& job = *entry.candidate;
  const auto wait_for = [&](PendingReason reason) {
    // squeue goes on showing ReqNodeNotAvail for as long as a node of -w is out of reach.
    if (record.reason != PendingReason::required_node_unavailable ||
        !scheduler_.names_node_outside(job, left.nodes()))
      record.reason = reason;
    return reason;
  };
  while (queue_.contains(entry.job)) {
    if (const PendingReason limit = limits_.check_start(*record.owner, job); limit != PendingReason::none)
      return wait_for(reason_to_wait(job, limit, left));
    Selection selection = find_room(entry, left);
    if (!selection) return wait_for(selection.error());
    life_.start(entry.job, job, std::move(*selection));
    ++starts_;
  }
  return PendingReason::none;
}

Selection MainScheduler::find_room(const QueueEntry& entry, const Unclaimed& left) {
  const PartitionCandidate& job = *entry.candidate;
  const Island& island = running_jobs_.island_of(job.partition);
  NoRoom& last = no_room_[job.partition];
  if (last.job == entry.job && last.epoch == island.epoch && last.claims == left.fingerprint())
    return tl::unexpected(last.reason);

  const Bits* nodes = nodes_for(job, left);
  Selection selection = scheduler_.select(job, nodes);
  if (!selection && holds_back_queue(selection.error()))
    selection = make_room(job, nodes ? *nodes : left.nodes(), selection.error());
  if (selection) return selection;
  last = {entry.job, island.epoch, left.fingerprint(), reason_to_wait(job, selection.error(), left)};
  return tl::unexpected(last.reason);
}

Selection MainScheduler::make_room(const PartitionCandidate& job, const Bits& nodes, PendingReason reason) {
  while (auto preemption = preemptor_.find(job, nodes)) {
    if (preemption->victims.empty()) return std::move(preemption->allocation);
    bool are_gone = true;
    bool only_suspended = true;
    for (const RunningJob* victim : preemption->victims) {
      only_suspended &=
          settings_.partitions[victim->allocation.partition].preempt_action == PreemptAction::suspend;
      are_gone &= life_.preempt(victim->job);
    }
    if (only_suspended) return std::move(preemption->allocation);
    if (!are_gone) break;
    if (Selection selection = scheduler_.select(job, &nodes)) return selection;
  }
  return tl::unexpected(reason);
}

// Null for every node.
const Bits* MainScheduler::nodes_for(const PartitionCandidate& job, const Unclaimed& left) {
  if (running_jobs_.suspended().empty()) return left.is_everything() ? nullptr : &left.nodes();
  narrowed_ = left.nodes();
  running_jobs_.keep_for_suspended(scheduler_.partition_tier(job.partition), narrowed_);
  return &narrowed_;
}

// Slurm counts the partition's unclaimed nodes before it looks at anything else.
PendingReason MainScheduler::reason_to_wait(const PartitionCandidate& job, PendingReason refusal,
                                            const Unclaimed& left) const {
  if (scheduler_.names_node_outside(job, scheduler_.usable_nodes())) return refusal;
  const bool has_too_few =
      left.nodes().count_common(scheduler_.partition_nodes(job.partition)) < job.least_nodes;
  return has_too_few ? PendingReason::nodes_unavailable : refusal;
}

// A pass does not visit the jobs of a closed partition. Slurm gives them Priority, unless they have a reason
// of their own such as Licenses; of a job's partitions, the last has the last word.
PendingReason MainScheduler::reason_of(JobIndex job) const {
  const PendingReason reason = jobs_[job].reason;
  if (reason != PendingReason::none && !holds_back_queue(reason)) return reason;
  std::vector<QueueEntry> entries;
  queue_.entries_of(job, entries);
  return claims_.shuts_out(entries.back()) ? PendingReason::priority : reason;
}

void MainScheduler::review_reasons(Ledger& ledger) {
  const auto give = [&](JobIndex job, PendingReason reason) {
    jobs_[job].reason = reason;
    ledger.set_reason(job, to_string(reason));
  };
  for (JobIndex job = 0; job < jobs_.size(); ++job) {
    if (queue_.contains(job)) give(job, PendingReason::priority);
  }
  is_settled_ = false;
  claims_.clear();
  queue_.begin_walk();
  while (const QueueEntry* entry = queue_.next()) {
    const PartitionCandidate& job = *entry->candidate;
    PendingReason reason = limits_.check_start(*jobs_[entry->job].owner, job);
    if (reason == PendingReason::none) {
      const Selection selection = scheduler_.select(job, nodes_for(job, claims_.left()));
      if (selection) continue;
      reason = selection.error();
    }
    reason = reason_to_wait(job, reason, claims_.left());
    give(entry->job, reason);
    if (const auto claim = claim_of(scheduler_, *entry, reason)) {
      claims_.add(*claim);
      if (claim->closes_partition) queue_.skip_partition(job.partition);
    }
  }
}

}  // namespace confc::scheduling
