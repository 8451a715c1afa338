#include "rollout/accounts/jobs.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "rollout/accounts/reservations.h"

namespace confc::rollout {

const Association* association_of(const live::LiveJob& job, const std::string& partition,
                                  const Accounting& accounting) {
  const accounting::User* user = accounting.find_user(job.user);
  if (user == nullptr) user = accounting.find_user(to_lower(job.user));
  if (user == nullptr) return nullptr;
  const std::string account = to_lower(job.account.empty() ? user->default_account() : job.account);
  const Association* own = accounting.find_association(account, user->name, to_lower(partition));
  return own != nullptr ? own : accounting.find_association(account, user->name);
}

std::vector<DependentJob> jobs_of(const AccountsScope& entries, const Accounting& accounting,
                                  const live::Snapshot& live) {
  std::vector<DependentJob> jobs;
  for (const live::LiveJob& job : live.jobs) {
    DependentJob found{&job};
    for (const std::string_view name : split(job.qos)) {
      if (entries.qos.contains(to_lower(name))) found = {&job, "QOS " + to_lower(name)};
    }
    for (const std::string_view name : split(job.reservation)) {
      if (entries.reservations.contains(std::string(name)))
        found = {&job, "reservation " + std::string(name), true};
    }
    for (const std::string& partition : job.partitions) {
      const Association* association = association_of(job, partition, accounting);
      if (association != nullptr && entries.associations.contains(association->key))
        found = {&job, to_string(association->key), true};
    }
    if (!found.entry.empty()) jobs.push_back(std::move(found));
  }
  return jobs;
}

AccountsScope deleted_entries(const AccountsState& before, const AccountsState& after, WallTime now) {
  AccountsScope scope = removed_entries(before, after);
  for (const accounting::Reservation& each : after.reservations.all) {
    const accounting::Reservation* old = before.reservations.find(each.name);
    if (old != nullptr && needs_recreating(*old, each, now)) scope.reservations.insert(each.name);
  }
  return scope;
}

}  // namespace confc::rollout
