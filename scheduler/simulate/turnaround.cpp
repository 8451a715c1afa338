#include "scheduler/simulate/turnaround.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace confc::scheduling {

SimTime turnaround_of(const Workload& workload) {
  constexpr SimTime longest_lag = 180;
  constexpr SimTime least_wait = 10;
  constexpr std::size_t most_jobs = 20'000;
  std::vector<SimTime> ends;
  std::vector<SimTime> starts;
  for (const WorkloadJob& job : workload.jobs) {
    if (job.real_start == never || job.runs == never) continue;
    ends.push_back(job.real_start + job.runs);
    if (job.real_start > job.begin + least_wait) starts.push_back(job.real_start);
    if (ends.size() == most_jobs) break;
  }
  // A burst of jobs that start or end together is one event.
  for (std::vector<SimTime>* times : {&ends, &starts}) {
    std::ranges::sort(*times);
    times->erase(std::ranges::unique(*times).begin(), times->end());
  }

  std::array<double, longest_lag + 1> by_lag{};
  for (const SimTime start : starts) {
    for (auto end = std::ranges::lower_bound(ends, start - longest_lag); end != ends.end() && *end <= start;
         ++end)
      ++by_lag.at(static_cast<std::size_t>(start - *end));
  }
  auto sorted = by_lag;
  std::ranges::sort(sorted);
  const double by_chance = sorted[sorted.size() / 2];
  const double spread =
      std::sqrt(by_chance * (1 - by_chance / std::max(static_cast<double>(starts.size()), 1.0)));
  // The wait for the scheduler's next pass, which the simulation has of its own, widens the peak.
  const double half_of_peak = (sorted.back() - by_chance) / 2;
  for (std::size_t lag = 0; lag < by_lag.size(); ++lag) {
    // A few seconds are what one expects, and a longer lag needs more proof.
    const double sure = (lag <= 5 ? 3 : 5) * spread;
    if (by_lag.at(lag) - by_chance >= std::max({10.0, sure, half_of_peak})) return static_cast<SimTime>(lag);
  }
  return 0;
}

}  // namespace confc::scheduling
