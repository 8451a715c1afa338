#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"

namespace confc::scheduling {

struct SiteRules;

// What a --constraint expression asks of a job's nodes.
struct FeatureRule {
  struct Quota {
    Bits nodes;
    Count count = 0;
  };

  Bits allowed;
  std::vector<Bits> alternatives;  // [a|b]: all the nodes come from one of these
  std::vector<Quota> quotas;       // a*2: at least so many come from each
  bool quotas_disjoint = false;    // [a*2&b*1]: a node counts for one quota only
};

// Empty when the expression is malformed or names a feature that no node has.
// As in Slurm, & and | bind equally, from the left.
std::optional<FeatureRule> match_features(const SiteRules& site, std::string_view expression);

}  // namespace confc::scheduling
