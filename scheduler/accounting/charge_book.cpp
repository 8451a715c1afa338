#include "scheduler/accounting/charge_book.h"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;

tl::unexpected<Error> invalid_account(std::string detail) {
  return fail(Error{.cause = "Invalid account or account/partition combination specified",
                    .remedy = std::move(detail)});
}

tl::unexpected<Error> invalid_qos(std::string detail) {
  return fail(Error{.cause = "Invalid qos specification", .remedy = std::move(detail)});
}

// An association for the partition comes before the user's general one.
const AssociationRules* users_association(const AccountRules& rules, std::string_view account,
                                          std::string_view user, std::string_view partition) {
  const AssociationRules* own = rules.find_association(account, user, partition);
  return own ? own : rules.find_association(account, user);
}

Result<void> find_stand_in(const ClusterPolicy& policy, JobCharge& charge) {
  const AccountRules& rules = policy.accounts;
  charge.association =
      charge.account.empty() ? &rules.associations.front() : rules.find_association(charge.account);
  if (charge.association || !policy.site.cluster.flags.enforce.associations) return {};
  return invalid_account(fmt::format("there is no account `{}`", charge.account));
}

Result<void> find_association(const ClusterPolicy& policy, const accounting::User* user, JobCharge& charge) {
  const AccountRules& rules = policy.accounts;
  const std::string& name = charge.owner->user;
  const std::string partition = to_lower(policy.site.cluster.partitions[charge.partition].name);
  const std::string_view by_default = user ? std::string_view(user->default_account()) : std::string_view();
  const std::string wanted = charge.account.empty() ? std::string(by_default) : charge.account;
  const bool is_enforced = policy.site.cluster.flags.enforce.associations;
  charge.association = users_association(rules, wanted, name, partition);
  // Where associations are not enforced, a wrong account silently becomes the default one.
  if (!charge.association && !is_enforced)
    charge.association = users_association(rules, by_default, name, partition);
  charge.account = charge.association ? charge.association->source->key.account : wanted;
  if (charge.association || !is_enforced || charge.is_root()) return {};
  if (!user) return invalid_account(fmt::format("there is no user `{}` in the accounts", name));
  if (!rules.find_association(wanted))
    return invalid_account(fmt::format("there is no account `{}`", wanted));
  return invalid_account(fmt::format("user `{}` has no association with account `{}` for partition `{}`",
                                     name, wanted, partition));
}

bool may_use(const AssociationRules& association, QosId qos) {
  return std::ranges::binary_search(*association.allowed_qos, qos);
}

// A job with no user may have any QOS that some user of its account has.
bool may_use(const AccountRules& rules, const JobCharge& charge, QosId qos) {
  if (may_use(*charge.association, qos)) return true;
  if (!charge.stands_in) return false;
  return charge.account.empty() ||
         std::ranges::any_of(rules.associations, [&](const AssociationRules& other) {
           return other.account == charge.association->id && may_use(other, qos);
         });
}

const QosRules& default_qos(const AccountRules& rules, const AssociationRules* association) {
  if (association && association->default_qos && may_use(*association, *association->default_qos))
    return rules.qos[*association->default_qos];
  if (association && association->allowed_qos->size() == 1)
    return rules.qos[association->allowed_qos->front()];
  const auto of_cluster = rules.associations.front().default_qos;
  return of_cluster ? rules.qos[*of_cluster] : *rules.find_qos(accounting::normal_qos);
}

Result<void> check_qos(const ClusterPolicy& policy, const JobCharge& charge, const QosRules& qos) {
  const AccountRules& rules = policy.accounts;
  if (qos.has(accounting::QosFlag::relative) && qos.serves_partition)
    return invalid_qos(
        fmt::format("QOS `{}` is Relative and a partition's, so no job may name it", qos.name()));
  if (!policy.site.cluster.flags.enforce.qos || !charge.association || may_use(rules, charge, qos.id))
    return {};
  std::vector<std::string> names;
  for (const QosId allowed : *charge.association->allowed_qos) names.push_back(rules.qos[allowed].name());
  return invalid_qos(fmt::format("{} may use {}, not `{}`", to_string(charge.association->source->key),
                                 names.empty() ? "no QOS" : "QOS " + join(names), qos.name()));
}

