#pragma once

#include "rollout/observe/facts.h"

// The hosts' copies of the files, once each host has been asked which it holds.
namespace confc::rollout {

// Fetches the copies in which hosts differ, and gives the old files their modes.
void read_copies(Hosts& hosts, const Intent& intent, FleetFacts& facts);

// Fills in FleetFacts::private_files, and marks those files in both clusters. Needs the final
// `Versions::before`.
void find_private_files(const Intent& intent, FleetFacts& facts);

}  // namespace confc::rollout
