#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "scheduler/simulate/occupancy.h"
#include "scheduler/simulate/outcome.h"

namespace confc::simulation {

// Writes down what happens to each job.
class Ledger {
 public:
  Ledger(const Occupancy& occupancy, std::size_t job_count);

  JobOutcome& operator[](JobIndex job) { return outcome_.jobs[job]; }
  SimulationOutcome& outcome() { return outcome_; }

  void set_reason(JobIndex job, std::string_view reason);
  void open_tenure(JobIndex job, const Allocation& allocation, Seconds now);
  // Adds what the job ran of it to its time used. It does nothing when no tenure is open.
  void close_tenure(JobIndex job, Seconds now);

 private:
  const Occupancy& occupancy_;
  SimulationOutcome outcome_;
  std::map<std::string, std::uint32_t, std::less<>> reasons_{{"", 0}};
};

}  // namespace confc::simulation
