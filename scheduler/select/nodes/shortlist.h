#pragma once

#include <vector>

#include "scheduler/select/nodes/picker.h"

// On a large, busy cluster most of the nodes with some room cannot change a choice, and need not be surveyed.
namespace confc::scheduling {

bool has_shortlist(const Prospect& prospect, const Goal& goal);

// A few of the nodes with room. If the job's strategy finds all that it wants among them, on `most_nodes` or
// fewer, it would have taken the same nodes from the whole cluster.
struct Shortlist {
  std::vector<NodeRun> runs;
  Count most_nodes = boundless;
};

Shortlist shortlist(Picker& picker, const Bits& pool);

}  // namespace confc::scheduling
