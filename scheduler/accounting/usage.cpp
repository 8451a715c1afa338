#include "scheduler/accounting/usage.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {
namespace {

// Raises each count to that of `past`.
void take_past(const PastUsage& past, const TresCatalog& catalog, UsageCounts& counts) {
  counts.wall.booked = std::max(counts.wall.booked, past.wall_minutes * 60);
  counts.tres.resize(catalog.size());
  for (const auto& [name, minutes] : past.tres_minutes) {
    if (const auto tres = catalog.find(name))
      counts.tres[*tres].seconds.booked = std::max(counts.tres[*tres].seconds.booked, minutes * 60);
  }
}

void add_past(const UsageCounts& child, UsageCounts& parent) {
  parent.wall.booked += child.wall.booked;
  parent.tres.resize(std::max(parent.tres.size(), child.tres.size()));
  for (std::size_t tres = 0; tres < child.tres.size(); ++tres)
    parent.tres[tres].seconds.booked += child.tres[tres].seconds.booked;
}

template <typename Visit>
void for_each_meter(UsageCounts& counts, Visit visit) {
  visit(counts.wall);
  for (TresUsage& usage : counts.tres) visit(usage.seconds);
}

}  // namespace

void UsageMeter::count(double amount, const RunChange& change, double seconds) {
  const double own = amount * change.usage_factor;
  booked += own * seconds;
  rate += change.sign * own;
  booked_to += change.sign * own * static_cast<double>(change.unbooked_since);
  // Rounding errors end with the last job.
  if (rate < 1e-6) rate = booked_to = 0;
}

void UsageMeter::book(const UsageBooking& booking) {
  booked = (booked + rate * static_cast<double>(booking.first) - booked_to) * booking.kept +
           rate * booking.later_seconds;
  booked_to = rate * static_cast<double>(booking.last);
}

Count UsageCounts::run_minutes(TresIndex index) const {
  const double seconds = tres[index].run_ends - tres[index].seconds.booked_to;
  return static_cast<Count>(std::clamp<double>(seconds / 60, 0, boundless));
}

void UsageCounts::count_run(const Allocation& allocation, const TresCounts& counts, const RunChange& change) {
  running += change.sign;
  for (std::size_t index = 0; index < tres.size(); ++index) tres[index].held += change.sign * counts[index];
  if (is_timed) {
    const double seconds =
        decays ? change.faded_seconds : static_cast<double>(change.now - change.unbooked_since);
    wall.count(1, change, seconds);
    const double end = change.sign * change.usage_factor * static_cast<double>(change.limit_end);
    for (std::size_t index = 0; index < tres.size(); ++index) {
      TresUsage& usage = tres[index];
      usage.seconds.count(static_cast<double>(counts[index]), change, seconds);
      usage.run_ends = running == 0 ? 0 : usage.run_ends + end * static_cast<double>(counts[index]);
    }
  }
  if (!counts_nodes) return;
  for (const NodeShare& share : allocation.nodes) {
    if (change.sign > 0) {
      ++jobs_on_node[share.node];
    } else if (--jobs_on_node[share.node] == 0) {
      jobs_on_node.erase(share.node);
    }
  }
}

bool is_spent(const LimitInForce& limit) {
  if (!limit.limit->is_budget) return false;
  const bool is_wall = limit.limit->attribute == accounting::Attribute::grp_wall;
  return (is_wall ? limit.usage->wall.minutes() : limit.usage->past_minutes(limit.tres)) >= limit.value;
}

UsageBook::UsageBook(const Cluster& cluster, const AccountRules& rules, const TresCatalog& tres,
                     const StartingState& start)
    : clock_(cluster, start),
      tres_count_(tres.size()),
      billed_(rules.associations.size()),
      associations_(rules.associations.size()),
      qos_(rules.qos.size()) {
  for (const AssociationRules& association : rules.associations) parents_.push_back(association.parent);
  for (const QosRules& qos : rules.qos) qos_[qos.id].decays = !qos.has(accounting::QosFlag::no_decay);
  start_from(start, rules, tres);
  // A budget fades and is reset even before the first job is held against it.
  for (const QosRules& qos : rules.qos) list_budgets(qos.limits, qos_[qos.id]);
  for (const AssociationRules& association : rules.associations)
    list_budgets(association.limits, associations_[association.id]);
}

