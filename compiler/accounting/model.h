#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/accounting/values.h"

// What slurmdbd keeps for one cluster, and the cluster's reservations: from files or from the live cluster.
namespace confc::accounting {

inline constexpr std::string_view accounts_file_name = "accounts.cfg";
inline constexpr std::string_view reservations_file_name = "reservations.cfg";
inline constexpr std::string_view root_account = "root";
// Every database begins with it, and a cluster that names no QOS allows this one.
inline constexpr std::string_view normal_qos = "normal";

// The line of the file that declares an entry, or 0. It takes no part in comparisons.
struct DeclaredLine {
  std::uint32_t number = 0;

  bool operator==(const DeclaredLine&) const { return true; }
};

struct Qos {
  std::string name;
  AttributeValues values;
  DeclaredLine line;

  bool has(QosFlag flag) const;
  bool operator==(const Qos&) const = default;
};

struct Account {
  std::string name;
  AttributeValues values;  // description, organization and flags
  DeclaredLine line;

  bool operator==(const Account&) const = default;
};

struct User {
  std::string name;
  AttributeValues values;  // default account, admin level (unset for None), coordinator and WCKeys
  DeclaredLine line;
  std::string first_account;  // in a file, the first under which the user stands

  // The one that is stated, or else the one that sacctmgr would give to a new user.
  std::string_view default_account() const;
  bool operator==(const User& other) const { return name == other.name && values == other.values; }
};

struct AssociationKey {
  std::string account;
  std::string user;       // empty for the account's own
  std::string partition;  // empty for every partition

  auto operator<=>(const AssociationKey&) const = default;
};

// The cluster's own, which is the Cluster line of accounts.cfg, is that of the account root.
struct Association {
  AssociationKey key;
  std::string parent;      // of an account's own association; empty for root's and for a user's
  AttributeValues values;  // its own, without what it inherits
  DeclaredLine line;

  bool is_user() const { return !key.user.empty(); }
  bool is_root() const { return key.user.empty() && key.account == root_account; }
  // The account whose association is above this one; empty for root's.
  const std::string& above() const { return is_user() ? key.account : parent; }
  bool operator==(const Association&) const = default;
};

struct Accounting {
  std::string cluster;
  // False for a file without QOS lines, as dumps before 25.05 are: it says nothing of which QOS exist.
  bool lists_qos = true;
  // Each is in order of its name or key, which lookups and == rely on. Call sort() after filling them.
  std::vector<Qos> qos;
  std::vector<Account> accounts;  // without root
  std::vector<User> users;
  std::vector<Association> associations;  // with root's, unless a file has only QOS lines

  void sort();
  // Each is null when there is none.
  const Qos* find_qos(std::string_view name) const;
  const Account* find_account(std::string_view name) const;
  const User* find_user(std::string_view name) const;
  const Association* find_association(std::string_view account, std::string_view user = {},
                                      std::string_view partition = {}) const;

  bool operator==(const Accounting&) const = default;
};

struct Reservation {
  std::string name;
  AttributeValues values;  // StartTime and EndTime are text, since "now" and "08:00" need a clock
  DeclaredLine line;

  bool has(ReservationFlag flag) const;
  bool repeats() const;  // HOURLY, DAILY, WEEKDAY, WEEKEND or WEEKLY
  bool operator==(const Reservation&) const = default;
};

struct Reservations {
  std::vector<Reservation> all;  // in order of name; `line` has the file's order

  void sort();
  const Reservation* find(std::string_view name) const;
  bool operator==(const Reservations&) const = default;
};

// "the cluster", "account physics", "user ann in physics", "user ann in physics on partition gpu"
std::string to_string(const AssociationKey& key);

}  // namespace confc::accounting
