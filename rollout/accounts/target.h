#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "live/accounts.h"
#include "rollout/accounts/state.h"

// What the database should hold, given what it holds and what the files declare.
namespace confc::rollout {

// The kinds of entry of the setting `owns`. A user's associations and WCKeys go with the user.
struct EntryKinds {
  bool qos = false;
  bool accounts = false;
  bool users = false;
  bool reservations = false;

  // From a comma-separated list.
  static EntryKinds named(std::string_view list);
};

AccountsScope of_kinds(AccountsScope scope, EntryKinds kinds);

// The database with every declared entry as it is declared. What the file cannot say, or says of no entry,
// stays. `exact_users` also takes from declared users the WCKeys and coordinators that the file does not
// know.
Accounting with_declared(Accounting live, const Accounting& declared, bool exact_users);

// The database with those entries of the scope that `part` has. The others of the scope go to `absent`.
Accounting with_entries(const Accounting& live, const AccountsScope& scope, const Accounting& part,
                        AccountsScope& absent);

// The TRES on which any entry has a limit.
std::set<std::string> tres_with_limits(const Accounting& accounting);

// The entries that the file does not declare, but for those that every database has.
AccountsScope undeclared_entries(const Accounting& live, const Accounting& declared);

// By name, what needs a QOS or an account from outside the cluster's associations: "partition gpu".
struct OutsideUses {
  std::map<std::string, std::string> qos;
  std::map<std::string, std::string> accounts;
};

// Removes those of `doomed` that nothing needs which stays. Returns the others, each with the reason:
// "QOS high, which partition gpu names".
std::vector<std::string> remove_entries(Accounting& accounting, const AccountsScope& doomed,
                                        OutsideUses uses);

}  // namespace confc::rollout
