#include "rollout/accounts/default_qos.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "compiler/accounting/tree.h"

namespace confc::rollout {
namespace {

// Only the two fields that matter here, so that walking a large tree stays cheap.
Association with_only_qos(const Association& association) {
  Association bare{association.key, association.parent};
  for (const Attribute attribute : {Attribute::qos, Attribute::default_qos}) {
    if (const auto* value = association.values.find(attribute)) bare.values.set(attribute, *value);
  }
  return bare;
}

// The accounts, and the users that do not simply inherit.
Accounting qos_skeleton(const Accounting& accounting) {
  Accounting skeleton;
  for (const Association& association : accounting.associations) {
    Association bare = with_only_qos(association);
    if (!bare.is_user() || !bare.values.empty()) skeleton.associations.push_back(std::move(bare));
  }
  return skeleton;
}

std::map<AssociationKey, AttributeValues> qos_in_force(const Accounting& accounting) {
  std::map<AssociationKey, AttributeValues> all;
  const accounting::AssociationTree tree(accounting);
  for (const Association* each : tree.top_down()) {
    const Association* parent = tree.parent(*each);
    all.emplace(each->key,
                inherit(parent != nullptr ? all.at(parent->key) : AttributeValues{}, with_only_qos(*each)));
  }
  return all;
}

bool lacks_default(const AttributeValues& in_force) {
  const std::string_view chosen = in_force.text(Attribute::default_qos);
  return !chosen.empty() && std::ranges::count(in_force.names(Attribute::qos), chosen) == 0;
}

// Adds it, or replaces the one of its key.
void put_association(Accounting& accounting, Association association) {
  const auto at = std::ranges::lower_bound(accounting.associations, association.key, {}, &Association::key);
  if (at != accounting.associations.end() && at->key == association.key) {
    *at = std::move(association);
  } else {
    accounting.associations.insert(at, std::move(association));
  }
}

// Users come after their accounts and have nothing below them, so only a change of an account can be refused.
bool can_go_straight(const Accounting& now, const Accounting& wanted) {
  Accounting state = qos_skeleton(now);
  const std::set<AssociationKey> excused = without_their_default(state);
  const accounting::AssociationTree tree(wanted);
  for (const Association* each : tree.top_down()) {
    if (each->is_user()) continue;
    const Association* old = state.find_association(each->key.account);
    const Association bare = with_only_qos(*each);
    if (old != nullptr && *old == bare) continue;
    const bool is_new = old == nullptr;
    put_association(state, bare);
    if (!is_new && !std::ranges::includes(excused, without_their_default(state))) return false;
  }
  return true;
}

NameList joined_lists(NameList one, const NameList& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

// First each list that changes grows to hold both its versions. Accounts then move, defaults are set from the
// bottom and cleared from the top, so that every association goes from its old default straight to its new.
std::vector<Waypoint> careful_waypoints(const Accounting& now, const Accounting& wanted) {
  const auto before = qos_in_force(now);
  const auto after = qos_in_force(wanted);
  NameList defaults;
  for (const Accounting* side : {&now, &wanted}) {
    for (const Association& each : side->associations) {
      if (!each.is_user() && each.values.has(Attribute::default_qos))
        defaults.emplace_back(each.values.text(Attribute::default_qos));
    }
  }
  Accounting widened = now;
  for (Association& each : widened.associations) {
    const Association& goal = *wanted.find_association(each.key.account, each.key.user, each.key.partition);
    const bool moves = each.parent != goal.parent;
    if (!moves && each.values.names(Attribute::qos) == goal.values.names(Attribute::qos)) continue;
    NameList both =
        joined_lists(before.at(each.key).names(Attribute::qos), after.at(each.key).names(Attribute::qos));
    // For a moment it inherits whichever default its new parent has then.
    each.values.set(Attribute::qos, moves ? joined_lists(std::move(both), defaults) : std::move(both));
  }

  Accounting moved = widened;
  moved.accounts = wanted.accounts;
  for (const Association& goal : wanted.associations) {
    if (goal.is_user()) continue;
    const Association* old = widened.find_association(goal.key.account);
    Association next = old != nullptr ? *old : goal;
    next.parent = goal.parent;
    if (old == nullptr)
      next.values.set(Attribute::qos, joined_lists(after.at(goal.key).names(Attribute::qos), defaults));
    put_association(moved, std::move(next));
  }

  Accounting set = moved;
  Accounting cleared = moved;
  for (std::size_t i = 0; i < moved.associations.size(); ++i) {
    const AssociationKey& key = moved.associations[i].key;
    const std::string chosen(
        wanted.find_association(key.account, key.user, key.partition)->values.text(Attribute::default_qos));
    if (!chosen.empty()) set.associations[i].values.set(Attribute::default_qos, chosen);
    cleared.associations[i].values.set(Attribute::default_qos, chosen);
  }
  return {{std::move(widened)}, {std::move(moved)}, {std::move(set), true}, {std::move(cleared)}, {wanted}};
}

}  // namespace

std::set<AssociationKey> without_their_default(const Accounting& accounting) {
  std::set<AssociationKey> keys;
  for (const auto& [key, in_force] : qos_in_force(accounting)) {
    if (lacks_default(in_force)) keys.insert(key);
  }
  return keys;
}

Accounting before_removals(const Accounting& now, Accounting wanted) {
  AccountsState state{std::move(wanted)};
  const AccountsScope leaving = removed_entries({now}, state);
  if (leaving.empty()) return std::move(state.accounting);
  Accounting all = overlaid(std::move(state), leaving, {now}).accounting;
  for (bool mended = true; mended;) {
    mended = false;
    for (const auto& [key, in_force] : qos_in_force(all)) {
      if (!leaving.associations.contains(key) || !lacks_default(in_force)) continue;
      Association next = *all.find_association(key.account, key.user, key.partition);
      next.values.set(Attribute::qos, joined_lists(in_force.names(Attribute::qos),
                                                   {std::string(in_force.text(Attribute::default_qos))}));
      put_association(all, std::move(next));
      mended = true;
    }
  }
  return all;
}

std::vector<Waypoint> waypoints(const Accounting& now, const Accounting& wanted) {
  if (can_go_straight(now, wanted)) return {{wanted}};
  return careful_waypoints(now, wanted);
}

bool edits_inherited(const NameList& qos) {
  return !qos.empty() && (qos.front().starts_with('+') || qos.front().starts_with('-'));
}

bool needs_emptying(const NameList& before, const NameList& after) {
  if (before.empty() || !edits_inherited(after)) return false;
  return !edits_inherited(before) || std::ranges::any_of(before, [&](const std::string& old) {
    return std::ranges::none_of(after,
                                [&](const std::string& each) { return each.substr(1) == old.substr(1); });
  });
}

}  // namespace confc::rollout
