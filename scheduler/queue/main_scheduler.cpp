#include "scheduler/queue/main_scheduler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/limit_set.h"
#include "scheduler/queue/components.h"
#include "scheduler/queue/suspended_cores.h"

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
      shortages_(scheduler),
      no_room_(scheduler.line_count()) {}

bool MainScheduler::run(std::size_t depth) {
  claims_.clear();
  held_for_nodes_.clear();
  shortages_.clear();
  widest_waiting_ = 0;
  queue_.begin_walk();
  const std::uint64_t changes = changes_;
  const bool is_whole = walk(depth);
  is_settled_ = is_whole && is_unmoved_since(changes);
  return is_whole;
}

bool MainScheduler::walk(std::size_t depth) {
  while (const QueueEntry* entry = queue_.next()) {
    const LimitInForce* held_before = jobs_[entry->job].limit;
    const WaitCause cause = start_tasks(*entry, claims_.left());
    if (!cause) continue;
    const std::optional<NodeClaim> claim =
        claim_of(scheduler_, settings_, *entry, jobs_[entry->job].begin, cause, claims_.left());
    if (!claim && cause.limit == held_before) skip_those_held_alike(cause.limit);
    if (claim) take_claim(*claim);
    const bool closes = claim && (claim->closes_partition || claim->closes_reservation);
    if (!closes && --depth == 0) return false;
  }
  return true;
}

// What holds a job holds its lane. Once the first and the last have that reason, a look at the others would
// tell nothing new, except at time 0, of which every reason is asked.
void MainScheduler::skip_those_held_alike(const LimitInForce* limit) {
  if (limit && queue_.lane_kind() == LaneKind::request && scheduler_.policy().now > 0 &&
      jobs_[queue_.last_of_lane()].limit == limit)
    queue_.skip_lane();
}

bool MainScheduler::is_held_early(const QueueEntry& entry) {
  const JobRecord& record = jobs_[entry.job];
  const WaitCause cause = cause_before_selection(scheduler_, *record.owner, *entry.candidate);
  if (cause.limit == record.limit) {
    skip_those_held_alike(cause.limit);
  } else if (cause.limit) {
    life_.note_cause(entry.job, cause);
  } else if (record.reason == PendingReason::accounting_policy) {
    life_.note_cause(entry.job,
                     cause_after_selection(scheduler_, *entry.candidate, tl::unexpected(cause.reason)));
  }
  return static_cast<bool>(cause);
}

bool MainScheduler::is_held_on_any_nodes(JobIndex job, const PartitionCandidate& candidate) {
  const BrokenLimit broken = scheduler_.checks().on_any_nodes(candidate);
  if (broken) life_.note_cause(job, {PendingReason::accounting_policy, broken.limit});
  return static_cast<bool>(broken);
}

void MainScheduler::take_claim(const NodeClaim& claim) {
  claims_.add(claim);
  if (claim.closes_partition) queue_.skip_line(claim.entry.candidate->partition);
  if (claim.closes_reservation) queue_.skip_line(claim.entry.candidate->line);
  for (std::uint32_t line = 0; claim.ends_pass && line < scheduler_.line_count(); ++line)
    queue_.skip_line(line);
}

// A job no longer waits for its claim once it has started in another partition, or a limit holds it.
bool MainScheduler::claims_still_stand() const {
  return std::ranges::all_of(claims_.all(), [&](const NodeClaim& claim) {
    const QueueEntry& entry = claim.entry;
    if (!queue_.contains(entry.job)) return false;
    if (claim.reason == PendingReason::nodes_unavailable || claim.reason == PendingReason::priority)
      return true;
    if (claim.reason != PendingReason::resources)
      return !scheduler_.checks().before_selection(*entry.candidate);
    // A heterogeneous job is tried anew, as the limits may now hold another of its components.
    return limits_.check_start(*jobs_[entry.job].owner, *entry.candidate) == PendingReason::none &&
           !late_cause(entry, tl::unexpected(claim.reason)).limit &&
           !(jobs_[entry.job].is_component && entry.candidate->charge);
  });
}

bool MainScheduler::holds_still_stand() {
  return std::ranges::all_of(held_for_nodes_, [&](const auto& held) {
    const QueueEntry& entry = held.second;
    if (!queue_.contains(entry.job)) return false;
    return claims_.shuts_out(entry) ||
           probe(entry, claims_.left_for(entry)).reason == PendingReason::accounting_policy;
  });
}

// Whether the jobs that have started since `changes` leave every waiting job's case as it was.
bool MainScheduler::is_unmoved_since(std::uint64_t changes) {
  return changes == changes_ || (!shortages_.has_turned() && claims_still_stand() && holds_still_stand());
}

