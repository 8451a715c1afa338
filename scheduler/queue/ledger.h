#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "scheduler/queue/outcome.h"
#include "scheduler/queue/running_jobs.h"

namespace confc::scheduling {

// Writes down what happens to each job.
class Ledger {
 public:
  explicit Ledger(const RunningJobs& running_jobs) : running_jobs_(running_jobs) {}

  JobOutcome& operator[](JobIndex job) { return outcome_.jobs[job]; }
  SimulationOutcome& outcome() { return outcome_; }
  const SimulationOutcome& outcome() const { return outcome_; }

  void set_reason(JobIndex job, std::string_view reason);
  void open_tenure(JobIndex job, const Allocation& allocation, SimTime now);
  // Adds what the job ran of it to its time used. It does nothing when no tenure is open.
  void close_tenure(JobIndex job, SimTime now);

 private:
  const RunningJobs& running_jobs_;
  SimulationOutcome outcome_;
  std::map<std::string, std::uint32_t, std::less<>> reasons_{{"", 0}};
};

}  // namespace confc::scheduling
