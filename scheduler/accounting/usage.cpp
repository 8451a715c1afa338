#include "scheduler/accounting/usage.h"

#include <algorithm>

namespace confc::scheduling {
namespace {

// Raises each count to that of `past`.
void take_past(const PastUsage& past, const TresCatalog& catalog, UsageCounts& counts) {
  counts.raw = std::max(counts.raw, past.raw);
  counts.wall_seconds = std::max(counts.wall_seconds, past.wall_minutes * 60);
  counts.tres.resize(catalog.size());
  for (const auto& [name, minutes] : past.tres_minutes) {
    if (const auto tres = catalog.find(name))
      counts.tres[*tres].past_seconds = std::max(counts.tres[*tres].past_seconds, minutes * 60);
  }
}

void add_past(const UsageCounts& child, UsageCounts& parent) {
  parent.raw += child.raw;
  parent.wall_seconds += child.wall_seconds;
  parent.tres.resize(std::max(parent.tres.size(), child.tres.size()));
  for (std::size_t tres = 0; tres < child.tres.size(); ++tres)
    parent.tres[tres].past_seconds += child.tres[tres].past_seconds;
}

}  // namespace

Count UsageCounts::run_minutes(TresIndex index, SimTime now) const {
  const double seconds = tres[index].run_ends - tres[index].run_rate * static_cast<double>(now);
  return static_cast<Count>(std::clamp<double>(seconds / 60, 0, boundless));
}

void UsageCounts::count_run(const Allocation& allocation, const TresCounts& counts, double usage_factor,
                            SimTime end, int sign) {
  running += sign;
  for (std::size_t index = 0; index < tres.size(); ++index) {
    TresUsage& usage = tres[index];
    const double rate = sign * usage_factor * static_cast<double>(counts[index]);
    usage.held += sign * counts[index];
    // Rounding errors end with the last job.
    usage.run_rate = running == 0 ? 0 : usage.run_rate + rate;
    usage.run_ends = running == 0 ? 0 : usage.run_ends + rate * static_cast<double>(end);
  }
  if (!counts_nodes) return;
  for (const NodeShare& share : allocation.nodes) {
    if (sign > 0) {
      ++jobs_on_node[share.node];
    } else if (--jobs_on_node[share.node] == 0) {
      jobs_on_node.erase(share.node);
    }
  }
}

UsageBook::UsageBook(const AccountRules& rules, const TresCatalog& tres, const StartingState& start)
    : tres_count_(tres.size()), associations_(rules.associations.size()), qos_(rules.qos.size()) {
  for (const auto& [name, past] : start.qos_usage) {
    if (const QosRules* qos = rules.find_qos(name)) take_past(past, tres, qos_[qos->id]);
  }
  if (start.association_usage.empty()) return;
  for (auto association = rules.associations.rbegin(); association != rules.associations.rend();
       ++association) {
    UsageCounts& counts = associations_[association->id];
    const auto past = start.association_usage.find(association->source->key);
    if (past != start.association_usage.end()) take_past(past->second, tres, counts);
    if (association->id != root_association) add_past(counts, associations_[association->parent]);
  }
}

UsageCounts& UsageBook::counts_for(const LimitInForce& limit, const AssociationRules& association,
                                   const AssociationRules& level) {
  const std::uint64_t qos = std::uint64_t{limit.holder} << 32U;
  UsageCounts* counts = &associations_[level.id];
  if (limit.limit->scope == LimitScope::qos) counts = &qos_[limit.holder];
  if (limit.limit->scope == LimitScope::qos_per_account) counts = &qos_accounts_[qos | association.account];
  if (limit.limit->scope == LimitScope::qos_per_user) counts = &qos_users_[qos | association.user];
  if (accounting::facts_of(limit.limit->attribute).kind == accounting::AttributeKind::tres)
    counts->tres.resize(tres_count_);
  counts->counts_nodes |= limit.limit->order.caps_nodes != 0 && limit.tres == node_tres;
  return *counts;
}

}  // namespace confc::scheduling
