#pragma once

#include <string>

#include "scheduler/job/reason.h"

namespace confc::scheduling {

// A limit that a job breaks in one partition, however long it waits.
struct Breach {
  PendingReason reason = PendingReason::none;
  std::string message;   // slurmctld's, where it enforces the limit on submission
  std::string detail;    // ours, which names the numbers
  bool refuses = false;  // the job is rejected even under EnforcePartLimits=NO
  std::string shown{};   // what squeue prints in place of the reason's name; mostly empty
};

}  // namespace confc::scheduling
