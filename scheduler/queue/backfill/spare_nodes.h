#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/queue/releases.h"

namespace confc::scheduling {

struct OfferedNodes {
  NodeSpan nodes;
  std::int64_t cpus = 0;  // of each
  std::uint64_t weight = 0;
  bool is_required = false;
};

// Both leave of the offers what a job of that size takes. Each that is left keeps its first node.
void take_first_offers(std::vector<OfferedNodes>& offers, std::int64_t nodes, std::int64_t cpus);
// Of offers in the order of their nodes, the lowest Weight goes first. A job for one node takes the first,
// and a larger one the smallest row of neighbours that is enough, or else the largest rows.
void take_best_offers(std::vector<OfferedNodes>& offers, std::int64_t nodes, std::int64_t cpus);

}  // namespace confc::scheduling
