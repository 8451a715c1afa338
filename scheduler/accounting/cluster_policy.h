#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "scheduler/accounting/fair_share.h"
#include "scheduler/reservations/reservation_book.h"

namespace confc::scheduling {

// What decides about a job beside its partition and the nodes: accounts, QOS, their usage and reservations.
struct ClusterPolicy {
  ClusterPolicy(const SiteRules& rules, std::span<const AccountingLimit* const> limits, StartingState state);
  ClusterPolicy(const ClusterPolicy&) = delete;

  // Without any of it, no job has a JobCharge.
  bool is_empty() const { return !accounts.is_known() && reservations.all().empty() && !has_group_lists; }
  // The fair-share factor that the job's priority is made from.
  double fair_share(const JobCharge& charge) const;
  // Moves `now`. Returns whether usage and shares were worked out anew.
  bool advance(SimTime time);

  const SiteRules& site;
  const StartingState start;
  const TresCatalog tres;
  const AccountRules accounts;
  UsageBook usage;
  FairShares shares;
  const ReservationBook reservations;
  bool has_group_lists = false;  // a partition has AllowGroups
  SimTime now = 0;
};

// AllowAccounts, DenyQos and their like; empty when the partition restricts nobody by that key.
std::string_view access_list(const Partition& partition, std::string_view key);

}  // namespace confc::scheduling
