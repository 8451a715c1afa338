#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rollout/execute/execution.h"

// What a drain and a hold have in common.
namespace confc::rollout {

// The first ops of an order that closes something: the watchdog learns how to reopen it.
std::vector<Op> begin_holding(Execution& run);

// MAINT lets it overlap other reservations, whose jobs then wait too. An earlier run may have left its own.
void add_reservation(std::vector<Op>& ops, std::string_view name, const std::string& nodes, Seconds duration);

}  // namespace confc::rollout
