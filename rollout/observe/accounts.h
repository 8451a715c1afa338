#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "live/usage.h"
#include "rollout/accounts/target.h"
#include "rollout/intent.h"
#include "rollout/observe/database.h"

namespace confc::rollout {

struct FleetFacts;

// What slurmctld counts against GrpTRESMins, GrpWall and MaxTRESMins.
struct BudgetFacts {
  std::vector<live::LiveUsage> usage;
  std::map<std::string, accounting::TresAmounts> allocations;  // by running job
};

// The accounts and reservations as they are, and as the intent would have them. All is empty for an intent
// that has none.
struct AccountsFacts {
  std::string problem;  // why they could not be read; the run then leaves them alone
  AccountsQuery query;
  bool has_database = false;
  bool has_reservations = false;

  AccountsState now;
  AccountsState goal;
  AccountsEdit edit;  // from the one to the other
  live::OtherClusters others;
  WallTime time = 0;
  std::set<std::string> tres;  // those that the database knows, where the change sets a limit on any

  AccountsScope undeclared;       // and left alone
  std::vector<std::string> kept;  // what should go but is needed, and by what
  Result<BudgetFacts> budgets;    // read only where a budget changes while jobs run

  bool adds_qos(const std::string& name) const;
  bool adds_account(const std::string& name) const;
};

// Needs the site, the versions and the queue.
AccountsFacts gather_accounts(Hosts& hosts, const Intent& intent, const FleetFacts& facts);

// For each QOS or account that these keys name, in lower case, the partitions that do so.
std::map<std::string, std::set<std::string>> named_by_partitions(
    const Cluster& cluster, std::initializer_list<std::string_view> keys);

}  // namespace confc::rollout
