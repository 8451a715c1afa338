#pragma once

#include <optional>
#include <vector>

#include "compiler/accounting/model.h"

namespace confc::accounting {

struct AttributeChange {
  Attribute attribute = Attribute::description;
  std::optional<AttributeValue> before;  // empty: not set
  std::optional<AttributeValue> after;

  bool operator==(const AttributeChange&) const = default;
};

// An entry that is added, removed or modified.
template <typename T>
struct EntityChange {
  std::optional<T> before;  // empty: it is added
  std::optional<T> after;   // empty: it is removed
  // Of a modified entry. It may be empty for an account's association that only has another parent.
  std::vector<AttributeChange> attributes;

  const T& entry() const { return after ? *after : *before; }
  bool operator==(const EntityChange&) const = default;
};

// Each list is in order of name or key.
struct AccountingChanges {
  std::vector<EntityChange<Qos>> qos;
  std::vector<EntityChange<Account>> accounts;
  std::vector<EntityChange<User>> users;
  std::vector<EntityChange<Association>> associations;

  bool empty() const { return qos.empty() && accounts.empty() && users.empty() && associations.empty(); }
};

// A field that `after` leaves out is cleared, unless it is not `clearable`, as a description is not. A
// fallback such as Fairshare=1 is the same as no value.
std::vector<AttributeChange> changes_between(const AttributeValues& before, const AttributeValues& after,
                                             Entity entity = Entity::association);

// The entries' own values are compared, not what they inherit. QOS are compared only where both sides list
// them. The QOS `normal`, root's association and the user root are in every database, so a side that leaves
// them out neither adds nor removes them.
AccountingChanges changes_between(const Accounting& before, const Accounting& after);

// Two spellings of one date or node list are the same. What `scontrol show` adds to a reservation is for the
// caller to take away.
std::vector<EntityChange<Reservation>> changes_between(const Reservations& before, const Reservations& after);

}  // namespace confc::accounting
