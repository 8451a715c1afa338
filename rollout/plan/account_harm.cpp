#include "rollout/plan/account_harm.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/configuration.h"
#include "rollout/accounts/jobs.h"
#include "rollout/plan/account_steps.h"
#include "rollout/plan/budgets.h"
#include "scheduler/explain/fate.h"

namespace confc::rollout {
namespace {

// The QOS's own mode, or else the cluster's, if it takes the victim's nodes for good.
std::string_view deadly_preempt_mode(const accounting::Qos& victim, const Cluster& cluster) {
  const std::string modes = victim.values.has(Attribute::preempt_mode)
                                ? join(victim.values.names(Attribute::preempt_mode))
                                : std::string(cluster.config->value("PreemptMode"));
  return icontains(modes, "cancel") ? "cancel" : icontains(modes, "requeue") ? "requeue" : "";
}

bool can_end(const Accounting& accounting, const std::string& preemptor, const std::string& victim,
             const Cluster& cluster) {
  const accounting::Qos* strong = accounting.find_qos(preemptor);
  const accounting::Qos* weak = accounting.find_qos(victim);
  return strong != nullptr && weak != nullptr && !deadly_preempt_mode(*weak, cluster).empty() &&
         std::ranges::binary_search(strong->values.names(Attribute::preempt), victim);
}

bool shares_nodes(const LiveJob& running, const std::string& partition_name, const Cluster& cluster) {
  const Partition* partition = cluster.find_partition(partition_name);
  return partition != nullptr && std::ranges::any_of(names_in(running.nodes), [&](const std::string& name) {
           const auto node = cluster.find_node(name);
           return !node || std::ranges::count(partition->nodes, *node) != 0;
         });
}

void add_preempted_jobs(const FleetFacts& facts, std::vector<JobRisk>& risks) {
  const Cluster& cluster = facts.versions.after;
  if (facts.accounts.edit.scope.qos.empty() || !cluster.config->value("PreemptType").ends_with("qos")) return;
  const Accounting& goal = facts.accounts.goal.accounting;
  std::map<std::pair<std::string, std::string>, const LiveJob*> waiting;  // by QOS and partition
  for (const LiveJob& job : facts.slurm->jobs) {
    if (!job.pending() || job.stuck()) continue;
    for (const std::string& partition : job.partitions)
      waiting.try_emplace({to_lower(job.qos), partition}, &job);
  }
  for (const LiveJob& job : facts.slurm->jobs) {
    const std::string victim = to_lower(job.qos);
    const auto threat = std::ranges::find_if(waiting, [&](const auto& each) {
      const auto& [qos, partition] = each.first;
      return job.running() && can_end(goal, qos, victim, cluster) &&
             !can_end(facts.accounts.now.accounting, qos, victim, cluster) &&
             shares_nodes(job, partition, cluster);
    });
    if (threat == waiting.end()) continue;
    risks.push_back({job,
                     fmt::format("job {} of QOS {} could then preempt it ({})", threat->second->shown_id,
                                 threat->first.first, deadly_preempt_mode(*goal.find_qos(victim), cluster)),
                     false});
  }
}

// Slurm ends the jobs of a reservation when that ends.
void add_cut_short_jobs(const FleetFacts& facts, std::vector<JobRisk>& risks) {
  const AccountsFacts& accounts = facts.accounts;
  const auto end_of = [&](const accounting::Reservation& reservation) {
    accounting::Reservation one_turn = reservation;
    one_turn.values.erase(Attribute::reservation_flags);
    const std::string_view end = reservation.values.text(Attribute::end_time);
    return end.empty() ? fixed_end(one_turn, accounts.time) : read_wall_time(end, accounts.time).time;
  };
  for (const LiveJob& job : facts.slurm->jobs) {
    const accounting::Reservation* before = accounts.edit.before.reservations.find(job.reservation);
    const accounting::Reservation* after = accounts.edit.after.reservations.find(job.reservation);
    if (!job.running() || before == nullptr || after == nullptr ||
        after->has(accounting::ReservationFlag::flex))
      continue;
    const auto end = end_of(*after);
    const WallTime wanted =
        static_cast<WallTime>(job.end_time) - static_cast<WallTime>(facts.slurm->settings.time);
    if (end && end < end_of(*before) && *end - accounts.time < wanted)
      risks.push_back(
          {job, fmt::format("reservation {} would end at {}", after->name, format_wall_time(*end)), false});
  }
}

// From 25.05 a controller with saved state must register its cluster itself, so it starts before the users
// exist.
void add_jobs_without_association(const FleetFacts& facts, const Plan& plan, std::vector<JobRisk>& risks) {
  if (!waits_for_cluster(facts, plan) || !plan.after.flags.enforce.associations) return;
  for (const LiveJob& job : facts.slurm->jobs) {
    if (is_in_queue(job))
      risks.push_back(
          {job, "its association is added only after slurmctld has begun to enforce them", false});
  }
}

void add_changed_fates(const FleetFacts& facts, std::vector<JobRisk>& held, std::vector<JobRisk>& stranded) {
  const AccountsFacts& accounts = facts.accounts;
  if (!accounts.edit.scope.in_database() || std::ranges::none_of(facts.slurm->jobs, &LiveJob::pending))
    return;
  const auto with_accounts = [&](Cluster cluster, const Accounting& accounting) {
    cluster.accounting = std::make_shared<Accounting>(accounting);
    return live::in_place_of(*facts.slurm, std::move(cluster));
  };
  const Cluster before =
      with_accounts(facts.versions.before.value_or(facts.versions.after), accounts.now.accounting);
  const Cluster after = with_accounts(facts.versions.after, accounts.goal.accounting);
  for (const scheduling::JobFateChange& change : scheduling::changed_fates(before, after, *facts.slurm)) {
    if (change.after.kind < change.before.kind) continue;
    (change.after.kind == scheduling::JobFate::Kind::limited ? held : stranded)
        .push_back({*change.job, change.after.reason, false});
  }
}

void add_once(std::vector<JobRisk>& list, const std::vector<JobRisk>& more) {
  std::set<std::string> known;
  for (const JobRisk& risk : list) known.insert(risk.job.id);
  for (const JobRisk& risk : more) {
    if (known.insert(risk.job.id).second) list.push_back(risk);
  }
}

}  // namespace

void find_account_harm(const FleetFacts& facts, Plan& plan) {
  const AccountsFacts& accounts = facts.accounts;
  if (!facts.slurm || accounts.edit.scope.empty()) return;
  std::vector<JobRisk>& ended = plan.accounts.ended;
  add_once(ended, jobs_over_budget(facts));
  std::vector<JobRisk> more;
  add_preempted_jobs(facts, more);
  add_cut_short_jobs(facts, more);
  add_jobs_without_association(facts, plan, more);
  add_once(ended, more);
  add_once(plan.at_risk, ended);

  std::vector<JobRisk> stranded;
  const AccountsScope deleted = deleted_entries(accounts.edit.before, accounts.edit.after, accounts.time);
  for (const auto& [job, entry, blocks] : jobs_of(deleted, accounts.now.accounting, *facts.slurm)) {
    if (!is_in_queue(*job)) continue;
    plan.accounts.in_the_way[entry].push_back(job->shown_id);
    const JobRisk risk{*job, entry + " is deleted", false};
    if (blocks) plan.accounts.cancelled.push_back(risk);
    if (!blocks && job->pending()) stranded.push_back(risk);
  }
  add_once(plan.at_risk, plan.accounts.cancelled);
  add_changed_fates(facts, plan.held, stranded);
  // A job is listed once, under the worst that happens to it.
  std::set<std::string> listed;
  for (const JobRisk& risk : plan.at_risk) listed.insert(risk.job.id);
  add_once(plan.stranded, stranded);
  for (std::vector<JobRisk>* list : {&plan.stranded, &plan.held})
    std::erase_if(*list, [&](const JobRisk& risk) { return !listed.insert(risk.job.id).second; });
}

}  // namespace confc::rollout
