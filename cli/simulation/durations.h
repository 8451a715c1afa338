#pragma once

#include <string>
#include <string_view>

#include "compiler/source/result.h"
#include "scheduler/job/time.h"

namespace confc::cli {

// "45s", "12m30s", "3h05m", "2d04h"
std::string brief_duration(SimTime seconds);
std::string signed_duration(SimTime change);

// Reads the same, and weeks as 2w. The error names `option`.
Result<SimTime> parse_duration(std::string_view option, std::string_view text);

}  // namespace confc::cli
