#include "compiler/accounting/tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace confc::accounting {
namespace {

NameList inherit_qos(const NameList& above, const NameList& own) {
  const auto is_edit = [](const std::string& name) { return name.starts_with('+') || name.starts_with('-'); };
  NameList usable = std::ranges::all_of(own, is_edit) ? above : NameList{};
  for (const std::string& name : own) {
    if (!name.starts_with('-')) usable.push_back(name.starts_with('+') ? name.substr(1) : name);
  }
  std::erase_if(usable, [&](const std::string& name) { return std::ranges::binary_search(own, "-" + name); });
  return usable;
}

// Cuts each loop at the association where it is first met again.
void break_loops(std::span<const Association> all, std::vector<const Association*>& parents,
                 const Association* root) {
  std::vector<std::size_t> reached_from(all.size(), all.size());
  for (std::size_t start = 0; start < all.size(); ++start) {
    std::size_t at = start;
    while (reached_from[at] == all.size() && parents[at] != nullptr) {
      reached_from[at] = start;
      at = static_cast<std::size_t>(parents[at] - all.data());
    }
    if (reached_from[at] == start && parents[at] != nullptr) parents[at] = root;
  }
}

}  // namespace

Attribute qos_counterpart(Attribute attribute) {
  if (attribute == Attribute::max_jobs) return Attribute::max_jobs_per_user;
  if (attribute == Attribute::max_jobs_accrue) return Attribute::max_jobs_accrue_per_user;
  return attribute == Attribute::max_submit_jobs ? Attribute::max_submit_jobs_per_user : attribute;
}

AttributeValues inherit(const AttributeValues& above, const Association& association) {
  AttributeValues values = association.values;
  for (const auto& [attribute, value] : above) {
    const AttributeFacts& facts = facts_of(attribute);
    if (!facts.inherited || attribute == Attribute::qos) continue;
    if (!values.has(attribute)) {
      values.set(attribute, value);
    } else if (facts.kind == AttributeKind::tres) {
      TresAmounts amounts = std::get<TresAmounts>(value);
      for (const TresAmount& own : values.tres(attribute)) set_amount(amounts, own.name, own.count);
      values.set(attribute, std::move(amounts));
    }
  }
  static const NameList of_a_new_cluster{std::string(normal_qos)};
  values.set(Attribute::qos,
             inherit_qos(association.is_root() ? of_a_new_cluster : above.names(Attribute::qos),
                         association.values.names(Attribute::qos)));
  return values;
}

AssociationTree::AssociationTree(const Accounting& accounting)
    : accounting_(&accounting), first_child_(accounting.associations.size() + 1) {
  const std::vector<Association>& all = accounting.associations;
  const Association* root = accounting.find_association(root_account);
  const Association* last_account = nullptr;
  parents_.reserve(all.size());
  for (const Association& association : all) {
    if (!association.is_user()) last_account = &association;
    // An account's users follow it.
    const bool follows = association.is_user() && last_account != nullptr &&
                         last_account->key.account == association.key.account;
    const Association* above = follows ? last_account : accounting.find_association(association.above());
    parents_.push_back(association.is_root() ? nullptr : above != nullptr ? above : root);
  }
  break_loops(all, parents_, root);

  for (const Association* above : parents_) {
    if (above != nullptr) ++first_child_[index_of(*above) + 1];
  }
  std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
  children_.resize(first_child_.back());
  std::vector<std::uint32_t> next = first_child_;
  std::vector<const Association*> pending;
  for (const bool users : {true, false}) {
    for (const Association& association : all) {
      if (association.is_user() != users) continue;
      const Association* above = parent(association);
      above != nullptr ? void(children_[next[index_of(*above)]++] = &association)
                       : pending.push_back(&association);
    }
  }
  top_down_.reserve(all.size());
  while (!pending.empty()) {
    top_down_.push_back(pending.back());
    pending.pop_back();
    const auto below = children(*top_down_.back());
    pending.insert(pending.end(), below.rbegin(), below.rend());
  }
}

std::size_t AssociationTree::index_of(const Association& association) const {
  return static_cast<std::size_t>(&association - accounting_->associations.data());
}

const Association* AssociationTree::parent(const Association& association) const {
  return parents_[index_of(association)];
}

std::span<const Association* const> AssociationTree::children(const Association& association) const {
  const std::size_t index = index_of(association);
  return std::span(children_).subspan(first_child_[index], first_child_[index + 1] - first_child_[index]);
}

AttributeValues AssociationTree::effective(const Association& association) const {
  std::vector<const Association*> line;
  for (const Association* at = &association; at != nullptr; at = parent(*at)) line.push_back(at);
  AttributeValues values;
  for (auto at = line.rbegin(); at != line.rend(); ++at) values = inherit(values, **at);
  return values;
}

std::vector<ValueInForce> AssociationTree::in_force(const Association& association) const {
  std::vector<ValueInForce> found;
  for (const auto& [attribute, value] : effective(association)) {
    const Association* source = &association;
    if (facts_of(attribute).kind != AttributeKind::tres) {
      while (!source->values.has(attribute) && parent(*source) != nullptr) source = parent(*source);
      found.push_back({attribute, value, source});
      continue;
    }
    for (TresAmounts left = std::get<TresAmounts>(value); !left.empty(); source = parent(*source)) {
      TresAmounts here;
      TresAmounts further_up;
      for (TresAmount& amount : left)
        (amount_of(source->values.tres(attribute), amount.name) ? here : further_up)
            .push_back(std::move(amount));
      if (!here.empty()) found.push_back({attribute, std::move(here), source});
      left = std::move(further_up);
    }
  }
  for (const Association* above = parent(association); above != nullptr; above = parent(*above)) {
    for (const auto& [attribute, value] : above->values) {
      if (facts_of(attribute).is_limit && !facts_of(attribute).inherited)
        found.push_back({attribute, value, above});
    }
  }
  return found;
}

}  // namespace confc::accounting
