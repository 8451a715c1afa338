#pragma once

#include <memory>

#include "scheduler/workload/builder.h"

namespace confc {

// Reads the Standard Workload Format: eighteen numbers a line, with -1 for unknown.
std::unique_ptr<TextFormat> swf_format(WorkloadBuilder& builder);

}  // namespace confc
