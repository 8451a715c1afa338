#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "live/snapshot.h"
#include "scheduler/job/time.h"

// What a change of configuration does to the jobs that wait. An array counts as one job, by its next task.
namespace confc::scheduling {

struct StartChange {
  enum class Kind { sooner, later, never_again };
  std::string job;
  std::string user;
  Kind kind = Kind::sooner;
  // Seconds after the snapshot. Empty where the job does not start, or not within the forecast.
  std::optional<SimTime> before;
  std::optional<SimTime> after;
  std::string reason;  // why it no longer starts
};

struct UserEffect {
  std::string user;
  std::size_t pending = 0;
  std::size_t sooner = 0;
  std::size_t later = 0;
  std::size_t never_again = 0;
  std::optional<SimTime> median_change;  // of the jobs that move and have both starts
};

struct QueueEffect {
  UserEffect total;
  std::vector<UserEffect> users;     // those for whom anything changes, the hardest hit first
  std::vector<StartChange> changes;  // of more than a minute, the worst first
  // Where a forecast had to stop: its last moment, and how many jobs start after that either way.
  std::optional<SimTime> horizon;
  std::size_t beyond_horizon = 0;
  std::vector<std::string> unmodelled;  // settings of the new configuration
  std::vector<std::string> gaps;        // of the snapshot; the caller fills them in
};

// False when nothing waits, or the two agree in all that bears on when jobs start. It costs next to nothing.
bool may_affect_queue(const Cluster& before, const Cluster& after, const live::Snapshot& snapshot);

// Forecasts the queue under both, each with the snapshot's reservations, and with its accounts unless it has
// its own. That takes about a second each, however long the queue is.
QueueEffect queue_effect(const Cluster& before, const Cluster& after, const live::Snapshot& snapshot);

}  // namespace confc::scheduling
