#include "scheduler/accounting/account_rules.h"

#include <algorithm>
#include <set>
#include <string>

#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;
using accounting::AttributeValues;
using accounting::QosFlag;
using AccountingLimits = std::span<const AccountingLimit* const>;

// Adds the limits that `values` set. One that is there already, by inheritance, gets the new value.
void read_limits(const AttributeValues& values, std::uint32_t holder, bool is_qos, const TresCatalog& catalog,
                 AccountingLimits known, std::vector<LimitInForce>& limits) {
  const auto put = [&](const AccountingLimit* limit, std::uint64_t value, TresIndex tres) {
    std::erase_if(limits, [&](const LimitInForce& old) { return old.limit == limit && old.tres == tres; });
    limits.push_back({limit, bounded(value), nullptr, holder, tres, catalog.kind(tres)});
  };
  for (const AttributeValues::Item& item : values) {
    for (const AccountingLimit* limit : known) {
      if (limit->attribute != item.attribute || (limit->scope < LimitScope::account_tree) != is_qos) continue;
      if (const auto number = values.number(item.attribute)) put(limit, *number, 0);
      for (const accounting::TresAmount& amount : values.tres(item.attribute)) {
        if (const auto tres = catalog.find(amount.name)) put(limit, amount.count, *tres);
      }
    }
  }
}

std::optional<Count> count_of(const AttributeValues& values, Attribute attribute) {
  const auto number = values.number(attribute);
  return number ? std::optional(bounded(*number)) : std::nullopt;
}

// Under the flag Relative, TRES limits are percentages.
void make_absolute(QosRules& qos, const TresCounts& capacity) {
  for (LimitInForce& limit : qos.limits) {
    if (accounting::facts_of(limit.limit->attribute).kind == accounting::AttributeKind::tres)
      limit.value = std::min<Count>(limit.value, 100) * capacity[limit.tres] / 100;
  }
}

void rank_by_preemption(std::vector<QosRules>& all) {
  for (QosRules& qos : all) qos.preemption_rank = highest_preemption_rank;
  for (std::size_t round = 0; round < std::min<std::size_t>(all.size(), highest_preemption_rank); ++round) {
    for (const QosRules& qos : all) {
      for (const QosId victim : qos.preempts) {
        if (victim != qos.id && qos.preemption_rank > 0)
          all[victim].preemption_rank = std::min(all[victim].preemption_rank, qos.preemption_rank - 1);
      }
    }
  }
}

// `normal` is in every database. A dump without QOS lines tells of the others only by naming them.
std::vector<accounting::Qos> implied_qos(const Cluster& cluster) {
  const accounting::Accounting& all = *cluster.accounting;
  std::set<std::string> names{std::string(accounting::normal_qos)};
  if (!all.lists_qos) {
    for (const accounting::Association& association : all.associations) {
      for (const std::string& name : association.values.names(Attribute::qos))
        names.insert(name.substr(name.starts_with('+') || name.starts_with('-') ? 1 : 0));
    }
    for (const Partition& partition : cluster.partitions) {
      for (const std::string_view name : split(partition.settings.text("QOS"))) names.insert(to_lower(name));
    }
  }
  std::vector<accounting::Qos> implied;
  for (const std::string& name : names) {
    if (!all.find_qos(name)) implied.push_back({.name = name});
  }
  return implied;
}

}  // namespace

AccountRules::AccountRules(const SiteRules& site, const TresCatalog& tres, AccountingLimits limits)
    : partition_qos(site.partitions.size()) {
  const Cluster& cluster = site.cluster;
  if (!cluster.plugins.slurmdbd || !cluster.accounting || cluster.accounting->associations.empty()) return;
  source_ = cluster.accounting.get();
  if (!cluster.flags.enforce.limits) limits = {};
  read_qos(site, tres, limits);
  read_associations(tres, limits);
}