// Null stands for a QOS that does not exist, where that is let through.
Result<std::vector<const QosRules*>> qos_named(const ClusterPolicy& policy, const JobCharge& charge) {
  const std::string given = to_lower(charge.owner->qos);
  if (given.empty()) return std::vector{&default_qos(policy.accounts, charge.association)};
  const std::vector<std::string_view> names =
      policy.site.policy.takes_qos_lists ? split(given) : std::vector<std::string_view>{given};
  std::vector<const QosRules*> all;
  for (const std::string_view name : names) {
    const QosRules* qos = policy.accounts.find_qos(name);
    if (!qos && (policy.site.cluster.flags.enforce.qos || names.size() > 1))
      return invalid_qos(fmt::format("there is no QOS `{}`", name));
    if (std::ranges::find(all, qos) == all.end()) all.push_back(qos);
  }
  if (all.size() < 2 && policy.site.policy.takes_qos_lists && given.find(',') != given.npos)
    return invalid_qos("a list of QOS needs two different names");
  std::ranges::stable_sort(all, {}, [](const QosRules* qos) { return qos ? -qos->priority : 0; });
  return all;
}

Result<void> check_wckey(const ClusterPolicy& policy, const accounting::User* user, const JobOwner& owner) {
  if (!user || !policy.site.cluster.flags.enforce.wckeys) return {};
  const std::string_view by_default = user->values.text(Attribute::default_wckey);
  const std::string key = to_lower(owner.wckey);
  if (key.empty() ? !by_default.empty()
                  : key == by_default || std::ranges::count(user->values.names(Attribute::wckeys), key) > 0)
    return {};
  return fail(Error{.cause = "Invalid wckey specification",
                    .remedy = key.empty() ? fmt::format("user `{}` has no DefaultWCKey", user->name)
                                          : fmt::format("user `{}` has no WCKey `{}`", user->name, key)});
}

std::optional<std::vector<std::string>> groups_of(const StartingState& start, const JobOwner& owner) {
  const auto known = start.groups.find(owner.user);
  if (known == start.groups.end() && owner.group.empty()) return std::nullopt;
  std::vector<std::string> groups = known == start.groups.end() ? std::vector<std::string>() : known->second;
  for (const std::string_view name : split(owner.group)) groups.emplace_back(name);
  return groups;
}

// Sets the association, and returns the QOS.
Result<std::vector<const QosRules*>> identify(const ClusterPolicy& policy, JobCharge& charge,
                                              bool is_lenient) {
  if (!policy.accounts.is_known()) return std::vector<const QosRules*>{nullptr};
  const accounting::User* user = policy.accounts.source().find_user(charge.owner->user);
  charge.is_operator |= user && user->values.has(Attribute::admin_level);
  Result<void> checked =
      charge.stands_in ? find_stand_in(policy, charge) : find_association(policy, user, charge);
  if (!checked && !is_lenient) return fail(checked.error());
  auto all = qos_named(policy, charge);
  if (is_lenient) return all.value_or(std::vector<const QosRules*>{nullptr});
  for (std::size_t at = 0; all && at < all->size(); ++at) {
    if (const QosRules* qos = (*all)[at]) checked = check_qos(policy, charge, *qos);
    if (!checked) all = fail(checked.error());
  }
  if (!all && !loses_faulty_list(policy.site, *charge.owner)) return all;
  if (checked = check_wckey(policy, user, *charge.owner); !checked) return fail(checked.error());
  return all.value_or(std::vector<const QosRules*>{nullptr});
}

}  // namespace

bool loses_faulty_list(const SiteRules& site, const JobOwner& owner) {
  return !site.cluster.flags.enforce.qos && owner.qos.find(',') != std::string::npos;
}

const ChargeBook::Charges& ChargeBook::look_up(const JobOwner& owner, std::uint32_t partition, Way way) {
  auto& [kept_owner, known] = *known_.try_emplace(owner).first;
  for (const KnownCharges& entry : known) {
    if (entry.partition == partition && entry.way == way) return entry.charges;
  }
  known.push_back({partition, way, resolve(kept_owner, partition, way)});
  return known.back().charges;
}

ChargeBook::Charges ChargeBook::resolve(const JobOwner& owner, std::uint32_t partition, Way way) {
  JobCharge common{.owner = &owner,
                   .partition = partition,
                   .partition_qos = policy_.accounts.partition_qos[partition],
                   .account = to_lower(owner.account),
                   .groups = groups_of(policy_.start, owner)};
  common.stands_in = is_anonymous(policy_.accounts, owner);
  common.is_operator = common.is_root();
  auto all = identify(policy_, common, way == Way::lenient);
  if (!all) return fail(all.error());
  if (way == Way::without_qos) all->assign(1, nullptr);
  std::vector<const JobCharge*> charges;
  for (const QosRules* qos : *all) {
    JobCharge& charge = charges_.emplace_back(common);
    charge.qos = qos;
    charge.forbidden = limits_.check_access(charge);
    bind_limits(policy_.site, policy_.accounts, policy_.usage, charge);
    charges.push_back(&charge);
  }
  return charges;
}

}  // namespace confc::scheduling
