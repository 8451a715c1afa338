#include "scheduler/queue/accrual.h"

#include <algorithm>
#include <optional>

#include "scheduler/accounting/cluster_policy.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;

template <typename Holder>
bool limits_accrual(const Holder& holder) {
  const accounting::AttributeValues& values = holder.source->values;
  return values.has(Attribute::grp_jobs_accrue) || values.has(Attribute::max_jobs_accrue) ||
         values.has(Attribute::max_jobs_accrue_per_account) ||
         values.has(Attribute::max_jobs_accrue_per_user);
}

std::optional<std::uint64_t> inherited_max_accrue(const AccountRules& accounts, const AssociationRules& own) {
  for (const AssociationRules* at = &own;; at = &accounts.associations[at->parent]) {
    const auto most = at->source->values.number(Attribute::max_jobs_accrue);
    if (most || at->id == root_association) return most;
  }
}

}  // namespace

AccrualLimits::AccrualLimits(const Scheduler& scheduler, const JobTable& jobs, WaitingQueue& queue)
    : accounts_(scheduler.policy().accounts), jobs_(jobs), queue_(queue) {
  const ClusterFlags& flags = scheduler.cluster().flags;
  applies_ = queue.ages() && flags.enforce.limits && !flags.priority.accrue_always &&
             (std::ranges::any_of(accounts_.qos, limits_accrual<QosRules>) ||
              std::ranges::any_of(accounts_.associations, limits_accrual<AssociationRules>));
}

// The lowest limit of the job's QOS decides, or else the nearest of its associations.
AccrualLimits::AccrualTerms AccrualLimits::find_terms(const JobCharge& charge) {
  AccrualTerms terms;
  if (!charge.association) return terms;
  const AssociationRules& own = *charge.association;
  const auto add = [&](std::optional<std::uint64_t> limit, LimitScope scope, std::uint32_t holder,
                       std::uint32_t member, bool may_decide) {
    if (!limit) return;
    AccrualCount& count = counts_[{scope, holder, member}];
    count.limit = bounded(*limit);
    terms.counts.push_back(&count);
    if (!terms.gate || (may_decide && count.limit < terms.gate->limit)) terms.gate = &count;
  };
  if (const QosRules* qos = charge.qos) {
    const accounting::AttributeValues& values = qos->source->values;
    add(values.number(Attribute::grp_jobs_accrue), LimitScope::qos, qos->id, 0, true);
    if (!charge.account.empty()) {
      add(values.number(Attribute::max_jobs_accrue_per_account), LimitScope::qos_per_account, qos->id,
          own.account, true);
    }
    if (!charge.stands_in)
      add(values.number(Attribute::max_jobs_accrue_per_user), LimitScope::qos_per_user, qos->id, own.user,
          true);
  }
  const bool qos_decides = terms.gate != nullptr;
  for (const AssociationRules* at = &own;; at = &accounts_.associations[at->parent]) {
    add(at->source->values.number(Attribute::grp_jobs_accrue), LimitScope::account_tree, at->id, 0, false);
    if (at == &own && !charge.stands_in)
      add(inherited_max_accrue(accounts_, own), LimitScope::association, own.id, 0, !qos_decides);
    if (at->id == root_association) return terms;
  }
}

const AccrualLimits::AccrualTerms& AccrualLimits::terms_of(JobIndex job) {
  const JobCharge* charge = jobs_[job].admitted->candidates.front().charge;
  const auto [known, is_new] = terms_.try_emplace(charge);
  if (is_new) known->second = find_terms(*charge);
  return known->second;
}

SimTime AccrualLimits::enter(JobIndex job, SimTime since, SimTime now) {
  if (!applies_) return since;
  const AccrualTerms& terms = terms_of(job);
  // A job of a snapshot that has some age has its place already.
  if (terms.gate && since == now && terms.gate->accruing >= terms.gate->limit) {
    terms.gate->waiting.emplace(jobs_[job].order, job);
    return never;
  }
  for (AccrualCount* count : terms.counts) ++count->accruing;
  return since;
}

void AccrualLimits::leave(JobIndex job, SimTime now) {
  if (!applies_ || !queue_.contains(job)) return;
  const AccrualTerms& terms = terms_of(job);
  if (queue_.since(job) == never) {
    terms.gate->waiting.erase({jobs_[job].order, job});
    return;
  }
  for (AccrualCount* count : terms.counts) --count->accruing;
  for (AccrualCount* count : terms.counts) {
    while (count->accruing < count->limit && !count->waiting.empty()) {
      const JobIndex next = count->waiting.extract(count->waiting.begin()).value().second;
      for (AccrualCount* other : terms_of(next).counts) ++other->accruing;
      queue_.let_age(next, now);
    }
  }
}

}  // namespace confc::scheduling
