#pragma once

#include <set>
#include <string>

#include "rollout/observe/facts.h"

// Whether the daemons run the files that are on their disks.
namespace confc::rollout {

// The files of either version that a daemon reads once and keeps, unlike a prolog.
std::set<std::string> files_in_memory(const Versions& versions);
// Those of them that Slurm's hash covers: slurm.conf and its includes.
std::set<std::string> hashed_files(const Versions& versions);

// Whether a file on the controller that the hash does not cover has changed since slurmctld read it.
Result<bool> edited_since_loaded(Hosts& hosts, const Intent& intent, const FleetFacts& facts);

// Notes the hosts on which another tool has placed files since their slurmd started.
void find_unloaded_files(Hosts& hosts, FleetFacts& facts);

}  // namespace confc::rollout
