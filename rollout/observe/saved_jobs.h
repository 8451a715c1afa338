#pragma once

#include "rollout/observe/facts.h"

namespace confc::rollout {

// Searches the controller's job_state file for what squeue does not show, or cannot be asked.
void search_saved_jobs(Hosts& hosts, FleetFacts& facts);

}  // namespace confc::rollout
