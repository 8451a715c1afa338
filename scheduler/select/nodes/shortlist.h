#pragma once

#include <vector>

#include "scheduler/select/nodes/picker.h"

// On a large, busy cluster most of the nodes with some room cannot change a choice, and need not be surveyed.
namespace confc::scheduling {

bool has_shortlist(const Prospect& prospect, const Goal& goal);

// The part of a survey on which the job's strategy takes the same nodes as on all of it, provided that it
// finds all that it wants there, on no more than `most_nodes`.
struct Shortlist {
  std::vector<NodeRun> runs;
  Count most_nodes = boundless;
};

Shortlist shortlist(Picker& picker, const Bits& pool);

}  // namespace confc::scheduling
