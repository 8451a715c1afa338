#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/simulate/summary.h"

// Simulated against real waits, under the configuration that the jobs really had. Waits count from when a job
// was let go: the time for which it was held is the same in both, and would flatter the simulation.
namespace confc::scheduling {

struct WaitAgreement {
  std::string name;
  std::size_t jobs = 0;    // that started in both, of which the figures are
  std::size_t missed = 0;  // that started only in reality
  WaitFigures real;
  WaitFigures simulated;

  // Of the mean, as a share of the real one; empty when that is 0.
  std::optional<double> error() const;
};

enum class Agreement { close, rough, poor };

std::string_view to_string(Agreement agreement);

struct Calibration {
  WaitAgreement total;
  std::vector<WaitAgreement> partitions;  // these two run from the most jobs to the fewest
  std::vector<WaitAgreement> accounts;
  // The error in the mean wait of a job's user, and in its own wait. Each is a mean over the jobs, in
  // seconds.
  double user_error = 0;
  double job_error = 0;

  // As a share of the real mean wait; empty when that is 0.
  std::optional<double> relative(double seconds) const;
  Agreement agreement() const;
};

// Of the jobs that really started by `until`; empty without any. `owners` stands in for the workload's.
std::optional<Calibration> calibrate(const Cluster& cluster, const Workload& workload,
                                     const std::vector<JobOwner>& owners, const SimulationOutcome& outcome,
                                     SimTime until = never);

}  // namespace confc::scheduling
