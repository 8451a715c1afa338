#include "scheduler/queue/backfill/backfill.h"

#include <algorithm>
#include <utility>

#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/limit_set.h"
#include "scheduler/queue/suspended_cores.h"

namespace confc::scheduling {

Backfill::Backfill(Scheduler& scheduler, const RunningJobs& running_jobs, const JobTable& jobs,
                   const BackfillSettings& settings, WaitingQueue& queue, JobLife& life, MainScheduler& main)
    : scheduler_(scheduler),
      running_jobs_(running_jobs),
      jobs_(jobs),
      settings_(settings),
      queue_(queue),
      life_(life),
      main_(main),
      quotas_(settings, scheduler.cluster().partitions.size()),
      islands_(running_jobs.islands().size()) {}

std::uint64_t Backfill::work() const {
  std::uint64_t work = 0;
  for (const auto& pass : islands_) {
    if (pass) work += pass->stored[0].work() + pass->stored[1].work();
  }
  return work;
}

inline Backfill::IslandPass& Backfill::pass_of(std::uint32_t island) {
  return islands_[island] && islands_[island]->pass == pass_ ? *islands_[island] : begin_pass(island);
}

Backfill::IslandPass& Backfill::begin_pass(std::uint32_t island) {
  if (!islands_[island])
    islands_[island] = std::make_unique<IslandPass>(scheduler_, running_jobs_, settings_);
  IslandPass& pass = *islands_[island];
  pass.pass = pass_;
  pass.plans = std::span(pass.stored).first(scheduler_.policy().reservations.all().empty() ? 1 : 2);
  for (ReservationPlan& plan : pass.plans)
    plan.begin(running_jobs_.islands()[island], now_, &plan == &pass.plans.front());
  pass.waiting.clear();
  pass.planned = 0;
  pass.is_closed = running_jobs_.islands()[island].open_nodes == 0;
  return pass;
}

bool Backfill::run(SimTime now) {
  now_ = now;
  ++pass_;
  has_preempted_ = false;
  open_islands_ = static_cast<std::size_t>(std::ranges::count_if(
      running_jobs_.islands(), [](const Island& island) { return island.open_nodes > 0; }));
  quotas_.begin();
  main_.forget_selections();
  queue_.begin_walk();
  const bool preempts = running_jobs_.preemption().any();
  has_limits_ = scheduler_.limits().delays_jobs();
  while ((open_islands_ > 0 || preempts) && !quotas_.is_used_up()) {
    const QueueEntry* next = queue_.next();
    if (!next) break;
    const QueueEntry& entry = *next;
    if (!is_tested(entry)) continue;
    IslandPass& pass = pass_of(running_jobs_.island_index(entry.candidate->partition));
    // An array's record stays at its place for as long as its tasks start.
    while (((may_have_room(pass, entry) && start_on_free_nodes(pass, entry)) ||
            (preempts && start_by_preempting(pass, entry))) &&
           queue_.contains(entry.job) && !quotas_.is_used_up()) {
    }
    if (!queue_.contains(entry.job)) continue;
    pass.waiting.push_back(entry);
    if (entry.is_task) quotas_.count_waiting_task(jobs_[entry.job].submission);
  }
  return quotas_.started() > 0 || has_preempted_;
}

// Slurm reserves no nodes for a job that waits for a license or another limit, and does not count it.
inline bool Backfill::is_tested(const QueueEntry& entry) {
  if (entry.candidate->is_tried_in_vain || (has_limits_ && main_.is_held_early(entry))) return false;
  if (entry.is_task && !quotas_.admits_task(jobs_[entry.job].submission)) return false;
  return quotas_.take(entry, queue_);
}

SimTime Backfill::duration_of(const QueueEntry& entry) const {
  // One that may be preempted, and reserves nothing, is in nobody's way for long.
  const JobCharge* charge = running_jobs_.preemption().any() ? entry.candidate->charge : nullptr;
  return charge && charge->has(accounting::QosFlag::no_reserve) ? 60 : limit_seconds(entry.minutes);
}

Backfill::Misfit& Backfill::misfit_of(const PartitionCandidate& job) {
  if (job.demand_id >= misfits_.size()) misfits_.resize(job.demand_id + 1);
  Misfit& misfit = misfits_[job.demand_id];
  if (misfit.pass != pass_) misfit = {pass_, never, never};
  return misfit;
}

inline bool Backfill::leaves_room(const IslandPass& pass, const RoomQuestion& question) {
  return pass.plans.front().leaves_room(question) &&
         (pass.plans.size() == 1 || pass.plans.back().leaves_room(question));
}

// Most jobs of a long queue get no further than this.
inline bool Backfill::may_have_room(const IslandPass& pass, const QueueEntry& entry) const {
  return leaves_room(pass, RoomQuestion::of(*entry.candidate, now_ + duration_of(entry)));
}

void Backfill::close_if_full(IslandPass& pass) {
  if (pass.is_closed || pass.plans.front().leaves_room({now_ + queue_.shortest_run(), 1, 1})) return;
  pass.is_closed = true;
  --open_islands_;
}

bool Backfill::start_on_free_nodes(IslandPass& pass, const QueueEntry& entry) {
  const PartitionCandidate& job = *entry.candidate;
  const SimTime duration = duration_of(entry);
  const SimTime end = now_ + duration;
  const auto question = RoomQuestion::of(job, end);
  Misfit& misfit = misfit_of(job);
  if (duration >= misfit.duration) return false;
  if (!scheduler_.may_fit(job)) {
    misfit.duration = 0;
    return false;
  }
  const JobRecord& record = jobs_[entry.job];
  PartitionCandidate shortest = job;
  if (record.has_time_min()) shortest.time_limit = std::min<std::uint64_t>(job.time_limit, record.time_min);
  // Only the main scheduler here starts the components of a heterogeneous job, all at once.
  if (record.is_component || (job.charge && main_.is_held_on_any_nodes(entry.job, shortest))) return false;

  for (ReservationPlan& plan : pass.plans) plan.work_out(question);
  bool has_room = leaves_room(pass, question);
  for (; has_room && pass.planned < pass.waiting.size(); has_room = leaves_room(pass, question))
    plan_next(pass, question);
  if (!has_room) {
    close_if_full(pass);
    return false;
  }
  nodes_ = running_jobs_.island_of(job.partition).open;
  for (const ReservationPlan& plan : pass.plans) plan.drop_reserved(nodes_, end);
  std::optional<Allocation> selection;
  {
    const SuspendedCores taken(scheduler_, running_jobs_, job.rank, nodes_);
    selection = scheduler_.try_select(shortest, &nodes_);
  }
  if (!selection) misfit.duration = duration;
  if (!selection || scheduler_.checks().after_selection(shortest, &*selection)) return false;
  const RunningJob& running = start(pass, entry, std::move(*selection));
  for (ReservationPlan& plan : pass.plans) plan.job_started(running);
  close_if_full(pass);
  return true;
}

bool Backfill::start_by_preempting(IslandPass& pass, const QueueEntry& entry) {
  const PartitionCandidate& job = *entry.candidate;
  const SimTime duration = duration_of(entry);
  if (!running_jobs_.has_victims_for(job) || jobs_[entry.job].is_component ||
      duration >= misfit_of(job).with_preemption ||
      (job.charge && main_.is_held_on_any_nodes(entry.job, job)))
    return false;
  plan_all(pass, now_ + duration);
  nodes_ = scheduler_.usable_nodes();
  for (const ReservationPlan& plan : pass.plans) plan.drop_reserved(nodes_, now_ + duration);
  running_jobs_.keep_for_suspended(job.rank, nodes_);
  const std::uint64_t epoch = running_jobs_.island_of(job.partition).epoch;
  Selection selection = main_.make_room(entry, nodes_, PendingReason::resources);
  const bool starts = selection && !scheduler_.checks().after_selection(job, &*selection);
  if (!selection) misfit_of(job).with_preemption = duration;
  if (starts) start(pass, entry, std::move(*selection));
  if (!starts && epoch == running_jobs_.island_of(job.partition).epoch) return false;

  // The victims have left the plans out of date.
  has_preempted_ = true;
  for (ReservationPlan& plan : pass.plans)
    plan.begin(running_jobs_.island_of(job.partition), now_, &plan == &pass.plans.front());
  pass.planned = 0;
  quotas_.forget_reservations();
  return starts;
}

bool Backfill::may_reserve(const QueueEntry& entry) const {
  const PartitionCandidate& job = *entry.candidate;
  if (!queue_.contains(entry.job) || !quotas_.may_reserve(job.partition)) return false;
  if (!may_hold_back_others(scheduler_.cluster(), settings_, entry, now_ - jobs_[entry.job].begin))
    return false;
  return !job.charge || !(job.charge->has(accounting::QosFlag::no_reserve) ||
                          scheduler_.checks().after_selection(job, nullptr));
}

void Backfill::plan_next(IslandPass& pass, const RoomQuestion& question) {
  const QueueEntry& entry = pass.waiting[pass.planned++];
  const Need* need = may_reserve(entry) ? needs_.of(*entry.candidate) : nullptr;
  if (!need) return;
  ReservationPlan& plan = entry.candidate->reservation ? pass.plans.back() : pass.plans.front();
  // Where reservations are counted, none can be put off.
  if (plan.add(*need, duration_of(entry),
               settings_.max_reserved_in_partition == 0 ? question : RoomQuestion()))
    quotas_.count_reservation(entry.candidate->partition);
}

void Backfill::plan_all(IslandPass& pass, SimTime end) {
  for (ReservationPlan& plan : pass.plans) plan.work_out({end});
  while (pass.planned < pass.waiting.size()) plan_next(pass, {end});
}

// With --time-min, a job gets at most as much time as the limits and the reservations on its nodes leave.
std::uint64_t Backfill::minutes_for(IslandPass& pass, const QueueEntry& entry, const Allocation& allocation) {
  const PartitionCandidate& job = *entry.candidate;
  if (!jobs_[entry.job].has_time_min()) return job.time_limit;
  const Bits nodes = Bits::of(scheduler_.usable_nodes().size(), allocation.node_ids());
  if (!scheduler_.policy().site.policy.stretches_time_min || !scheduler_.try_select(job, &nodes) ||
      scheduler_.checks().after_selection(job, &allocation))
    return entry.minutes;
  plan_all(pass, now_ + limit_seconds(job.time_limit));
  SimTime until = never;
  for (const ReservationPlan& plan : pass.plans) until = std::min(until, plan.first_reservation_on(nodes));
  if (until == never) return job.time_limit;
  return std::clamp<std::uint64_t>(std::max<SimTime>(until - now_, 0) / 60, entry.minutes, job.time_limit);
}

const RunningJob& Backfill::start(IslandPass& pass, const QueueEntry& entry, Allocation allocation) {
  const std::uint64_t minutes = minutes_for(pass, entry, allocation);
  quotas_.count_start();
  return *running_jobs_.find(life_.backfill(entry.job, *entry.candidate, minutes, std::move(allocation)));
}

}  // namespace confc::scheduling
