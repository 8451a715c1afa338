#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/accounting/usage.h"

namespace confc::scheduling {

// sshare's FairShare of every association, by the algorithm that PriorityFlags selects.
class FairShares {
 public:
  // The usage outlives it.
  FairShares(const Cluster& cluster, const AccountRules& rules, const std::vector<UsageMeter>& usage);

  // From 0 to 1. Under Fair Tree, an account has the best of those below it.
  double factor(AssociationId id) const { return factors_[id]; }
  // Call it when the usage has changed. It costs little more than a look at each association, as siblings
  // seldom change places.
  void update();

 private:
  // An account with Fairshare=parent drops out of the tree, and its children compete with its siblings.
  struct ShareNode {
    AssociationId parent = root_association;
    AssociationId own_parent = root_association;  // even if that one defers
    std::uint32_t first_child = 0;                // in `siblings_`
    std::uint32_t child_count = 0;
    double shares_below = 0;
    double part = 0;  // of the shares of itself and its siblings
    bool defers = false;
    bool is_user = false;
  };
  struct RankedSibling {
    double level = 0;  // LevelFS
    AssociationId id = 0;
    bool is_user = false;

    bool operator<(const RankedSibling& other) const;  // whether it is the worse served
  };

  double usage_within(AssociationId id, AssociationId whole) const;
  std::span<const RankedSibling> ranked_children(AssociationId parent);
  void update_fair_tree();
  void update_classic();

  const std::vector<UsageMeter>& usage_;
  bool is_fair_tree_;
  bool is_oblivious_;
  double dampening_;
  double users_ = 0;
  std::vector<ShareNode> nodes_;
  std::vector<RankedSibling> siblings_;
  std::vector<double> factors_;
};

}  // namespace confc::scheduling
