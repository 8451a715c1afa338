#include "scheduler/select/obstacle.h"

namespace confc::scheduling {

std::string_view waiting_text(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::required_busy:
      return "Required nodes lack available resources";
    case Obstacle::required_apart:
      return "Required nodes do not fit topology";
    case Obstacle::no_unit:
      return "No suitable topology unit found";
    case Obstacle::no_unit_for_segment:
      return "No suitable topology unit found for segment";
    case Obstacle::too_little_in_unit:
      return "Insufficient resources in topology unit";
    case Obstacle::weights:
      return "Weight-based selection could not satisfy request within topology unit";
    case Obstacle::node_limit:
      return "Exceeded maximum node limit during topology allocation";
    default:
      return "";
  }
}

std::string_view rejection_text(Obstacle obstacle) {
  if (obstacle == Obstacle::impossible) return "Requested topology configuration is not available";
  return obstacle == Obstacle::unsupported ? "Requested operation not supported on this system"
                                           : "Requested node configuration is not available";
}

}  // namespace confc::scheduling
