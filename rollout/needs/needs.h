#pragma once

#include <string>
#include <vector>

#include "rollout/plan/plan.h"

// The programs, plugins, libraries and folders that a configuration expects each host to have.
namespace confc::rollout {

struct UnmetNeeds {
  Tally blocking;  // the change brings them, or a daemon that restarts would die of them
  Tally standing;  // the host fails them as it is, and the change makes that no worse
};

// For `status`, which puts no other guard's questions. It checks more than a plan does: all the libraries.
void ask_for_needs(Hosts& hosts, const Intent& intent, FleetFacts& facts);

// The question of the guard `needs`. Empty when the files ask nothing of this host.
std::vector<Op> needs_question(const FleetFacts& facts, const Intent& intent, const HostFacts& host);

// Reads the answers to either.
UnmetNeeds unmet_needs(const FleetFacts& facts, const Plan& plan);

}  // namespace confc::rollout
