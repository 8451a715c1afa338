#pragma once

#include <vector>

#include "scheduler/select/nodes/picker.h"

// The orders in which nodes are taken. Each begins after the required nodes, which are not among the
// runs; the picker then says whether it succeeded.
namespace confc::scheduling {

// The tightest group of neighbouring nodes that is enough, else the largest and so on. This is the default.
void pick_neighbours(Picker& picker, const std::vector<NodeRun>& runs);
// Whether it prefers a group to the best so far, of the same rank. As in Slurm, one with too few nodes but
// more CPUs displaces one that is enough.
bool is_better_group(const Picker& picker, const Supply& run, const Supply& best);
// --spread-job under Policy::spreads_evenly. Unlike the others, it takes the required nodes itself.
void pick_evenly(Picker& picker, std::vector<NodeRun> runs);

void pick_least_loaded(Picker& picker, std::vector<NodeRun> runs);  // CR_LLN
void pick_from_start(Picker& picker, std::vector<NodeRun> runs);    // --spread-job
void pick_from_end(Picker& picker, std::vector<NodeRun> runs);      // pack_serial_at_end
void pick_largest(Picker& picker, std::vector<NodeRun> runs);       // select/linear on unequal nodes

}  // namespace confc::scheduling
