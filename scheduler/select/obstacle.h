#pragma once

#include <cstdint>
#include <string_view>

namespace confc::scheduling {

// Why a job got no nodes, although there were enough with room.
enum class Obstacle : std::uint8_t {
  none,
  impossible,   // whatever runs, as with -N5 --segment=2
  unsupported,  // -m arbitrary on blocks
  required_busy,
  required_apart,
  no_unit,
  no_unit_for_segment,
  too_little_in_unit,
  weights,
  node_limit,
  count_busy,  // the nodes for a count in its constraint are there, but not to be had now
  layout,      // they were found, but its tasks, cores or devices did not fit on them
};

// What squeue shows in the place of Resources, from 26.05; empty where it shows Resources.
std::string_view waiting_text(Obstacle obstacle);
// What slurmctld answers to a job that meets the obstacle with no node busy.
std::string_view rejection_text(Obstacle obstacle);

}  // namespace confc::scheduling
