#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "live/job.h"

namespace confc::live {

// The command whose output add_priorities takes. It fails under priority/basic.
std::vector<std::string> sprio_command();

// Fills in LiveJob::priorities. sprio lists only the jobs that are eligible to start.
Result<void> add_priorities(std::vector<LiveJob>& jobs, std::string_view text);

}  // namespace confc::live
