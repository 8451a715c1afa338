#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Daemons in the order in which they start.
enum Tier : std::size_t { controller_tier, node_tier, backup_tier };
using Tiers = std::array<std::vector<Task>, 3>;

// Who takes part in what, in one wave.
struct Cast {
  std::size_t wave = 0;
  Tiers stopping;
  Tiers starting;
  Tiers reloading;  // those that going back restarts, since a daemon may have died of the reload
  std::vector<Task> controllers;
  std::vector<Task> involved;  // every host that is changed in any way
  std::vector<Task> writers;
  std::map<std::string, std::string> served;  // by host, the cache of a daemon that keeps running
  std::map<std::string, Task> stopping_nodes;
  bool reconfigures = false;
};

// One for each wave.
std::vector<Cast> casts_of(const Plan& plan);

// One list of all the waves together, such as &Cast::writers.
std::vector<Task> in_all(std::span<const Cast> casts, std::vector<Task> Cast::* list);

}  // namespace confc::rollout