void UsageBook::start_from(const StartingState& start, const AccountRules& rules, const TresCatalog& tres) {
  for (const auto& [name, past] : start.qos_usage) {
    if (const QosRules* qos = rules.find_qos(name)) take_past(past, tres, qos_[qos->id]);
  }
  if (start.association_usage.empty()) return;
  for (std::size_t id = associations_.size(); id-- > 0;) {
    const auto past = start.association_usage.find(rules.associations[id].source->key);
    if (past != start.association_usage.end()) {
      take_past(past->second, tres, associations_[id]);
      billed_[id].booked = std::max(billed_[id].booked, past->second.raw);
    }
    if (id == root_association) break;
    add_past(associations_[id], associations_[parents_[id]]);
    billed_[parents_[id]].booked += billed_[id].booked;
  }
}

void UsageBook::list_budgets(const std::vector<LimitInForce>& limits, UsageCounts& counts) {
  for (const LimitInForce& limit : limits) {
    if (!limit.limit->is_budget) continue;
    prepare(counts, limit);
    budgets_.emplace_back(limit).usage = &counts;
  }
}

UsageCounts& UsageBook::counts_for(const LimitInForce& limit, const AssociationRules& association,
                                   const AssociationRules& level) {
  const std::uint64_t qos = std::uint64_t{limit.holder} << 32U;
  UsageCounts* counts = &associations_[level.id];
  if (limit.limit->scope == LimitScope::qos) counts = &qos_[limit.holder];
  if (limit.limit->scope == LimitScope::qos_per_account) counts = &qos_accounts_[qos | association.account];
  if (limit.limit->scope == LimitScope::qos_per_user) counts = &qos_users_[qos | association.user];
  prepare(*counts, limit);
  return *counts;
}

void UsageBook::prepare(UsageCounts& counts, const LimitInForce& limit) {
  const AccountingLimit& kind = *limit.limit;
  if (accounting::facts_of(kind.attribute).kind == accounting::AttributeKind::tres)
    counts.tres.resize(tres_count_);
  counts.counts_nodes |= kind.order.caps_nodes != 0 && limit.tres == node_tres;
  if ((kind.is_budget || kind.eases_with_time) && !std::exchange(counts.is_timed, true))
    timed_.push_back(&counts);
}

void UsageBook::bill(const AssociationRules& association, Count billing, const RunChange& change) {
  for (AssociationId id = association.id;; id = parents_[id]) {
    billed_[id].count(static_cast<double>(billing), change, change.faded_seconds);
    if (id == root_association) return;
  }
}

void UsageBook::book_until(SimTime calculation) {
  if (calculation <= clock_.last_calculation()) return;
  const UsageBooking booking = clock_.book_until(calculation);
  for (UsageMeter& meter : billed_) meter.book(booking);
  for (UsageCounts* counts : timed_) {
    const UsageBooking own = counts->decays ? booking : booking.without_decay();
    for_each_meter(*counts, [&](UsageMeter& meter) { meter.book(own); });
  }
}

void UsageBook::forget() {
  for (UsageMeter& meter : billed_) meter.booked = 0;
  for (UsageCounts* counts : timed_) for_each_meter(*counts, [](UsageMeter& meter) { meter.booked = 0; });
}

bool UsageBook::advance(SimTime now) {
  if (now < clock_.next_calculation()) return false;
  // A reset comes before the running jobs' last period is booked.
  for (; clock_.next_reset() <= now; clock_.note_reset()) {
    book_until(clock_.calculation_by(clock_.next_reset() - 1));
    forget();
  }
  book_until(clock_.calculation_by(now));
  return true;
}

bool UsageBook::runs_on_spent_budget() const {
  return std::ranges::any_of(
      budgets_, [](const LimitInForce& budget) { return budget.usage->running > 0 && is_spent(budget); });
}

}  // namespace confc::scheduling
