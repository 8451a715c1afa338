#pragma once

#include <string>
#include <vector>

#include "scheduler/job/job_request.h"
#include "scheduler/workload/workload.h"

namespace confc {

// One record of a workload, in whichever format it was written.
struct WorkloadRecord {
  std::string id;  // empty for its number in the file
  JobRequest request;
  SimTime submit = 0;
  SimTime runs = never;
  SimTime cancel = never;
  std::vector<std::string> warnings;
};

}  // namespace confc
