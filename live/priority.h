#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "live/job.h"

namespace confc::live {

inline constexpr std::array<std::pair<std::string_view, std::int64_t LivePriority::*>, 8> priority_factors{{
    {"fair share", &LivePriority::fair_share},
    {"age", &LivePriority::age},
    {"QOS", &LivePriority::qos},
    {"job size", &LivePriority::job_size},
    {"partition", &LivePriority::partition_factor},
    {"association", &LivePriority::association},
    {"TRES", &LivePriority::tres},
    {"site", &LivePriority::site},
}};

// The command whose output add_priorities takes. It fails under priority/basic.
std::vector<std::string> sprio_command();

// Fills in LiveJob::priorities. sprio lists only the jobs that are eligible to start.
Result<void> add_priorities(std::vector<LiveJob>& jobs, std::string_view text);

}  // namespace confc::live
