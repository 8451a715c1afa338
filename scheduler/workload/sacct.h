#pragma once

#include <memory>
#include <string_view>

#include "scheduler/workload/format.h"

namespace confc {

class WorkloadBuilder;

bool is_sacct_header(std::string_view line);

// Reads sacct's table, with any delimiter or none.
std::unique_ptr<TextFormat> sacct_format(WorkloadBuilder& builder);

}  // namespace confc
