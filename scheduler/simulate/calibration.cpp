#include "scheduler/simulate/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

namespace confc::scheduling {
namespace {

struct WaitPairs {
  std::vector<SimTime> real;
  std::vector<SimTime> simulated;
  std::size_t missed = 0;

  void add(SimTime real_wait, std::optional<SimTime> simulated_wait) {
    if (!simulated_wait) {
      ++missed;
      return;
    }
    real.push_back(real_wait);
    simulated.push_back(*simulated_wait);
  }

  WaitAgreement close(std::string_view name) {
    return {std::string(name), real.size(), missed, figures_of(std::move(real)),
            figures_of(std::move(simulated))};
  }
};

std::vector<WaitAgreement> by_size(std::map<std::string_view, WaitPairs>& named) {
  std::vector<WaitAgreement> all;
  for (auto& [name, pairs] : named) {
    if (!name.empty()) all.push_back(pairs.close(name));
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const WaitAgreement& one) { return one.jobs + one.missed; });
  return all;
}

}  // namespace

std::string_view to_string(Agreement agreement) {
  return agreement == Agreement::close ? "close" : agreement == Agreement::rough ? "rough" : "poor";
}

std::optional<double> WaitAgreement::error() const {
  return real.mean > 0.0 ? std::optional(*simulated.mean / *real.mean - 1) : std::nullopt;
}

std::optional<double> Calibration::relative(double seconds) const {
  return total.real.mean > 0.0 ? std::optional(seconds / *total.real.mean) : std::nullopt;
}

Agreement Calibration::agreement() const {
  constexpr double slurms_own_delay = 10;  // seconds, which decide nothing
  const double missed = static_cast<double>(total.missed) / static_cast<double>(total.jobs + total.missed);
  const double error = user_error <= slurms_own_delay ? 0 : relative(user_error).value_or(1);
  if (error <= 0.25 && missed <= 0.01) return Agreement::close;
  return error <= 0.5 && missed <= 0.05 ? Agreement::rough : Agreement::poor;
}

std::optional<Calibration> calibrate(const Cluster& cluster, const Workload& workload,
                                     const std::vector<JobOwner>& owners, const SimulationOutcome& outcome,
                                     SimTime until) {
  WaitPairs total;
  std::map<std::string_view, WaitPairs> partitions;
  std::map<std::string_view, WaitPairs> accounts;
  std::vector<double> owner_errors(owners.size());
  double job_errors = 0;
  for (JobIndex index = 0; index < workload.jobs.size(); ++index) {
    const WorkloadJob& job = workload.jobs[index];
    if (job.real_start == never || job.real_start > until || !workload.counts(job)) continue;
    const JobOutcome& record = outcome.jobs[index];
    const SimTime real = std::max<SimTime>(job.real_start - job.begin, 0);
    const auto simulated =
        record.first_start == never ? std::nullopt : std::optional(record.first_start - job.begin);
    total.add(real, simulated);
    partitions[partition_name(cluster, workload, index, record)].add(real, simulated);
    accounts[owners[job.owner].account].add(real, simulated);
    const auto error = static_cast<double>(simulated.value_or(real) - real);
    owner_errors[job.owner] += error;
    job_errors += std::abs(error);
  }
  if (total.real.empty() && total.missed == 0) return std::nullopt;

  std::map<std::string_view, double> user_errors;
  for (std::size_t owner = 0; owner < owners.size(); ++owner)
    user_errors[owners[owner].user] += owner_errors[owner];
  const double jobs = std::max(static_cast<double>(total.real.size()), 1.0);
  Calibration calibration{total.close(""), by_size(partitions), by_size(accounts), 0, job_errors / jobs};
  for (const auto& [user, error] : user_errors) calibration.user_error += std::abs(error) / jobs;
  return calibration;
}

}  // namespace confc::scheduling
