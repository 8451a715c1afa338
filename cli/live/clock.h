#pragma once

#include "scheduler/accounting/starting_state.h"

namespace confc::cli {

// For a cluster that begins idle. The dates of reservations.cfg are read by this machine's clock and time
// zone.
scheduling::StartingState starting_now();

}  // namespace confc::cli
