#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/schema/release.h"

// The states that a configuration can give to nodes and partitions.
namespace confc {

enum class NodeState : std::uint8_t {
  unknown,
  idle,
  allocated,
  mixed,
  down,
  drain,
  fail,
  future,
  cloud,
  external
};

// Reads State= as Slurm does, so `drained` is DRAIN. Empty when the release has no such state.
std::optional<NodeState> parse_node_state(std::string_view text, Release release);
std::string_view to_string(NodeState state);  // "DRAIN"

// No job starts on such a node until an administrator resumes it.
constexpr bool is_unusable(NodeState state) {
  using enum NodeState;
  return state == down || state == drain || state == fail || state == future;
}

// The node may have no machine and no address yet.
constexpr bool is_placeholder(NodeState state) {
  return state == NodeState::cloud || state == NodeState::future;
}

enum class PartitionState : std::uint8_t { up, down, drain, inactive };

// Reads State= as Slurm does, by its first letters. Empty when it names no state.
std::optional<PartitionState> parse_partition_state(std::string_view text);
std::string_view to_string(PartitionState state);  // "UP"

constexpr bool accepts_jobs(PartitionState state) {
  return state == PartitionState::up || state == PartitionState::down;
}

constexpr bool starts_jobs(PartitionState state) {
  return state == PartitionState::up || state == PartitionState::drain;
}

}  // namespace confc
