#include "scheduler/simulate/fitting.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {
namespace {

// What one configuration allows the jobs of a workload.
class Allowances {
 public:
  Allowances(const Cluster& cluster, const StartingState& start, const Workload& workload)
      : cluster_(cluster), workload_(workload) {
    if (cluster.accounting || cluster.reservations) scheduler_.emplace(cluster, start);
    for (std::uint32_t at = 0; at < cluster.partitions.size(); ++at) {
      partitions_.emplace(cluster.partitions[at].name, at);
      if (cluster.partitions[at].is_default) partitions_.emplace("", at);
    }
  }

  // Unless EnforcePartLimits is ALL, a job needs only one of its partitions.
  std::uint64_t longest(std::uint32_t owner, const Resources& asked) {
    if (asked.partitions.empty()) return longest_in(owner, "").value_or(unlimited);
    const bool needs_all = cluster_.flags.part_limits == EnforcePartLimits::all;
    std::optional<std::uint64_t> result;
    for (const std::string& name : asked.partitions) {
      const auto minutes = longest_in(owner, name);
      if (minutes && (!result || (*minutes < *result) == needs_all)) result = minutes;
    }
    return result.value_or(unlimited);
  }

  // One that begins after `last` only shares its name with the one that the jobs had.
  bool has_reservation(const std::string& name, SimTime submit, SimTime last) const {
    const ReservationRules* rules = scheduler_ ? scheduler_->policy().reservations.find(name) : nullptr;
    return rules && rules->times.at(submit).begin <= last;
  }

 private:
  std::optional<std::uint64_t> longest_in(std::uint32_t owner, std::string_view name) {
    const auto partition = partitions_.find(name);
    if (partition == partitions_.end()) return std::nullopt;
    const std::uint64_t max_time = cluster_.partitions[partition->second].max_time;
    if (!cluster_.accounting) return max_time;
    const auto [known, is_new] =
        known_.try_emplace(std::uint64_t{owner} << 32U | partition->second, max_time);
    const JobCharge* charge =
        is_new ? scheduler_->running_candidate({.owner = workload_.owners[owner]}, partition->second).charge
               : nullptr;
    if (!charge) return known->second;
    if (charge->has(accounting::QosFlag::partition_time_limit)) known->second = unlimited;
    for (const LimitInForce& limit : charge->before_selection) {
      if (limit.limit->attribute == accounting::Attribute::max_wall)
        known->second = std::min(known->second, static_cast<std::uint64_t>(limit.value));
    }
    return known->second;
  }

  const Cluster& cluster_;
  const Workload& workload_;
  std::optional<Scheduler> scheduler_;
  std::unordered_map<std::string_view, std::uint32_t> partitions_;
  std::unordered_map<std::uint64_t, std::uint64_t> known_;  // by owner and partition
};

class WorkloadFitter {
 public:
  WorkloadFitter(const Workload& workload, const Cluster& cluster, const StartingState& start,
                 const FittingTerms& terms)
      : workload_(workload), now_(cluster, start, workload), shortens_(!terms.keeps_time_limits) {
    if (terms.before) before_.emplace(*terms.before, start, workload);
    for (const WorkloadJob& job : workload.jobs)
      last_ = std::max({last_, job.submit, job.real_start == never ? 0 : job.real_start});
  }

  FittedWorkload fit() {
    for (JobIndex index = 0; index < workload_.jobs.size(); ++index) fit_job(index);
    return std::move(fitted_);
  }

 private:
  // What must change in one component of a job.
  struct Fit {
    std::optional<std::uint64_t> minutes;
    bool drops_reservation = false;

    // `terms` are a JobKind or ComponentTerms.
    void apply(auto& terms) const {
      if (minutes) terms.time_limit = minutes;
      if (minutes) terms.time_min.reset();
      if (drops_reservation) terms.reservation.clear();
    }
  };

