#pragma once

#include <string>

#include "compiler/source/result.h"
#include "rollout/terms.h"

// Takes a whole snapshot on any host that has Slurm's commands, as any user. It only reads, and makes the
// same calls however large the cluster is. What may be missing without harm goes to Snapshot::gaps.
namespace confc::rollout {

// `config_dir` is empty to look for the files.
Result<Snapshot> take_snapshot(Hosts& hosts, const std::string& host, const std::string& config_dir);

// Adds to what read_slurm has read all else that decides when jobs start: their whole requests and
// allocations, the priorities, accounts, usage and reservations.
Result<void> add_queue_facts(Hosts& hosts, const std::string& host, Snapshot& snapshot);

}  // namespace confc::rollout
