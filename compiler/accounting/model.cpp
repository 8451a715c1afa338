#include "compiler/accounting/model.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

namespace confc::accounting {
namespace {

template <typename T>
const T* find_named(const std::vector<T>& sorted, std::string_view name) {
  const auto at = std::ranges::lower_bound(sorted, name, std::less<>{}, &T::name);
  return at != sorted.end() && at->name == name ? &*at : nullptr;
}

// Sorts small handles and then moves each entry once, since an entry is costly to swap.
template <typename T, typename Key>
void sort_by(std::vector<T>& entries, Key T::* key) {
  if (std::ranges::is_sorted(entries, {}, key)) return;
  std::vector<T*> order;
  order.reserve(entries.size());
  for (T& entry : entries) order.push_back(&entry);
  std::ranges::stable_sort(order, {}, key);
  std::vector<T> sorted;
  sorted.reserve(entries.size());
  for (T* entry : order) sorted.push_back(std::move(*entry));
  entries = std::move(sorted);
}

bool has_flag(const NameList& flags, std::string_view name) {
  return std::ranges::any_of(flags,
                             [&](std::string_view flag) { return flag.substr(0, flag.find('=')) == name; });
}

}  // namespace

bool Qos::has(QosFlag flag) const { return has_flag(values.names(Attribute::qos_flags), to_string(flag)); }

std::string_view User::default_account() const {
  const std::string_view stated = values.text(Attribute::default_account);
  return stated.empty() ? first_account : stated;
}

void Accounting::sort() {
  sort_by(qos, &Qos::name);
  sort_by(accounts, &Account::name);
  sort_by(users, &User::name);
  sort_by(associations, &Association::key);
}

const Qos* Accounting::find_qos(std::string_view name) const { return find_named(qos, name); }
const Account* Accounting::find_account(std::string_view name) const { return find_named(accounts, name); }
const User* Accounting::find_user(std::string_view name) const { return find_named(users, name); }

const Association* Accounting::find_association(std::string_view account, std::string_view user,
                                                std::string_view partition) const {
  const auto parts = [](const Association& each) {
    return std::tuple<std::string_view, std::string_view, std::string_view>(each.key.account, each.key.user,
                                                                            each.key.partition);
  };
  const std::tuple wanted(account, user, partition);
  const auto at = std::ranges::lower_bound(associations, wanted, {}, parts);
  return at != associations.end() && parts(*at) == wanted ? &*at : nullptr;
}

bool Reservation::has(ReservationFlag flag) const {
  return has_flag(values.names(Attribute::reservation_flags), to_string(flag));
}

bool Reservation::repeats() const {
  using enum ReservationFlag;
  return has(hourly) || has(daily) || has(weekday) || has(weekend) || has(weekly);
}

void Reservations::sort() { sort_by(all, &Reservation::name); }
const Reservation* Reservations::find(std::string_view name) const { return find_named(all, name); }

std::string to_string(const AssociationKey& key) {
  if (key.user.empty()) return key.account == root_account ? "the cluster" : "account " + key.account;
  return fmt::format("user {} in {}{}{}", key.user, key.account,
                     key.partition.empty() ? "" : " on partition ", key.partition);
}

}  // namespace confc::accounting