void MainScheduler::run_for(JobIndex job) {
  if (!queue_.contains(job)) return;
  const std::uint64_t changes = changes_;
  // Its own claims count for others only if it starts in none of its partitions.
  std::vector<NodeClaim> own;
  queue_.entries_of(job, entries_);
  for (const QueueEntry& entry : entries_) {
    if (claims_.shuts_out(entry)) continue;
    const Unclaimed& left = claims_.left_for(entry);
    std::optional<Unclaimed> less;
    for (const NodeClaim& claim : own) (less ? *less : less.emplace(left)).subtract(claim);
    if (less && less->closed_lines().test(entry.candidate->line)) continue;
    // A job that lies between may now find too few nodes and close this partition, which takes a walk to see.
    if (less &&
        !less->nodes().has_in_common(scheduler_.partition_nodes(entry.candidate->partition), widest_waiting_))
      break;
    const WaitCause cause = start_tasks(entry, less ? *less : left);
    if (!cause) break;
    if (const auto claim =
            claim_of(scheduler_, settings_, entry, jobs_[job].begin, cause, less ? *less : left))
      own.push_back(*claim);
  }
  if (own.empty() || !queue_.contains(job)) {
    is_settled_ = limits_.delays_jobs() ? is_unmoved_since(changes) : !shortages_.has_turned();
    return;
  }
  // The jobs behind the new claim keep the reasons that they have at this moment.
  if (!scheduler_.policy().is_empty()) {
    queue_.begin_walk_at(own.front().entry);
    refresh_rest_of_walk(job);
  }
  claims_.drop_from(own.front().entry);
  queue_.begin_walk_at(own.front().entry);
  for (const std::uint32_t line : claims_.left().closed_lines()) queue_.skip_line(line);
  walk(whole_queue);
  is_settled_ = is_unmoved_since(changes);
}

// Starts the job, or as many tasks of an array's record as fit. There is no cause when none is left to wait.
WaitCause MainScheduler::start_tasks(const QueueEntry& entry, const Unclaimed& left) {
  const JobRecord& record = jobs_[entry.job];
  if (left.turns_back(*entry.candidate)) return {PendingReason::priority};
  if (record.is_component) return start_components(entry, left);
  const PartitionCandidate& job = *entry.candidate;
  const LimitChecks& checks = scheduler_.checks();
  while (queue_.contains(entry.job)) {
    if (const WaitCause cause = early_cause(entry, left)) return wait_for(entry, cause, left);
    // Selecting nodes again for a job that the same limit holds on any of them would cost much and say
    // little.
    if (record.reason == PendingReason::accounting_policy && record.limit &&
        checks.on_any_nodes(job).limit == record.limit && !has_no_nodes_to_try(scheduler_, job))
      return wait_for(entry, after_counting_nodes(job, {record.reason, record.limit}, left), left);

    Selection selection = find_room(entry, left);
    if (const WaitCause cause = late_cause(entry, selection)) {
      remember_failure(entry, selection, cause, left);
      return wait_for(entry, after_counting_nodes(job, cause, left), left);
    }
    refused_cpus_.erase(entry.job);
    life_.start(entry.job, job, std::move(*selection));
    ++changes_;
  }
  return {};
}

// What the starts of other jobs may change about this one.
void MainScheduler::remember_failure(const QueueEntry& entry, const Selection& selection,
                                     const WaitCause& cause, const Unclaimed& left) {
  const PartitionCandidate& job = *entry.candidate;
  if (cause.reason == PendingReason::required_node_unavailable && !job.demand->goal.required)
    shortages_.add(job, left.nodes());
  if (!cause.limit) return;
  const bool is_for_its_nodes = !scheduler_.checks().on_any_nodes(job);
  if (is_for_its_nodes) held_for_nodes_.try_emplace(&job, entry);
  if (!selection || (!is_for_its_nodes && selection->cpus() == job.least_cpus)) return;
  const bool is_new = refused_cpus_.insert_or_assign(entry.job, bounded(selection->cpus())).second;
  if (is_new && is_for_its_nodes) ++changes_;
}

WaitCause MainScheduler::start_components(const QueueEntry& entry, const Unclaimed& left) {
  const std::span<const JobIndex> components = life_.components(jobs_[entry.job].submission);
  for (const JobIndex component : components) {
    const JobRecord& record = jobs_[component];
    if (!queue_.contains(component)) return wait_for(entry, {record.reason, record.limit}, left);
  }
  auto starts = place_components(scheduler_, jobs_, components, nodes_for(*entry.candidate, left));
  if (!starts) {
    // Components may lack nodes only because others take them.
    const bool lacks_nodes = starts.error().reason == PendingReason::required_node_unavailable;
    return wait_for(entry, lacks_nodes ? WaitCause{PendingReason::resources} : starts.error(), left);
  }
  for (std::size_t at = 0; at < components.size(); ++at)
    life_.start(components[at], *(*starts)[at].candidate, std::move((*starts)[at].allocation));
  ++changes_;
  return {};
}

