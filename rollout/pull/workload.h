#pragma once

#include <string_view>

#include "rollout/pull/collect.h"

namespace confc::rollout {

// Below the pulled folder. They are no configuration: git ignores them, and each pull replaces them.
inline constexpr std::string_view history_folder = "history/";
inline constexpr std::string_view history_jobs_file = "history/jobs.txt";
inline constexpr std::string_view history_events_file = "history/events.txt";

// Adds the jobs and the node events of the last `length`, as `confc simulate` reads them.
void collect_history(Hosts& hosts, const Site& site, Seconds length, PulledCluster& cluster);

}  // namespace confc::rollout
