#include "rollout/execute/operations/closing.h"

#include <fmt/format.h>

#include "rollout/observe/query.h"

namespace confc::rollout {

std::vector<Op> begin_holding(Execution& run) {
  run.holding = true;
  return {{Verb::owe, (run.committed ? run.way_on : run.way_back).commands}};
}

void add_reservation(std::vector<Op>& ops, std::string_view name, const std::string& nodes,
                     Seconds duration) {
  ops.push_back(delete_reservation(name));
  ops.push_back({Verb::run,
                 {"scontrol", "create", "reservation", fmt::format("ReservationName={}", name), "Users=root",
                  "StartTime=now", fmt::format("Duration={}", duration.count() / 60 + 1),
                  "Flags=MAINT,IGNORE_JOBS", "Nodes=" + nodes}});
}

}  // namespace confc::rollout