WaitCause MainScheduler::early_cause(const QueueEntry& entry, const Unclaimed& left) const {
  if (!limits_.delays_jobs()) return {};
  const JobRecord& record = jobs_[entry.job];
  WaitCause cause = cause_before_selection(scheduler_, *record.owner, *entry.candidate);
  if (cause.reason == PendingReason::licenses && scheduler_.policy().site.policy.limits_outrank_licenses &&
      scheduler_.names_node_outside(*entry.candidate, left.nodes()))
    cause = {PendingReason::required_node_unavailable};
  // Slurm passes over these before it counts nodes; for a limit, only if one held the job last time too.
  const bool is_passed_over =
      (cause.reason == PendingReason::reservation && !entry.candidate->is_attracted) ||
      cause.reason == PendingReason::usage_threshold ||
      (cause.limit && cause.limit->limit->order.before_selection != 0 && record.reason == cause.reason);
  return !cause || is_passed_over ? cause : after_counting_nodes(*entry.candidate, cause, left);
}

WaitCause MainScheduler::late_cause(const QueueEntry& entry, const Selection& selection) const {
  const auto refused = selection ? refused_cpus_.end() : refused_cpus_.find(entry.job);
  if (refused == refused_cpus_.end() || has_no_nodes_to_try(scheduler_, *entry.candidate))
    return cause_after_selection(scheduler_, *entry.candidate, selection);
  const BrokenLimit broken = scheduler_.checks().with_cpus(*entry.candidate, refused->second);
  return {broken ? PendingReason::accounting_policy : selection.error(), broken.limit};
}

Selection MainScheduler::find_room(const QueueEntry& entry, const Unclaimed& left) {
  const PartitionCandidate& job = *entry.candidate;
  const Island& island = running_jobs_.island_of(job.partition);
  NoRoom& last = no_room_[job.line];
  if (last.job == entry.job && last.candidate == &job && last.epoch == island.epoch &&
      last.claims == left.fingerprint())
    return tl::unexpected(last.reason);

  Selection selection = select_among(job, left);
  if (!selection && holds_back_queue(selection.error()) && running_jobs_.has_victims_for(job))
    selection = make_room(entry, nodes_for(job, left), selection.error());
  if (!selection && selection.error() != PendingReason::required_node_unavailable)
    last = {entry.job, &job, island.epoch, left.fingerprint(), selection.error()};
  return selection;
}

Selection MainScheduler::make_room(const QueueEntry& entry, const Bits& nodes, PendingReason reason) {
  const PartitionCandidate& job = *entry.candidate;
  while (auto preemption = preemptor_.find(job, entry.priority, nodes)) {
    if (preemption->victims.empty() || scheduler_.checks().after_selection(job, &preemption->allocation))
      return std::move(preemption->allocation);
    std::vector<JobIndex> victims;
    bool only_suspended = true;
    for (const RunningJob* victim : preemption->victims) {
      only_suspended &= running_jobs_.preempt_class(*victim).action == PreemptAction::suspend;
      victims.push_back(victim->job);
    }
    bool are_gone = true;
    for (const JobIndex victim : victims) are_gone &= life_.preempt(victim);
    if (only_suspended) return std::move(preemption->allocation);
    if (!are_gone) break;
    if (Selection selection = scheduler_.select(job, &nodes)) return selection;
  }
  return tl::unexpected(reason);
}

Selection MainScheduler::select_among(const PartitionCandidate& job, const Unclaimed& left) {
  if (job.demand->preferred && scheduler_.policy().site.policy.waits_for_preferred) {
    PartitionCandidate choosy = job;
    choosy.demand = job.demand->preferred;
    Selection selection = select_among(choosy, left);
    if (selection || selection.error() == PendingReason::resources) return selection;
  }
  if (running_jobs_.suspended().empty())
    return scheduler_.select(job, left.is_everything() ? nullptr : &left.nodes());
  narrowed_ = left.nodes();
  const SuspendedCores taken(scheduler_, running_jobs_, job.rank, narrowed_);
  return scheduler_.select(job, &narrowed_);
}

// Those on which no job of its rank waits to resume.
const Bits& MainScheduler::nodes_for(const PartitionCandidate& job, const Unclaimed& left) {
  narrowed_ = left.nodes();
  running_jobs_.keep_for_suspended(job.rank, narrowed_);
  return narrowed_;
}

}  // namespace confc::scheduling
