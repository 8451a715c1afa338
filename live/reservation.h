#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/source/result.h"

namespace confc::live {

// A reservation as `scontrol show` has it. Times are kept as they were printed.
struct ShownReservation {
  // What would create it: a StartTime and a Duration, and either the nodes that were named or their count.
  accounting::Reservation settings;
  // What Slurm made of that.
  std::string end_time;
  std::string nodes;  // a host list
  std::uint64_t node_count = 0;
  std::uint64_t core_count = 0;
  bool active = false;
};

// Reads `scontrol --oneliner show reservations`. The result is in order of name.
Result<std::vector<ShownReservation>> read_shown_reservations(std::string_view text);

}  // namespace confc::live
