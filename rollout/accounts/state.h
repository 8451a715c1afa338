#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "compiler/accounting/model.h"

// The part of a cluster that is in no file on its hosts: what slurmdbd keeps, and the reservations.
namespace confc::rollout {

using accounting::Accounting;
using accounting::Association;
using accounting::AssociationKey;
using accounting::Attribute;
using accounting::AttributeValues;
using accounting::NameList;

struct AccountsState {
  Accounting accounting;
  accounting::Reservations reservations;
};

// Names some entries, whether or not they exist.
struct AccountsScope {
  std::set<std::string> qos;
  std::set<std::string> accounts;
  std::set<std::string> users;
  std::set<AssociationKey> associations;
  std::set<std::string> reservations;

  bool in_database() const {
    return !qos.empty() || !accounts.empty() || !users.empty() || !associations.empty();
  }
  bool empty() const { return !in_database() && reservations.empty(); }
  std::size_t size() const;
  void add(const AccountsScope& more);
  // "QOS high", "user ann in physics". An account or a user is not named again beside its association.
  std::vector<std::string> describe() const;
};

// Their names, printable: "QOS high, account physics and 3 more".
std::string some_entries(const AccountsScope& scope, std::size_t most = 5);

// A change, as the journal keeps it. Each side holds those entries of the scope that exist there.
struct AccountsEdit {
  AccountsScope scope;
  AccountsState before;
  AccountsState after;
};

AccountsState within(const AccountsState& state, const AccountsScope& scope);
// `base`, with the entries of the scope as `part` has them.
AccountsState overlaid(AccountsState base, const AccountsScope& scope, const AccountsState& part);

// The entries of the database that are not as `wanted` has them. A field that cannot be cleared, such as a
// description, counts only where `wanted` has it.
AccountsScope differences(const Accounting& now, const Accounting& wanted);
// The entries that `now` has and `wanted` lacks.
AccountsScope removed_entries(const AccountsState& now, const AccountsState& wanted);

}  // namespace confc::rollout
