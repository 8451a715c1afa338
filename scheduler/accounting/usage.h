#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "scheduler/accounting/account_rules.h"
#include "scheduler/accounting/usage_clock.h"

namespace confc::scheduling {

// A job that starts, or stops.
struct RunChange {
  int sign = 1;                // -1 when it stops
  double usage_factor = 1;     // of its QOS
  SimTime unbooked_since = 0;  // its start, or the last calculation
  SimTime now = 0;
  SimTime limit_end = never;  // by its time limit
  double faded_seconds = 0;   // what the time from `unbooked_since` counts for
};

// The seconds for which jobs have held something. As in Slurm, running jobs are booked at each calculation
// and when they stop, and time passes between those at no cost.
struct UsageMeter {
  double booked = 0;
  double rate = 0;       // of the running jobs together
  double booked_to = 0;  // each one's rate times its `unbooked_since`

  void count(double amount, const RunChange& change, double seconds);
  void book(const UsageBooking& booking);
  Count minutes() const { return static_cast<Count>(booked / 60); }
};

struct TresUsage {
  Count held = 0;
  UsageMeter seconds;
  double run_ends = 0;  // each running job's rate times the end of its time limit
};

// What the jobs of an association, a QOS, or a user or an account within a QOS hold and have used.
struct UsageCounts {
  Count submitted = 0;  // pending or running
  Count running = 0;
  UsageMeter wall;
  std::vector<TresUsage> tres;  // by TresIndex; empty until a limit or past usage needs it
  // Jobs that share a node count it once. This is kept only under a limit on nodes.
  bool counts_nodes = false;
  bool is_timed = false;  // a limit reads its meters
  bool decays = true;
  std::unordered_map<NodeId, std::uint32_t> jobs_on_node;

  Count past_minutes(TresIndex index) const { return tres[index].seconds.minutes(); }
  Count run_minutes(TresIndex index) const;  // that running jobs have left
  void count_run(const Allocation& allocation, const TresCounts& counts, const RunChange& change);
};

// Whether the jobs under this GrpTRESMins or GrpWall have used all of it. False for another limit.
bool is_spent(const LimitInForce& limit);

// The counts never move, so limits point at them.
class UsageBook {
 public:
  UsageBook(const Cluster& cluster, const AccountRules& rules, const TresCatalog& tres,
            const StartingState& start);

  // The counts that a limit reads for a job of this association, made ready for it. The limit is one of the
  // association `level`, or of a QOS.
  UsageCounts& counts_for(const LimitInForce& limit, const AssociationRules& association,
                          const AssociationRules& level);
  // sshare's RawUsage, by AssociationId.
  const std::vector<UsageMeter>& billed() const { return billed_; }
  void bill(const AssociationRules& association, Count billing, const RunChange& change);

  const UsageClock& clock() const { return clock_; }
  // Makes the calculations that are due. Returns whether there were any.
  bool advance(SimTime now);
  bool has_timed_limits() const { return !timed_.empty(); }
  bool has_budgets() const { return !budgets_.empty(); }
  bool runs_on_spent_budget() const;

 private:
  void start_from(const StartingState& start, const AccountRules& rules, const TresCatalog& tres);
  void list_budgets(const std::vector<LimitInForce>& limits, UsageCounts& counts);
  void prepare(UsageCounts& counts, const LimitInForce& limit);
  void book_until(SimTime calculation);
  void forget();

  UsageClock clock_;
  TresIndex tres_count_;
  std::vector<AssociationId> parents_;
  std::vector<UsageMeter> billed_;
  std::vector<UsageCounts> associations_;
  std::vector<UsageCounts> qos_;
  std::unordered_map<std::uint64_t, UsageCounts> qos_accounts_;
  std::unordered_map<std::uint64_t, UsageCounts> qos_users_;
  std::vector<UsageCounts*> timed_;
  std::vector<LimitInForce> budgets_;
};

}  // namespace confc::scheduling
