#include "scheduler/simulate/forecast.h"

#include <algorithm>

#include "compiler/accounting/model.h"
#include "scheduler/explain/fate.h"

namespace confc::scheduling {
namespace {

// On a long queue, passes that come every few minutes let the forecast reach much further, and move starts
// little.
ScheduleSettings forecast_settings(const Cluster& cluster, const live::Snapshot& snapshot) {
  ScheduleSettings settings = schedule_settings(cluster);
  settings.records_tenures = false;
  settings.spares_calculations = true;
  const SimTime interval =
      std::min<SimTime>(std::ranges::count_if(snapshot.jobs, &live::LiveJob::pending) / 10, 300);
  settings.backfill.interval = std::max(settings.backfill.interval, interval);
  settings.full_pass_interval = std::max(settings.full_pass_interval, interval);
  return settings;
}

// In microseconds. Reading and adopting a large queue takes much of the second.
std::int64_t effort_allowed(const live::Snapshot& snapshot) {
  return std::max<std::int64_t>(1'000'000 - 7 * std::ssize(snapshot.jobs), 250'000);
}

// The ends and starts of one moment, and its share of the passes that come at intervals.
std::int64_t effort_of_moment(QueueEngine& engine, SimTime elapsed) {
  const Cluster& cluster = engine.scheduler().cluster();
  const ScheduleSettings& settings = engine.settings();
  const auto queued = static_cast<std::int64_t>(engine.queue_length());
  const auto every = [&](SimTime interval, std::int64_t effort) {
    return effort * std::min(elapsed, interval) / std::max<SimTime>(interval, 1);
  };
  constexpr SimTime share_period = 300;
  return 10 + std::ssize(cluster.nodes) / 100 +
         every(settings.backfill.interval,
               2 * std::min(queued, static_cast<std::int64_t>(settings.backfill.max_tested))) +
         every(settings.full_pass_interval, queued / 20) +
         every(share_period,
               cluster.accounting ? std::ssize(cluster.accounting->associations) / 20 + queued / 20 : 0);
}

}  // namespace

Forecast::Forecast(const Cluster& cluster, const live::Snapshot& snapshot, Ranking ranking)
    : scheduler_(cluster, starting_state(snapshot)),
      engine_(scheduler_, forecast_settings(cluster, snapshot)),
      effort_left_(effort_allowed(snapshot)) {
  engine_.reserve(snapshot.jobs.size(), snapshot.jobs.size());
  adopted_ = start_from(snapshot, engine_, ranking);
}

bool Forecast::step() {
  if (is_over_ || effort_left_ <= 0) return false;
  const std::uint64_t planned = engine_.backfill_work();
  engine_.finish_moment();
  effort_left_ -= static_cast<std::int64_t>(engine_.backfill_work() - planned) / node_visits_per_microsecond;
  const SimTime next = engine_.next_time();
  is_over_ = next >= never;
  if (is_over_) return false;
  effort_left_ -= effort_of_moment(engine_, next - now_);
  now_ = next;
  engine_.advance(now_);
  return true;
}

SimTime Forecast::start_of(JobIndex record) const {
  const SimTime first = engine_.outcome_of(record).first_start;
  const RunningJob* booting = engine_.running(record);
  return first == never && booting ? booting->start : first;
}

StartEstimate Forecast::estimate_of(JobIndex record) {
  using enum StartEstimate::Kind;
  if (const SimTime start = start_of(record); start != never) return {simulated, start};
  return is_over_ || FateJudge(engine_).fate_of(record).kind == JobFate::Kind::stranded
             ? StartEstimate{}
             : StartEstimate{not_before, now_};
}

}  // namespace confc::scheduling
