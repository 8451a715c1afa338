#pragma once

#include <compare>
#include <cstdint>

#include "compiler/model/cluster.h"

namespace confc::scheduling {

// Neighbours that are alike: [first, end).
struct NodeSpan {
  NodeId first = 0;
  NodeId end = 0;

  std::uint32_t size() const { return end - first; }
  auto operator<=>(const NodeSpan&) const = default;
};

}  // namespace confc::scheduling
