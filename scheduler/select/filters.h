#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scheduler/select/node_filter.h"
#include "scheduler/select/offer/offer.h"

// Nodes are ruled out in stages, a whole set at a time, and those that are left are asked for an offer.
namespace confc::scheduling {

enum class FilterStage : std::uint8_t {
  hardware,  // once for each demand, and kept as Demand::eligible
  state,
  company,  // the jobs that run there
  room,     // a first cut by the indexes of free amounts, which lets through some nodes that have too little
};

void filter_nodes(FilterStage stage, const Prospect& prospect, Bits& nodes);

struct Rejection {
  NodeFilter filter = NodeFilter::none;
  std::size_t gres = 0;  // for that filter, which of Demand::gres
  Bits nodes;
};

// Runs those stages and asks for those offers, and notes who refused which nodes. It begins with the
// partition's nodes in the idle view, and else with the eligible ones. No node is in two rejections.
std::vector<Rejection> trace_filters(const Prospect& prospect);

}  // namespace confc::scheduling
