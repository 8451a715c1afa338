#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/accounting/model.h"

namespace confc::accounting {

// A value that binds an association. A TRES limit has one of these for each association that adds a TRES.
struct ValueInForce {
  Attribute attribute = Attribute::description;
  AttributeValue value;
  const Association* source = nullptr;  // the association itself, or one above it
};

// The associations as a tree, with what each inherits. It refers to the Accounting, which must outlive it.
// An association whose parent is missing, or would close a loop, hangs below root.
class AssociationTree {
 public:
  explicit AssociationTree(const Accounting& accounting);

  const Accounting& accounting() const { return *accounting_; }
  const Association* parent(const Association& association) const;  // null for root's
  // Its users, then its accounts, each by name.
  std::span<const Association* const> children(const Association& association) const;
  // Every association, each after its parent, depth first.
  std::span<const Association* const> top_down() const { return top_down_; }

  // Its own values over those that it inherits, TRES by TRES, as `sacctmgr show assoc` has them. The QOS
  // list has no "+" or "-" left. Grp limits and shares are not inherited, so they are its own.
  AttributeValues effective(const Association& association) const;
  // The same with their sources, followed by the Grp limits above it, which it shares with others.
  std::vector<ValueInForce> in_force(const Association& association) const;

 private:
  std::size_t index_of(const Association& association) const;

  const Accounting* accounting_;
  std::vector<const Association*> parents_;
  std::vector<const Association*> children_;
  std::vector<std::uint32_t> first_child_;
  std::vector<const Association*> top_down_;
};

// The limit of a QOS that takes the place of this one of an association.
Attribute qos_counterpart(Attribute attribute);

// One step of `effective`, for a walk from the top: `above` is the parent's result, or empty for root's.
AttributeValues inherit(const AttributeValues& above, const Association& association);

}  // namespace confc::accounting
