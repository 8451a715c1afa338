#include "rollout/plan/budgets.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "rollout/accounts/jobs.h"

namespace confc::rollout {
namespace {

// GrpWall is counted as one more TRES, of which each job has one.
constexpr std::string_view wall_as_tres = "wall";

using BudgetMinutes = std::map<std::string, double, std::less<>>;  // by TRES

// When the first budget of a job runs out.
struct BudgetEnd {
  double minutes = std::numeric_limits<double>::infinity();  // from now
  std::string budget;
};

// A QOS or an association that binds a job.
struct BudgetHolder {
  std::string name;
  const AttributeValues* values = nullptr;
};

class BudgetClock {
 public:
  BudgetClock(const Accounting& accounting, const Cluster& cluster, const Snapshot& live,
              const BudgetFacts& facts)
      : tree_(accounting), cluster_(cluster), live_(live), facts_(facts) {
    for (const live::LiveUsage& each : facts.usage) {
      BudgetMinutes& used =
          used_[each.qos.empty() ? to_string(AssociationKey{each.account, each.user, each.partition})
                                 : "QOS " + each.qos];
      used[std::string(wall_as_tres)] = each.wall_minutes;
      for (const auto& [tres, minutes] : each.tres_minutes) used[tres] = static_cast<double>(minutes);
    }
    for (const LiveJob& job : live.jobs) {
      if (!job.running()) continue;
      for (const BudgetHolder& holder : holders_of(job)) {
        for (const auto& [tres, rate] : rates_of(job))
          spenders_[{holder.name, tres}].emplace_back(minutes_left(job), rate);
      }
    }
    for (auto& [budget, spenders] : spenders_) std::ranges::sort(spenders);
  }

  double minutes_left(const LiveJob& job) const {
    if (job.time_limit.value_or(unlimited) == unlimited) return 24 * 60;
    return std::max(static_cast<double>(*job.time_limit) - minutes_run(job), 0.0);
  }

  // Of each limit, that of the first QOS counts in place of all others, and else those of all associations.
  BudgetEnd end_of(const LiveJob& job) {
    BudgetEnd end;
    const auto note = [&](double minutes, const BudgetHolder& holder, Attribute attribute) {
      if (minutes < end.minutes)
        end = {std::max(minutes, 0.0), fmt::format("{} of {}", facts_of(attribute).name, holder.name)};
    };
    const std::vector<BudgetHolder> holders = holders_of(job);
    for (const auto& [tres, rate] : rates_of(job)) {
      const Attribute group = tres == wall_as_tres ? Attribute::grp_wall : Attribute::grp_tres_mins;
      for (const BudgetHolder& holder : holders) {
        const auto limit =
            tres == wall_as_tres ? holder.values->number(group) : amount_of(holder.values->tres(group), tres);
        if (limit) note(minutes_until_spent(holder.name, tres, static_cast<double>(*limit)), holder, group);
        if (limit && holder.name.starts_with("QOS ")) break;
      }
      for (const BudgetHolder& holder : holders) {
        const auto limit = amount_of(holder.values->tres(Attribute::max_tres_mins_per_job), tres);
        if (!limit) continue;
        note(static_cast<double>(*limit) / rate - minutes_run(job), holder, Attribute::max_tres_mins_per_job);
        break;
      }
    }
    return end;
  }

 private:
  double minutes_run(const LiveJob& job) const {
    return static_cast<double>(live_.settings.time - std::min(live_.settings.time, job.start_time)) / 60;
  }

  const accounting::Qos* qos_named(std::string_view name) const {
    return tree_.accounting().find_qos(to_lower(name));
  }

  BudgetMinutes rates_of(const LiveJob& job) const {
    const accounting::Qos* qos = qos_named(job.qos);
    const double factor = qos != nullptr ? qos->values.factor(Attribute::usage_factor).value_or(1) : 1;
    BudgetMinutes rates;
    if (factor == 0) return rates;
    rates[std::string(wall_as_tres)] = factor;
    if (const auto held = facts_.allocations.find(job.id); held != facts_.allocations.end()) {
      for (const accounting::TresAmount& amount : held->second) {
        if (amount.count != 0) rates[amount.name] = static_cast<double>(amount.count) * factor;
      }
    }
    return rates;
  }

  std::vector<BudgetHolder> holders_of(const LiveJob& job) const {
    const std::string partition_name = job.partitions.empty() ? "" : job.partitions.front();
    const Partition* partition = cluster_.find_partition(partition_name);
    const accounting::Qos* first =
        partition != nullptr ? qos_named(partition->settings.text("QOS")) : nullptr;
    const accounting::Qos* second = qos_named(job.qos);
    if (second != nullptr && second->has(accounting::QosFlag::over_part_qos)) std::swap(first, second);
    std::vector<BudgetHolder> holders;
    for (const accounting::Qos* qos : {first, first == second ? nullptr : second}) {
      if (qos != nullptr) holders.push_back({"QOS " + qos->name, &qos->values});
    }
    for (const Association* each = association_of(job, partition_name, tree_.accounting()); each != nullptr;
         each = tree_.parent(*each))
      holders.push_back({to_string(each->key), &each->values});
    return holders;
  }

  // The running jobs spend it together, each until its time is up.
  double minutes_until_spent(const std::string& holder, const std::string& tres, double limit) {
    const auto [known, fresh] =
        spent_at_.try_emplace({holder, tres}, std::numeric_limits<double>::infinity());
    if (!fresh) return known->second;
    const auto& spenders = spenders_[{holder, tres}];
    double left = limit - used_[holder][tres];
    double rate = 0;
    for (const auto& [until, own_rate] : spenders) rate += own_rate;
    double time = 0;
    for (const auto& [until, own_rate] : spenders) {
      if (left < rate * (until - time)) return known->second = time + left / rate;
      left -= rate * (until - time);
      time = until;
      rate -= own_rate;
    }
    return known->second;
  }

  using HolderAndTres = std::pair<std::string, std::string>;

  accounting::AssociationTree tree_;
  const Cluster& cluster_;
  const Snapshot& live_;
  const BudgetFacts& facts_;
  std::map<std::string, BudgetMinutes> used_;
  std::map<HolderAndTres, std::vector<std::pair<double, double>>> spenders_;  // minutes left, and rate
  std::map<HolderAndTres, double> spent_at_;
};

}  // namespace

std::vector<JobRisk> jobs_over_budget(const FleetFacts& facts) {
  const AccountsFacts& accounts = facts.accounts;
  std::vector<JobRisk> risks;
  if (!facts.slurm || !accounts.budgets || accounts.budgets->allocations.empty()) return risks;
  const Cluster& after = facts.versions.after;
  BudgetClock old_clock(accounts.now.accounting, after, *facts.slurm, *accounts.budgets);
  BudgetClock new_clock(accounts.goal.accounting, after, *facts.slurm, *accounts.budgets);
  for (const LiveJob& job : facts.slurm->jobs) {
    if (!job.running()) continue;
    const BudgetEnd end = new_clock.end_of(job);
    if (end.minutes >= std::min(new_clock.minutes_left(job), old_clock.end_of(job).minutes)) continue;
    const auto minutes = static_cast<std::uint64_t>(std::ceil(end.minutes));
    risks.push_back({job,
                     fmt::format("{} {}", end.budget,
                                 minutes == 0 ? "is used up" : "runs out in " + counted(minutes, "minute")),
                     false});
  }
  return risks;
}

}  // namespace confc::rollout
