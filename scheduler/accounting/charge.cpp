#include "scheduler/accounting/charge.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;
using accounting::QosFlag;

// A limit, and where it stands: the first QOS, the second, the job's association, and then each above that.
struct PlacedLimit {
  LimitInForce limit;
  std::uint32_t level = 0;
};
constexpr std::uint32_t association_level = 2;

bool is_set_above(std::span<const PlacedLimit> all, std::uint32_t level, Attribute attribute,
                  TresIndex tres) {
  return std::ranges::any_of(all, [&](const PlacedLimit& other) {
    return other.level < level && other.limit.limit->attribute == attribute && other.limit.tres == tres;
  });
}

// A QOS sets aside the same limit of the second QOS and of every association, even with a higher value.
bool is_overridden(std::span<const PlacedLimit> all, const PlacedLimit& placed) {
  const AccountingLimit& limit = *placed.limit.limit;
  const std::uint32_t level = std::min(placed.level, association_level);
  return is_set_above(all, level, limit.attribute, placed.limit.tres) ||
         std::ranges::any_of(limit.gives_way_to, [&](const std::optional<Attribute>& other) {
           return other && is_set_above(all, level, *other, placed.limit.tres);
         });
}

bool is_skipped_on_submission(const Policy& policy, std::span<const PlacedLimit> all,
                              const PlacedLimit& placed) {
  const LimitInForce& limit = placed.limit;
  const Attribute attribute = limit.limit->attribute;
  if (limit.limit->only_nearest_refuses) return is_set_above(all, placed.level, attribute, limit.tres);
  const bool is_paired = attribute == Attribute::grp_tres || attribute == Attribute::max_tres_per_user;
  return is_paired && placed.level == 1 && policy.pairs_group_and_user_tres &&
         (is_set_above(all, 1, Attribute::grp_tres, limit.tres) ||
          is_set_above(all, 1, Attribute::max_tres_per_user, limit.tres));
}

std::vector<LimitInForce> in_order(std::vector<PlacedLimit>& limits, std::uint8_t LimitOrder::* stage) {
  std::ranges::sort(limits, {}, [&](const PlacedLimit& placed) {
    // MaxTRESPerUser and GrpTRES share a place on submission, and the first is named.
    return std::tuple(placed.level, placed.limit.limit->order.*stage, placed.limit.tres,
                      -static_cast<int>(placed.limit.limit->scope));
  });
  std::vector<LimitInForce> ordered;
  const auto is_checked = [&](const PlacedLimit& placed) { return placed.limit.limit->order.*stage != 0; };
  ordered.reserve(static_cast<std::size_t>(std::ranges::count_if(limits, is_checked)));
  for (const PlacedLimit& placed : limits) {
    if (is_checked(placed)) ordered.push_back(placed.limit);
  }
  return ordered;
}

std::optional<LimitInForce> lowest_node_limit(const std::vector<LimitInForce>& limits) {
  const auto rank = [](const LimitInForce& limit) {
    return std::pair(limit.value, limit.is_of_qos() ? limit.limit->order.caps_nodes : 255);
  };
  std::optional<LimitInForce> lowest;
  bool qos_caps_jobs = false;
  for (const LimitInForce& limit : limits) {
    if (limit.limit->order.caps_nodes == 0 || limit.tres != node_tres) continue;
    qos_caps_jobs |= limit.is_of_qos() && limit.limit->attribute != Attribute::grp_tres;
    if (limit.limit->scope == LimitScope::association && qos_caps_jobs) continue;
    // Slurm looks no further up the tree than to the first GrpTRES that lowers the count.
    if (lowest && lowest->limit->scope == LimitScope::account_tree &&
        limit.limit->scope == LimitScope::account_tree)
      break;
    if (!lowest || rank(limit) < rank(*lowest)) lowest = limit;
  }
  return lowest;
}

void share_time_cut(std::vector<LimitInForce>& limits) {
  auto walls =
      limits | std::views::filter([](const LimitInForce& limit) {
        const Attribute attribute = limit.limit->attribute;
        return !limit.is_of_qos() && (attribute == Attribute::grp_wall || attribute == Attribute::max_wall);
      });
  std::optional<Count> cut;
  for (const LimitInForce& limit : walls) {
    // Only the job's own association has a MaxWall here, and its GrpWall alone can come before that.
    if (!cut || limit.limit->attribute == Attribute::max_wall)
      cut = std::min(cut.value_or(boundless), limit.value);
  }
  for (LimitInForce& limit : walls) limit.cuts_time_to = cut;
}

