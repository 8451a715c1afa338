#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/scheduler.h"
#include "scheduler/simulate/place.h"

// Explanations for people. Each is a sentence without a capital or a full stop.
namespace confc {

// Why the request could not start even with every node idle and up; empty when it could.
// What runs on the scheduler makes no difference.
std::optional<std::string> why_never(Scheduler& scheduler, const JobRequest& request);

// What holds a job that the engine has accepted, other than a hold, a dependency or the jobs ahead of it.
std::vector<std::string> explain_pending(scheduling::QueueEngine& engine, const JobRequest& request,
                                         const AdmittedJob& admitted, std::string_view reason);

// Which constraint removed which nodes and what would fit, for a job that waits or was rejected, on the
// placer's present state. Empty for one that runs.
std::vector<std::string> explain_placement(Placer& placer, const JobRequest& whole,
                                           const Placement& placement);

}  // namespace confc
