#include "scheduler/state/amounts_by_node.h"

#include <algorithm>

namespace confc::scheduling {

void AmountsByNode::append(Count amount) {
  if (amounts_.size() % block_size == 0) blocks_.push_back({amount, amount});
  amounts_.push_back(amount);
  for (AmountBand* band : {&blocks_.back(), &all_})
    *band = {std::min(band->least, amount), std::max(band->most, amount)};
}

NodeId AmountsByNode::within_until(NodeId first, NodeId limit, AmountBand band) const {
  if (band.holds(all_)) return limit;
  for (NodeId node = first; node < limit;) {
    if (band.holds(blocks_[node / block_size])) {
      node += block_size - node % block_size;
    } else if (band.holds({amounts_[node], amounts_[node]})) {
      ++node;
    } else {
      return node;
    }
  }
  return limit;
}

void AmountsByNode::drop_below(Count least, Bits& nodes) const {
  if (least <= all_.least) return;
  for (NodeId first = 0; first < nodes.size(); first += block_size) {
    const AmountBand& block = blocks_[first / block_size];
    if (block.least >= least) continue;
    std::uint64_t enough = 0;
    for (NodeId node = first; block.most >= least && node < std::min(first + block_size, nodes.size());
         ++node)
      enough |= static_cast<std::uint64_t>(amounts_[node] >= least) << (node - first);
    nodes.words()[first / block_size] &= enough;
  }
}

}  // namespace confc::scheduling