bool binds(const JobCharge& charge, LimitScope scope) {
  if (!charge.stands_in) return true;
  if (scope == LimitScope::qos_per_account) return !charge.account.empty();
  return scope == LimitScope::qos || scope == LimitScope::account_tree;
}

}  // namespace

std::array<const QosRules*, 2> JobCharge::qos_in_order() const {
  if (!qos || !partition_qos || qos == partition_qos) return {qos ? qos : partition_qos, nullptr};
  return qos->has(QosFlag::over_part_qos) ? std::array{qos, partition_qos} : std::array{partition_qos, qos};
}

bool JobCharge::counts_against(const LimitInForce& limit) const {
  return std::ranges::find(counted_in, limit.usage) != counted_in.end();
}

bool is_anonymous(const AccountRules& rules, const JobOwner& owner) {
  return std::ranges::all_of(owner.user, is_digit) &&
         !(rules.is_known() && rules.source().find_user(owner.user));
}

bool is_below_threshold(const Cluster& cluster, const JobCharge& charge, double priority) {
  return charge.min_priority > 0 && cluster.plugins.priority == PriorityPlugin::multifactor &&
         priority < static_cast<double>(*charge.min_priority);
}

void bind_limits(const SiteRules& site, const AccountRules& rules, UsageBook& usage, JobCharge& charge) {
  if (!charge.association || !site.cluster.flags.enforce.limits) return;
  const std::array<const QosRules*, 2> both = charge.qos_in_order();
  std::vector<PlacedLimit> all;
  all.reserve(16);
  std::optional<double> limit_factor;
  const auto add = [&](LimitInForce limit, std::uint32_t level, const AssociationRules& where) {
    if (!binds(charge, limit.limit->scope)) return;
    if (limit.limit->counts_others) {
      UsageCounts& counts = usage.counts_for(limit, *charge.association, where);
      limit.usage = &counts;
      if (!charge.counts_against(limit)) charge.counted_in.push_back(&counts);
    }
    all.push_back({limit, level});
  };
  charge.denies_on_limit = !both[0];
  for (std::uint32_t level = 0; level < both.size() && both[level]; ++level) {
    charge.denies_on_limit |= both[level]->has(QosFlag::deny_on_limit);
    if (!limit_factor) limit_factor = both[level]->limit_factor;
    if (!charge.min_priority) charge.min_priority = both[level]->min_priority;
    for (const LimitInForce& limit : both[level]->limits) add(limit, level, *charge.association);
  }
  if (!charge.min_priority) charge.min_priority = charge.association->min_priority;
  std::uint32_t level = association_level;
  for (const AssociationRules* at = charge.association;; at = &rules.associations[at->parent], ++level) {
    for (const LimitInForce& limit : at->limits) {
      if (at == charge.association || limit.limit->scope == LimitScope::account_tree) add(limit, level, *at);
    }
    if (at->id == root_association) break;
  }

  std::vector<PlacedLimit> kept;
  kept.reserve(all.size());
  std::ranges::copy_if(all, std::back_inserter(kept),
                       [&](const PlacedLimit& placed) { return !is_overridden(all, placed); });
  // Only the LimitFactor of the first QOS bears on how many nodes are sought.
  const bool scales_cap = !limit_factor || both[0]->limit_factor;
  if (!scales_cap) charge.node_cap = lowest_node_limit(in_order(kept, &LimitOrder::after_selection));
  for (PlacedLimit& placed : kept) {
    LimitInForce& limit = placed.limit;
    if (limit.limit->is_scaled && limit_factor > 0)
      limit.value =
          static_cast<Count>(std::min<double>(static_cast<double>(limit.value) * *limit_factor, boundless));
  }
  charge.before_selection = in_order(kept, &LimitOrder::before_selection);
  share_time_cut(charge.before_selection);
  charge.after_selection = in_order(kept, &LimitOrder::after_selection);
  if (scales_cap) charge.node_cap = lowest_node_limit(charge.after_selection);
  std::erase_if(
      kept, [&](const PlacedLimit& placed) { return is_skipped_on_submission(site.policy, all, placed); });
  charge.on_submission = in_order(kept, &LimitOrder::on_submission);
}

}  // namespace confc::scheduling