void AccountRules::read_qos(const SiteRules& site, const TresCatalog& tres, AccountingLimits limits) {
  implied_qos_ = implied_qos(site.cluster);
  for (const accounting::Qos& source : source_->qos) qos.push_back({.source = &source});
  for (const accounting::Qos& source : implied_qos_) qos.push_back({.source = &source});
  std::ranges::sort(qos, {}, &QosRules::name);
  for (QosId id = 0; id < qos.size(); ++id) qos[id].id = id;

  for (QosRules& rules : qos) {
    const AttributeValues& values = rules.source->values;
    for (unsigned flag = 0; flag <= static_cast<unsigned>(QosFlag::usage_factor_safe); ++flag)
      rules.flags |= rules.source->has(static_cast<QosFlag>(flag)) ? 1U << flag : 0;
    read_limits(values, rules.id, true, tres, limits, rules.limits);
    rules.priority = count_of(values, Attribute::priority).value_or(0);
    rules.usage_factor = values.factor(Attribute::usage_factor).value_or(1);
    rules.limit_factor = values.factor(Attribute::limit_factor);
    rules.min_priority = count_of(values, Attribute::min_prio_threshold);
    for (const std::string& name : values.names(Attribute::preempt)) {
      if (const QosRules* victim = find_qos(name)) rules.preempts.push_back(victim->id);
    }
  }
  if (site.cluster.plugins.preempt == PreemptPlugin::qos) rank_by_preemption(qos);

  for (std::uint32_t partition = 0; partition < site.partitions.size(); ++partition) {
    const PartitionRules& rules = site.partitions[partition];
    partition_qos[partition] = find_qos(to_lower(rules.partition->settings.text("QOS")));
    if (!partition_qos[partition]) continue;
    QosRules& own = qos[partition_qos[partition]->id];
    if (own.has(QosFlag::relative) && !own.serves_partition)
      make_absolute(own, tres.capacity(rules.nodes, partition));
    own.serves_partition = true;
  }
  for (QosRules& rules : qos) {
    if (rules.has(QosFlag::relative) && !rules.serves_partition)
      make_absolute(rules, tres.capacity(Bits(site.node_count(), true), std::nullopt));
  }
}

void AccountRules::read_associations(const TresCatalog& tres, AccountingLimits limits) {
  const accounting::AssociationTree tree(*source_);
  const auto id_of = [&](const accounting::Association* association) -> AssociationId& {
    return ids_[static_cast<std::size_t>(association - source_->associations.data())];
  };
  ids_.resize(source_->associations.size());
  associations.reserve(ids_.size());
  std::unordered_map<std::string_view, std::uint32_t> users;
  for (const accounting::Association* source : tree.top_down()) {
    const auto id = id_of(source) = static_cast<AssociationId>(associations.size());
    const accounting::Association* above = tree.parent(*source);
    // It begins as a copy of its parent, less what is not inherited.
    AssociationRules rules = above ? associations[id_of(above)] : AssociationRules{};
    std::erase_if(rules.limits,
                  [](const LimitInForce& limit) { return limit.limit->scope == LimitScope::account_tree; });
    rules.source = source;
    rules.parent = std::exchange(rules.id, id);
    if (source->is_user()) {
      rules.user =
          users.try_emplace(source->key.user, static_cast<std::uint32_t>(users.size())).first->second;
    } else {
      rules.account = id;
    }

    const AttributeValues& values = source->values;
    read_limits(values, id, false, tres, limits, rules.limits);
    rules.shares = values.number(Attribute::fairshare).value_or(1);
    rules.priority = count_of(values, Attribute::priority).value_or(rules.priority);
    if (const auto least = count_of(values, Attribute::min_prio_threshold)) rules.min_priority = least;
    if (const QosRules* named = find_qos(values.text(Attribute::default_qos))) rules.default_qos = named->id;
    if (!above || values.has(Attribute::qos)) {
      std::vector<QosId>& allowed = qos_lists_[id];
      const AttributeValues effective = tree.effective(*source);
      for (const std::string& name : effective.names(Attribute::qos)) {
        if (const QosRules* named = find_qos(name)) allowed.push_back(named->id);
      }
      if (!above && !values.has(Attribute::qos)) allowed = {find_qos(accounting::normal_qos)->id};
      rules.allowed_qos = &allowed;
    }
    associations.push_back(std::move(rules));
  }
}

const QosRules* AccountRules::find_qos(std::string_view name) const {
  const auto found = std::ranges::lower_bound(qos, name, {}, &QosRules::name);
  return found != qos.end() && found->name() == name ? &*found : nullptr;
}

const AssociationRules* AccountRules::find_association(std::string_view account, std::string_view user,
                                                       std::string_view partition) const {
  const accounting::Association* found = source_->find_association(account, user, partition);
  return found ? &associations[ids_[static_cast<std::size_t>(found - source_->associations.data())]]
               : nullptr;
}

bool AccountRules::is_within(const AssociationRules& association, std::string_view account) const {
  for (const AssociationRules* at = &association;; at = &associations[at->parent]) {
    if (iequals(at->source->key.account, account)) return true;
    if (at->id == root_association) return false;
  }
}

}  // namespace confc::scheduling