  // The time limit that it would ask for instead; empty to keep its own.
  std::optional<std::uint64_t> shorter(const WorkloadJob& job, const Resources& asked,
                                       std::optional<std::uint64_t> minutes) {
    if (!shortens_ || !minutes) return std::nullopt;
    const std::uint64_t longest = now_.longest(job.owner, asked);
    if (*minutes <= longest || longest == 0) return std::nullopt;
    const bool was_allowed =
        job.real_start != never || (before_ && *minutes <= before_->longest(job.owner, asked));
    return was_allowed ? std::optional(longest) : std::nullopt;
  }

  // With --time-min, Slurm shortens a job by itself.
  Fit fit_of(const WorkloadJob& job, const Resources& asked, const auto& terms) {
    const bool still_waits = job.real_start == never && job.runs == never && job.cancel == never;
    return {shorter(job, asked, terms.time_min ? terms.time_min : terms.time_limit),
            workload_.is_history && !terms.reservation.empty() &&
                !now_.has_reservation(terms.reservation, job.submit, still_waits ? never - 1 : last_)};
  }

  void fit_job(JobIndex index) {
    const WorkloadJob& job = workload_.jobs[index];
    const JobKind& kind = workload_.kinds[job.kind];
    const std::vector<Resources>& components = workload_.components[kind.components];
    std::optional<JobKind> changed;
    std::uint64_t shortest = unlimited;
    bool is_unreserved = false;
    for (std::size_t at = 0; at <= kind.later_terms.size(); ++at) {
      const Fit fit =
          at == 0 ? fit_of(job, components[0], kind) : fit_of(job, components[at], kind.later_terms[at - 1]);
      if (!fit.minutes && !fit.drops_reservation) continue;
      if (!changed) changed = kind;
      at == 0 ? fit.apply(*changed) : fit.apply(changed->later_terms[at - 1]);
      shortest = std::min(shortest, fit.minutes.value_or(unlimited));
      is_unreserved |= fit.drops_reservation;
    }
    if (!changed) return;
    give_kind(index, *changed);
    if (!workload_.counts(job)) return;
    if (is_unreserved) ++fitted_.adjustments.unreserved;
    if (shortest != unlimited) count_shortened(job, components.front().min_cpus, limit_seconds(shortest));
  }

  void give_kind(JobIndex index, const JobKind& kind) {
    Workload& fitted = fitted_.workload ? *fitted_.workload : fitted_.workload.emplace(workload_);
    const auto [entry, is_new] = kinds_.try_emplace(kind, static_cast<std::uint32_t>(fitted.kinds.size()));
    if (is_new) fitted.kinds.push_back(kind);
    fitted.jobs[index].kind = entry->second;
  }

  void count_shortened(const WorkloadJob& job, std::uint32_t cpus, SimTime allowed) {
    ++fitted_.adjustments.shortened;
    const SimTime asked = limit_seconds(workload_.kinds[job.kind].time_limit.value_or(unlimited));
    // Of a job that was still running, only the time so far is known to be needed.
    const bool was_running = job.runs == never && job.real_start != never && workload_.counts_until != never;
    const SimTime needs = was_running         ? workload_.counts_until - job.real_start
                          : job.runs == never ? 0
                                              : job.runs;
    if (needs <= allowed) return;
    ++fitted_.adjustments.need_longer;
    fitted_.adjustments.lost_cpu_hours +=
        static_cast<double>(std::max<SimTime>(std::min(needs, asked) - allowed, 0)) * cpus / 3600;
  }

  const Workload& workload_;
  Allowances now_;
  std::optional<Allowances> before_;
  bool shortens_;
  SimTime last_ = 0;  // submission or real start
  std::map<JobKind, std::uint32_t> kinds_;
  FittedWorkload fitted_;
};

}  // namespace

FittedWorkload fit_workload(const Workload& workload, const Cluster& cluster, const StartingState& start,
                            const FittingTerms& terms) {
  if (!workload.is_history && !terms.before) return {};
  return WorkloadFitter(workload, cluster, start, terms).fit();
}

}  // namespace confc::scheduling
