#pragma once

#include <vector>

#include "scheduler/accounting/usage.h"

namespace confc::scheduling {

// One row of sshare.
struct AssociationShare {
  double normalized_shares = 0;
  double effective_usage = 0;
  double level = 0;   // LevelFS, under Fair Tree
  double factor = 0;  // from 0 to 1; under Fair Tree, an account has the best of those below it
};

// By AssociationId, with the algorithm that PriorityFlags selects. It takes O(n log n).
std::vector<AssociationShare> fair_shares(const Cluster& cluster, const AccountRules& rules,
                                          const std::vector<UsageCounts>& usage);

}  // namespace confc::scheduling
