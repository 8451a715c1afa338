#pragma once

#include <set>
#include <string>
#include <vector>

#include "rollout/accounts/state.h"

// slurmdbd refuses any command after which an association could not use its own or inherited DefaultQOS. That
// sets the order in which QOS lists, defaults and parents may change.
namespace confc::rollout {

// The associations that may not use their default QOS.
std::set<AssociationKey> without_their_default(const Accounting& accounting);

// `wanted`, and what `now` has beyond it, which stays until the removals. Such an association keeps the use
// of its default QOS, or it would stand in the way of a change above it.
Accounting before_removals(const Accounting& now, Accounting wanted);

// The states through which to go from `now` to `wanted`, which is the last. Each can be reached from the one
// before by changing the associations one by one, from the top or else from the bottom.
struct Waypoint {
  Accounting accounting;
  bool from_the_bottom = false;
};

std::vector<Waypoint> waypoints(const Accounting& now, const Accounting& wanted);

// Whether a list is of the kind "+high,-low", which edits the parent's.
bool edits_inherited(const NameList& qos);
// Whether the list must be emptied first. sacctmgr only ever adds "+high" to what an association has.
bool needs_emptying(const NameList& before, const NameList& after);

}  // namespace confc::rollout
