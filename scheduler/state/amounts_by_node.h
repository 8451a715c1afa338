#pragma once

#include <vector>

#include "compiler/model/node_ranges.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"

namespace confc::scheduling {

// The amounts from `least` to `most`.
struct AmountBand {
  Count least = 0;
  Count most = boundless;

  bool holds(const AmountBand& other) const { return least <= other.least && other.most <= most; }
};

// A fixed amount for each node, such as its RealMemory. It passes over neighbours that all lie within a band.
class AmountsByNode {
 public:
  void append(Count amount);

  // The first node from `first` on whose amount is outside the band; at most `limit`.
  NodeId within_until(NodeId first, NodeId limit, AmountBand band) const;
  void drop_below(Count least, Bits& nodes) const;

 private:
  static constexpr NodeId block_size = 64;

  std::vector<Count> amounts_;
  std::vector<AmountBand> blocks_;
  AmountBand all_{boundless, 0};
};

}  // namespace confc::scheduling
