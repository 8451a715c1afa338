#pragma once

#include <cstddef>

#include "scheduler/select/nodes/picker.h"

namespace confc::scheduling {

// Neighbouring nodes that each offer something.
struct OfferingNeighbours {
  NodeId first = 0;
  NodeId end = 0;
  Supply supply;
  NodeId tightest = 0;  // of the nodes that would do alone
  Count tightest_cpus = boundless;
};

// The neighbours that pick_neighbours() begins with; none if no node has room. The pool's nodes have one
// Weight, which is that of SiteRules::by_weight at the place `tier`, and the picker has taken none yet.
OfferingNeighbours tightest_span(Picker& picker, const Bits& pool, std::size_t tier);

}  // namespace confc::scheduling
