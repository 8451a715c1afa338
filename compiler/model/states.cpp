#include "compiler/model/states.h"

#include <array>
#include <cstddef>

#include "compiler/source/text.h"

namespace confc {

std::optional<NodeState> parse_node_state(std::string_view text, Release release) {
  using enum NodeState;
  if (text.empty()) return std::nullopt;
  for (const NodeState state : {unknown, down, idle, allocated, mixed, future}) {
    if (iequals(text, to_string(state))) return state;
  }
  for (const NodeState state : {cloud, drain, fail}) {
    if (istarts_with(text, to_string(state))) return state;
  }
  if (release >= Release::v25_05 && istarts_with(text, to_string(external))) return external;
  return std::nullopt;
}

std::string_view to_string(NodeState state) {
  static constexpr std::array<std::string_view, 10> names{
      "UNKNOWN", "IDLE", "ALLOCATED", "MIXED", "DOWN", "DRAIN", "FAIL", "FUTURE", "CLOUD", "EXTERNAL"};
  return names[static_cast<std::size_t>(state)];
}

std::optional<PartitionState> parse_partition_state(std::string_view text) {
  using enum PartitionState;
  for (const PartitionState state : {up, down, drain, inactive}) {
    if (istarts_with(text, to_string(state))) return state;
  }
  return std::nullopt;
}

std::string_view to_string(PartitionState state) {
  static constexpr std::array<std::string_view, 4> names{"UP", "DOWN", "DRAIN", "INACTIVE"};
  return names[static_cast<std::size_t>(state)];
}

}  // namespace confc
