#include "scheduler/queue/backfill/backfill.h"

#include <algorithm>
#include <utility>

#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/limit_set.h"

namespace confc::scheduling {
namespace {

constexpr std::uint64_t first_allowance = 20'000'000;
constexpr std::uint64_t allowance_per_job = 500;
// However little allowance is left, this many jobs of an island are planned.
constexpr std::size_t always_planned = 3;

}  // namespace

Backfill::Backfill(Scheduler& scheduler, const RunningJobs& running_jobs, const JobTable& jobs,
                   const BackfillSettings& settings)
    : scheduler_(scheduler),
      running_jobs_(running_jobs),
      limits_(scheduler.limits()),
      jobs_(jobs),
      settings_(settings),
      plan_(scheduler, running_jobs, settings),
      tested_(running_jobs.islands().size()),
      allowed_work_(first_allowance) {}

void Backfill::earn_work(std::size_t jobs) { allowed_work_ += jobs * allowance_per_job; }

Backfill::DemandMemo& Backfill::memo_of(const PartitionCandidate& job) {
  if (job.demand_id >= memos_.size()) memos_.resize(job.demand_id + 1);
  return memos_[job.demand_id];
}

void Backfill::gather(WaitingQueue& queue) {
  for (auto& jobs : tested_) jobs.clear();
  std::vector<std::size_t> in_line(scheduler_.line_count());
  queue.begin_walk();
  for (std::size_t count = 0; count < settings_.max_tested; ++count) {
    const QueueEntry* entry = queue.next();
    if (entry == nullptr) break;
    const std::uint32_t partition = entry->candidate->partition;
    tested_[running_jobs_.island_index(partition)].push_back(*entry);
    const std::uint32_t line = entry->candidate->line;
    if (++in_line[line] == settings_.max_tested_in_partition) queue.skip_line(line);
  }
}

std::size_t Backfill::run(WaitingQueue& queue, SimTime now, const Start& start) {
  const auto& islands = running_jobs_.islands();
  if (std::ranges::all_of(islands, [](const Island& island) { return island.open_nodes == 0; })) return 0;
  now_ = now;
  started_ = 0;
  cut_short_ = false;
  ++passes_;
  gather(queue);
  for (std::size_t island = 0; island < islands.size(); ++island) {
    if (tested_[island].empty() || islands[island].open_nodes == 0) continue;
    plan_.begin(islands[island], now);
    run_island(tested_[island], queue, start);
  }
  if (cut_short_) ++passes_cut_short_;
  return started_;
}

void Backfill::run_island(const std::vector<QueueEntry>& jobs, const WaitingQueue& queue,
                          const Start& start) {
  std::size_t planned = 0;
  // An array's record stays at its place for as long as its tasks start.
  bool tries_again = false;
  for (std::size_t at = 0; at < jobs.size(); at += std::exchange(tries_again, false) ? 0 : 1) {
    if (settings_.max_started != 0 && started_ == settings_.max_started) return;
    const PartitionCandidate& job = *jobs[at].candidate;
    const SimTime end = now_ + limit_seconds(job.time_limit);
    auto allocation = fits_now(jobs[at]);
    if (!allocation || !queue.contains(jobs[at].job)) continue;

    const std::uint64_t version = plan_.version();
    for (; planned < at && plan_.leaves_room(job, end); ++planned) {
      if (planned >= always_planned && plan_.work() > allowed_work_) {
        cut_short_ = true;
      } else if (queue.contains(jobs[planned].job)) {
        reserve(jobs[planned]);
      }
    }
    if (plan_.version() != version) allocation = fits_now(jobs[at]);
    if (!allocation) continue;
    plan_.job_started(*running_jobs_.find(start(jobs[at], std::move(*allocation))));
    tries_again = queue.contains(jobs[at].job);
    ++started_;
  }
}

bool Backfill::is_held_by_limit(const QueueEntry& entry) const {
  const PartitionCandidate& job = *entry.candidate;
  return limits_.delays_jobs() && (limits_.check_start(*jobs_[entry.job].owner, job) != PendingReason::none ||
                                   scheduler_.checks().on_any_nodes(job));
}

std::optional<Allocation> Backfill::fits_now(const QueueEntry& entry) {
  const PartitionCandidate& job = *entry.candidate;
  const SimTime duration = limit_seconds(job.time_limit);
  if (!plan_.leaves_room(job, now_ + duration) || !scheduler_.may_fit(job)) return std::nullopt;
  // Only the main scheduler here starts the components of a heterogeneous job, all at once.
  if (jobs_[entry.job].is_component) return std::nullopt;
  DemandMemo& memo = memo_of(job);
  if ((memo.failed_in == passes_ && duration >= memo.failed_for) || is_held_by_limit(entry))
    return std::nullopt;
  Bits nodes = plan_.free_until(now_ + duration);
  running_jobs_.keep_for_suspended(job.rank, nodes);
  if (auto allocation = scheduler_.select(job, &nodes)) {
    if (scheduler_.checks().after_selection(job, &*allocation)) return std::nullopt;
    return std::move(*allocation);
  }
  memo.failed_in = passes_;
  memo.failed_for = duration;
  return std::nullopt;
}

void Backfill::reserve(const QueueEntry& entry) {
  const PartitionCandidate& job = *entry.candidate;
  // Slurm reserves no nodes for a job that waits for a license or another limit.
  if (is_held_by_limit(entry)) return;
  if (job.charge && (job.charge->has(accounting::QosFlag::no_reserve) ||
                     scheduler_.checks().after_selection(job, nullptr) || scheduler_.is_kept_out(job)))
    return;
  if (job.charge && is_below_threshold(scheduler_.cluster(), *job.charge, entry.priority)) return;
  std::optional<Need>& need = memo_of(job).need;
  if (!need) need = need_of(scheduler_, running_jobs_, job);
  if (need) plan_.reserve(job, *need, limit_seconds(job.time_limit));
}

}  // namespace confc::scheduling
