#pragma once

#include <memory>

#include "scheduler/workload/builder.h"

namespace confc {

// Reads `sacct --json` of any release, or its list of jobs alone, one job at a time.
std::unique_ptr<TextFormat> sacct_json_format(WorkloadBuilder& builder);

}  // namespace confc
