#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "scheduler/accounting/account_rules.h"
#include "scheduler/accounting/starting_state.h"

namespace confc::scheduling {

struct TresUsage {
  Count held = 0;
  double past_seconds = 0;
  // Running jobs have `run_ends - run_rate * now` TRES seconds left, so time passes at no cost.
  double run_rate = 0;
  double run_ends = 0;
};

// What the jobs of an association, a QOS, or a user or an account within a QOS hold and have used.
struct UsageCounts {
  Count submitted = 0;  // pending or running
  Count running = 0;
  double raw = 0;
  double wall_seconds = 0;
  std::vector<TresUsage> tres;  // by TresIndex; empty until a limit or past usage needs it
  // Jobs that share a node count it once. This is kept only under a limit on nodes.
  bool counts_nodes = false;
  std::unordered_map<NodeId, std::uint32_t> jobs_on_node;

  Count past_minutes(TresIndex index) const { return static_cast<Count>(tres[index].past_seconds / 60); }
  Count run_minutes(TresIndex index, SimTime now) const;
  // Adds a job that starts, or with `sign` -1 takes it away again. `end` is by its time limit.
  void count_run(const Allocation& allocation, const TresCounts& counts, double usage_factor, SimTime end,
                 int sign);
};

// The counts never move, so limits point at them.
class UsageBook {
 public:
  UsageBook(const AccountRules& rules, const TresCatalog& tres, const StartingState& start);

  const std::vector<UsageCounts>& of_associations() const { return associations_; }
  // The counts that a limit reads for a job of this association, made ready for it. The limit is one of the
  // association `level`, or of a QOS.
  UsageCounts& counts_for(const LimitInForce& limit, const AssociationRules& association,
                          const AssociationRules& level);

 private:
  TresIndex tres_count_;
  std::vector<UsageCounts> associations_;
  std::vector<UsageCounts> qos_;
  std::unordered_map<std::uint64_t, UsageCounts> qos_accounts_;
  std::unordered_map<std::uint64_t, UsageCounts> qos_users_;
};

}  // namespace confc::scheduling
