#include "scheduler/simulate/shares.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {
namespace {

struct OwnerTally {
  std::size_t jobs = 0;
  std::vector<SimTime> waits;
  double cpu_hours = 0;
  double gpu_hours = 0;
  std::uint32_t partition = 0;  // of one of its jobs
};

std::vector<OwnerTally> tally_owners(const Workload& workload, const SimulationOutcome& outcome) {
  const MeasuredTime time = measured_time(workload, outcome);
  std::vector<OwnerTally> tallies(workload.owners.size());
  for (JobIndex index = 0; index < workload.jobs.size(); ++index) {
    const WorkloadJob& job = workload.jobs[index];
    const JobOutcome& record = outcome.jobs[index];
    OwnerTally& tally = tallies[job.owner];
    if (record.partition != no_index) tally.partition = record.partition;
    if (record.tenure != no_index) {
      const auto hours =
          static_cast<double>(std::min(time.overlap(record.start, record.end), record.time_used)) / 3600;
      tally.cpu_hours += hours * outcome.tenures[record.tenure].cpus;
      tally.gpu_hours += hours * outcome.tenures[record.tenure].gpus;
    }
    if (record.state == JobStatus::unsubmitted || !workload.counts(job)) continue;
    ++tally.jobs;
    if (const auto wait = wait_of(job, record)) tally.waits.push_back(*wait);
  }
  return tallies;
}

std::vector<OwnerSummary> summarise_by(std::string JobOwner::* field, const std::vector<JobOwner>& owners,
                                       const std::vector<OwnerTally>& tallies) {
  std::map<std::string_view, OwnerTally> named;
  OwnerTally all;
  for (std::size_t owner = 0; owner < owners.size(); ++owner) {
    const OwnerTally& own = tallies[owner];
    OwnerTally& sum = named[owners[owner].*field];
    sum.jobs += own.jobs;
    sum.waits.insert(sum.waits.end(), own.waits.begin(), own.waits.end());
    for (OwnerTally* each : {&sum, &all}) {
      each->cpu_hours += own.cpu_hours;
      each->gpu_hours += own.gpu_hours;
    }
  }
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::optional(part / whole) : std::nullopt;
  };
  std::vector<OwnerSummary> summaries;
  for (auto& [name, sum] : named) {
    if (name.empty() || (sum.jobs == 0 && sum.cpu_hours == 0)) continue;
    summaries.push_back({std::string(name), sum.jobs, figures_of(std::move(sum.waits)), sum.cpu_hours,
                         sum.gpu_hours, share(sum.cpu_hours, all.cpu_hours),
                         share(sum.gpu_hours, all.gpu_hours)});
  }
  std::ranges::stable_sort(summaries, std::greater(), &OwnerSummary::cpu_hours);
  return summaries;
}

// By AssociationId. One with Fairshare=parent has none, and its children compete with its siblings.
std::vector<std::optional<double>> normalised_shares(const AccountRules& rules) {
  const std::vector<AssociationRules>& all = rules.associations;
  const auto has_own = [&](AssociationId id) {
    return id == root_association || all[id].shares != accounting::parent_shares;
  };
  std::vector<AssociationId> above(all.size());
  std::vector<double> below(all.size());
  for (AssociationId id = 1; id < all.size(); ++id) {
    above[id] = has_own(all[id].parent) ? all[id].parent : above[all[id].parent];
    if (has_own(id)) below[above[id]] += static_cast<double>(all[id].shares);
  }
  std::vector<std::optional<double>> shares(all.size(), 1.0);
  for (AssociationId id = 1; id < all.size(); ++id) {
    const double part = static_cast<double>(all[id].shares) / std::max(below[above[id]], 1.0);
    shares[id] = has_own(id) ? std::optional(*shares[above[id]] * part) : std::nullopt;
  }
  return shares;
}

}  // namespace

Shares shares_of(const Cluster& cluster, const StartingState& start, const Workload& workload,
                 const SimulationOutcome& outcome) {
  const std::vector<OwnerTally> tallies = tally_owners(workload, outcome);
  Shares shares{.owners = workload.owners};
  std::optional<Scheduler> scheduler;
  if (cluster.accounting && !cluster.partitions.empty()) scheduler.emplace(cluster, start);
  for (std::size_t at = 0; scheduler && at < tallies.size(); ++at) {
    JobOwner& owner = shares.owners[at];
    const JobCharge* charge = scheduler->running_candidate({.owner = owner}, tallies[at].partition).charge;
    if (charge && !charge->account.empty()) owner.account = charge->account;
    if (charge && charge->qos) owner.qos = charge->qos->name();
  }
  shares.accounts = summarise_by(&JobOwner::account, shares.owners, tallies);
  shares.users = summarise_by(&JobOwner::user, shares.owners, tallies);
  shares.qos = summarise_by(&JobOwner::qos, shares.owners, tallies);
  if (!scheduler || !scheduler->policy().accounts.is_known()) return shares;
  const AccountRules& rules = scheduler->policy().accounts;
  const auto normalised = normalised_shares(rules);
  for (OwnerSummary& account : shares.accounts) {
    const AssociationRules* own = rules.find_association(account.name);
    if (own && own->id != root_association) account.fair_share = normalised[own->id];
  }
  return shares;
}

}  // namespace confc::scheduling
