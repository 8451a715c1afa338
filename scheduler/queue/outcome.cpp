#include "scheduler/queue/outcome.h"

#include <array>

namespace confc::scheduling {

std::string_view to_string(JobStatus state) {
  static constexpr std::array<std::string_view, 11> names{
      "unsubmitted", "pending",   "configuring", "running",   "suspended", "completed",
      "timeout",     "cancelled", "preempted",   "node_fail", "rejected"};
  return names[static_cast<std::size_t>(state)];
}

bool has_ended(JobStatus state) { return state >= JobStatus::completed; }

std::span<const HeldNodes> SimulationOutcome::runs_of(const Tenure& tenure) const {
  return std::span(runs).subspan(tenure.first_run, tenure.run_count);
}

std::vector<NodeId> SimulationOutcome::nodes_of(const JobOutcome& job) const {
  std::vector<NodeId> nodes;
  if (job.tenure == no_index) return nodes;
  for (const HeldNodes& run : runs_of(tenures[job.tenure])) {
    for (std::uint32_t step = 0; step < run.count; ++step) nodes.push_back(run.first + step);
  }
  return nodes;
}

}  // namespace confc::scheduling
