#pragma once

#include "rollout/observe/facts.h"
#include "rollout/rehearse/rehearsal.h"
#include "rollout/rehearse/transcript.h"

namespace confc::rollout {

// Notes what became of the jobs, reservations and nodes in a copy that answered on the new files. They are
// held against the copy on the old files, and where that did not answer, against the running cluster.
void compare_copies(const Transcript& transcript, const FleetFacts& facts, Rehearsal& rehearsal);

}  // namespace confc::rollout
