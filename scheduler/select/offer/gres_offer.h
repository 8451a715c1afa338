#pragma once

#include <vector>

#include "scheduler/select/offer/offer.h"

namespace confc::scheduling {

// Under --gres-flags=enforce-binding, takes from the free cores those on sockets that will not do.
void keep_bound_sockets(const Prospect& prospect, NodeId node, Bits& cores);

// Adds the node's free GRES to its offer of cores. Where there is too little, it becomes a refusal.
void offer_gres(const Prospect& prospect, NodeId node, Offer& offer);

// How far a choice has come, which decides how much GRES a further node should supply.
struct GresProgress {
  Count nodes_left = 1;      // of the least number
  std::vector<Count> found;  // for each need
  bool near_only = true;     // the first attempt uses only cores beside the devices
};

// Narrows an offer to the cores that go with its GRES. Offer::usable_cpus becomes 0 when none do.
void narrow_to_gres(const Prospect& prospect, NodeId node, const GresProgress& progress, Offer& offer);

}  // namespace confc::scheduling
