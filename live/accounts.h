#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/schema/release.h"
#include "compiler/source/result.h"

// What slurmdbd keeps, as `sacctmgr show` prints it on every release. `sacctmgr dump` would not do: it needs
// a file and an operator, and has no QOS before 25.05.
namespace confc::live {

using ClustersByName = std::map<std::string, std::set<std::string>, std::less<>>;

// QOS, accounts and users are common to all the clusters of a database. Only associations are one cluster's.
struct OtherClusters {
  std::set<std::string> names;
  // For each name, the other clusters whose associations have it.
  ClustersByName qos;
  ClustersByName accounts;
  ClustersByName users;
  std::map<std::string, std::string, std::less<>>
      admin_levels;  // of the users who have one and are only there
};

struct LiveAccounts {
  // Every QOS, and the accounts and users that have an association on the cluster. Associations have their
  // own values, and there are none while the database does not know the cluster.
  accounting::Accounting accounting;
  OtherClusters others;
};

// The commands whose output read_accounts takes, in that order.
std::vector<std::vector<std::string>> accounts_commands(std::string_view cluster, Release release);

Result<LiveAccounts> read_accounts(std::string_view cluster, Release release,
                                   std::span<const std::string_view> answers);

// Leaves each user as the coordinator of only those accounts for which that does not follow already: from
// an account above, or from UsersAreCoords.
void drop_implied_coordinators(accounting::Accounting& accounting);

}  // namespace confc::live
