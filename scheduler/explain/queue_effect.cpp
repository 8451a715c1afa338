#include "scheduler/explain/queue_effect.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/model.h"
#include "compiler/source/parallel.h"
#include "live/configuration.h"
#include "scheduler/explain/fate.h"
#include "scheduler/explain/unseen.h"
#include "scheduler/simulate/forecast.h"

namespace confc::scheduling {
namespace {

// Backfill's intervals alone move starts by this much.
constexpr SimTime least_change = 60;

std::string scheduling_text(const Config& config) {
  constexpr std::array<std::string_view, 7> plumbing{"NodeAddr", "NodeHostname", "BcastAddr", "Port",
                                                     "Reason",   "Hidden",       "AllocNodes"};
  std::string text;
  const auto add = [&](const Setting& setting) {
    text += fmt::format("{}{}{}\n", setting.name, setting.op, setting.value);
  };
  for (const Section* section : {&config.slurm, &config.gres, &config.topology}) {
    for (const Setting& setting : section->settings.all) {
      if (section != &config.slurm || live::bears_on_scheduling(setting.name)) add(setting);
    }
    for (const Record& record : section->records) {
      add(record.head);
      for (const Setting& setting : record.settings.all) {
        if (std::ranges::count(plumbing, setting.name) == 0) add(setting);
      }
    }
  }
  return config.topology_yaml ? text + config.files[*config.topology_yaml].source.bytes() : text;
}

// A configuration without the file leaves what the cluster has.
template <typename Declared>
bool declares_otherwise(const std::shared_ptr<const Declared>& before,
                        const std::shared_ptr<const Declared>& after) {
  return after && (!before || *before != *after);
}

struct ForecastStart {
  SimTime time = never;
  bool is_stranded = false;
  std::string reason;  // of one that does not start, where that is certain
};

struct ForecastStarts {
  std::unordered_map<const live::LiveJob*, ForecastStart> jobs;
  SimTime horizon = never;
};

ForecastStarts forecast_starts(const Cluster& cluster, const live::Snapshot& snapshot) {
  Forecast forecast(cluster, snapshot, Ranking::computed);
  while (forecast.step()) continue;
  QueueEngine& engine = forecast.engine();
  ForecastStarts starts{.horizon = forecast.is_over() ? never : forecast.now()};
  FateJudge judge(engine);
  for (const AdoptedJob& adopted : forecast.adopted()) {
    if (!adopted.job->pending()) continue;
    const JobIndex record = record_of_task(engine, adopted);
    ForecastStart& start = starts.jobs[adopted.job] = {.time = forecast.start_of(record)};
    if (start.time != never) continue;
    JobFate fate = judge.fate_of(record);
    start.is_stranded = fate.kind == JobFate::Kind::stranded;
    if (start.is_stranded) {
      start.reason = std::move(fate.reason);
    } else if (forecast.is_over()) {
      start.reason = engine.reason_text_of(record);
    }
  }
  return starts;
}

// A start beyond one forecast's horizon is known only to be later than that.
std::optional<StartChange::Kind> change_between(const ForecastStart& before, SimTime horizon_before,
                                                const ForecastStart& after, SimTime horizon_after) {
  using enum StartChange::Kind;
  if (after.is_stranded) return before.is_stranded ? std::nullopt : std::optional(never_again);
  if (before.is_stranded) return sooner;
  if (before.time != never && !after.reason.empty()) return never_again;
  if (after.time != never &&
      after.time + least_change < (before.time == never ? horizon_before : before.time))
    return sooner;
  if (before.time != never && before.time + least_change < (after.time == never ? horizon_after : after.time))
    return later;
  return std::nullopt;
}

struct UserTally {
  UserEffect effect;
  std::vector<SimTime> moves;

  void add(const StartChange& change) {
    using enum StartChange::Kind;
    ++(change.kind == sooner ? effect.sooner : (change.kind == later ? effect.later : effect.never_again));
    if (change.before && change.after) moves.push_back(*change.after - *change.before);
  }

  UserEffect finish() {
    std::ranges::sort(moves);
    if (!moves.empty()) effect.median_change = moves[moves.size() / 2];
    return std::move(effect);
  }
};

}  // namespace

bool may_affect_queue(const Cluster& before, const Cluster& after, const live::Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.jobs, &live::LiveJob::pending) &&
         (declares_otherwise(before.accounting, after.accounting) ||
          declares_otherwise(before.reservations, after.reservations) ||
          scheduling_text(*before.config) != scheduling_text(*after.config));
}

QueueEffect queue_effect(const Cluster& before, const Cluster& after, const live::Snapshot& snapshot) {
  QueueEffect effect;
  std::array<ForecastStarts, 2> runs;
  for_each_in_parallel(runs.size(), [&](std::size_t at) {
    const Cluster cluster = in_controller_order(live::in_place_of(snapshot, at == 0 ? before : after));
    runs[at] = forecast_starts(cluster, snapshot);
    if (at == 1) effect.unmodelled = unmodelled_settings(cluster);
  });
  UserTally total;
  std::map<std::string_view, UserTally> users;
  const auto known = [](SimTime time) { return time == never ? std::nullopt : std::optional(time); };
  for (const live::LiveJob& job : snapshot.jobs) {
    if (!job.pending()) continue;
    const ForecastStart& old = runs[0].jobs[&job];
    const ForecastStart& anew = runs[1].jobs[&job];
    UserTally& user = users[job.user];
    ++user.effect.pending;
    ++total.effect.pending;
    if (const auto kind = change_between(old, runs[0].horizon, anew, runs[1].horizon)) {
      effect.changes.push_back(
          {job.shown_id, job.user, *kind, known(old.time), known(anew.time), anew.reason});
      user.add(effect.changes.back());
      total.add(effect.changes.back());
    } else if ((old.time == never && old.reason.empty()) || (anew.time == never && anew.reason.empty())) {
      ++effect.beyond_horizon;
    }
  }
  if (effect.beyond_horizon > 0) effect.horizon = std::min(runs[0].horizon, runs[1].horizon);
  effect.total = total.finish();
  for (auto& [name, user] : users) {
    user.effect.user = name;
    if (user.effect.sooner + user.effect.later + user.effect.never_again > 0)
      effect.users.push_back(user.finish());
  }
  std::ranges::stable_sort(effect.users, std::greater(), [](const UserEffect& user) {
    return std::tuple(user.never_again, user.later, user.median_change.value_or(0));
  });
  std::ranges::stable_sort(effect.changes, std::greater(), [](const StartChange& change) {
    return std::pair(change.kind, change.after.value_or(never) - change.before.value_or(never));
  });
  return effect;
}

}  // namespace confc::scheduling
