#pragma once

#include <string>
#include <vector>

#include "scheduler/request/job_request.h"
#include "scheduler/workload/workload.h"

namespace confc {

// One record of a workload, in whichever format it was written.
struct WorkloadRecord {
  std::string id;  // empty for its number in the file
  JobRequest request;
  Seconds submit = 0;
  Seconds runs = never;
  Seconds cancel = never;
  std::vector<std::string> warnings;
};

}  // namespace confc
