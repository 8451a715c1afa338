#include "scheduler/explain/ahead.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "live/priority.h"

namespace confc::scheduling {
namespace {

using live::LivePriority;

// As sprio would print it, without what the job was given to match Slurm's priority.
LivePriority computed_row(QueueEngine& engine, const AdoptedJob& job, JobIndex record,
                          const PartitionCandidate& candidate) {
  const PriorityParts parts = engine.priority_of(record, candidate, job.waited);
  LivePriority row{.partition = engine.scheduler().cluster().partitions[candidate.partition].name,
                   .total = parts.total == 0
                                ? 0
                                : std::max<std::int64_t>(std::int64_t{parts.total} - job.extra_priority, 1),
                   .site = job.job->priorities.empty() ? 0 : job.job->priorities.front().site};
  for (const auto& [name, points] : parts.factors) {
    const auto factor =
        std::ranges::find(live::priority_factors, name, [](const auto& each) { return each.first; });
    if (factor != live::priority_factors.end()) row.*factor->second = std::llrint(points);
  }
  return row;
}

// For its size, Slurm counts the CPUs that a job asks for. At the first calculation after a scheduler has
// tried the job, it goes over to those that the job would get. Only sprio tells whether that has happened.
LivePriority own_row(QueueEngine& engine, const AdoptedJob& job, JobIndex record,
                     PartitionCandidate candidate) {
  LivePriority as_asked = computed_row(engine, job, record, candidate);
  const LivePriority* shown = job.job->priority_in(as_asked.partition);
  if (!shown || shown->job_size == as_asked.job_size) return as_asked;
  const Selection granted = engine.scheduler().select_on_idle(candidate);
  if (!granted) return as_asked;
  candidate.ranked_cpus = granted->cpus();
  return computed_row(engine, job, record, candidate);
}

LivePriority best_known_row(QueueEngine& engine, const AdoptedJob& job, const QueueEntry& entry) {
  const LivePriority* shown =
      job.job->priority_in(engine.scheduler().cluster().partitions[entry.candidate->partition].name);
  if (shown) return *shown;
  LivePriority row = computed_row(engine, job, entry.job, *entry.candidate);
  row.total += job.extra_priority;
  return row;
}

JobAhead compare_priorities(const AdoptedJob& other, const LivePriority& theirs, const AdoptedJob& job,
                            const LivePriority& ours) {
  JobAhead ahead{.job = other.job, .priority = theirs.total};
  const auto add = [&](std::string_view name, std::int64_t lead) {
    if (lead != 0) ahead.leads.emplace_back(name, lead);
  };
  for (const auto& [name, points] : live::priority_factors) add(name, theirs.*points - ours.*points);
  add("nice", job.job->nice - other.job->nice);
  const auto set_by_hand = [](const AdoptedJob& each) {
    return each.job->priorities.empty() ? each.extra_priority : 0;
  };
  add("a priority set by hand", std::int64_t{set_by_hand(other)} - set_by_hand(job));
  std::ranges::stable_sort(ahead.leads, std::greater(), [](const auto& lead) { return lead.second; });
  return ahead;
}

// Slurm passes over a job that a limit or a license holds.
bool competes_with(QueueEngine& engine, const QueueEntry& other, const QueueEntry& own) {
  const PendingReason reason = engine.jobs()[other.job].reason;
  if (other.job == own.job || reason == PendingReason::accounting_policy || reason == PendingReason::licenses)
    return false;
  Scheduler& scheduler = engine.scheduler();
  return other.candidate->line == own.candidate->line ||
         (!other.candidate->reservation && !own.candidate->reservation &&
          scheduler.partition_nodes(other.candidate->partition)
              .intersects(scheduler.eligible_nodes(*own.candidate)));
}

// The job's own entry comes last. Empty when it is not in the queue.
std::vector<QueueEntry> shortest_line(QueueEngine& engine, JobIndex record) {
  const std::vector<QueueEntry> order = engine.queue_order(whole_queue);
  std::vector<QueueEntry> shortest;
  for (auto own = order.begin(); own != order.end(); ++own) {
    if (own->job != record) continue;
    std::vector<QueueEntry> line;
    std::vector<bool> seen(engine.jobs().size());
    for (auto other = order.begin(); other != own; ++other) {
      if (seen[other->job] || !competes_with(engine, *other, *own)) continue;
      seen[other->job] = true;
      line.push_back(*other);
    }
    line.push_back(*own);
    if (shortest.empty() || line.size() < shortest.size()) shortest = std::move(line);
  }
  return shortest;
}

}  // namespace

void find_jobs_ahead(QueueEngine& engine, const std::vector<const AdoptedJob*>& jobs, JobIndex record,
                     WaitReport& report) {
  constexpr std::size_t most_listed = 100;
  const Cluster& cluster = engine.scheduler().cluster();
  std::vector<QueueEntry> line = shortest_line(engine, record);
  const PartitionCandidate& candidate =
      line.empty() ? engine.jobs()[record].admitted->candidates.front() : *line.back().candidate;
  report.partition = cluster.partitions[candidate.partition].name;
  if (cluster.plugins.priority == PriorityPlugin::multifactor)
    report.computed_priority = own_row(engine, *jobs[record], record, candidate);
  if (line.empty()) return;
  const QueueEntry own = line.back();
  line.pop_back();
  const LivePriority ours = best_known_row(engine, *jobs[record], own);
  report.ahead_count = line.size();
  for (const QueueEntry& entry : line) {
    const AdoptedJob& other = *jobs[entry.job];
    JobAhead ahead = compare_priorities(other, best_known_row(engine, other, entry), *jobs[record], ours);
    if (!report.computed_priority)
      ahead = {.job = other.job, .priority = static_cast<std::int64_t>(other.job->priority)};
    ahead.outranks = entry.rank > own.rank;
    const bool leads = !ahead.leads.empty() && ahead.leads.front().second > 0;
    ++report.led_by[ahead.outranks ? "rank" : (leads ? ahead.leads.front().first : "order")];
    if (report.ahead.size() < most_listed) report.ahead.push_back(std::move(ahead));
  }
}

double work_ahead(QueueEngine& engine, JobIndex record) {
  constexpr SimTime week = SimTime{7} * 86400;
  double work = 0;
  for (const QueueEntry& entry : shortest_line(engine, record)) {
    if (entry.job == record) break;
    work += static_cast<double>(entry.candidate->least_cpus) * engine.jobs()[entry.job].tasks *
            static_cast<double>(std::min(limit_seconds(entry.candidate->time_limit), week));
  }
  return work;
}

}  // namespace confc::scheduling
