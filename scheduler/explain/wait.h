#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "live/snapshot.h"
#include "scheduler/accounting/limit_text.h"
#include "scheduler/explain/sooner.h"
#include "scheduler/simulate/forecast.h"

// Why one job of a snapshot waits, and for how long.
namespace confc::scheduling {

struct NamedJob {
  const live::LiveJob* job = nullptr;
  std::uint32_t nth_task = 0;  // among those of its array that wait
};

// Takes 41, 41_3, 41_[3-9] or 41+1.
Result<NamedJob> find_job(const live::Snapshot& snapshot, std::string_view name);

struct JobAhead {
  const live::LiveJob* job = nullptr;
  std::int64_t priority = 0;
  // The points by which it leads or trails, the greatest lead first. Empty where its partition or QOS ranks
  // higher.
  std::vector<std::pair<std::string_view, std::int64_t>> leads;
  bool outranks = false;
};

struct WaitReport {
  // What squeue should say by confc's own scheduling pass; "None" for a job that it would start.
  std::string computed_reason;
  std::vector<std::string> causes;  // each a sentence without a capital or a full stop
  std::optional<LimitText> limit;
  // Those that use up its limit, its licenses or the % of its array, or that it depends on. The largest
  // first.
  std::vector<const live::LiveJob*> awaited;

  std::string partition;  // the one in which the fewest are ahead
  std::size_t ahead_count = 0;
  std::vector<JobAhead> ahead;                     // the first of them
  std::map<std::string_view, std::size_t> led_by;  // how many of them lead most by each factor
  std::optional<live::LivePriority> computed_priority;
  std::optional<double> computed_fair_share;
  std::optional<double> fair_share;  // sshare's

  std::optional<StartEstimate> estimate;  // empty where the snapshot hides too much
  std::vector<SmallerRequest> sooner;
  std::vector<std::string> doubts;
};

// For a pending job. `cluster` is the one that was running.
WaitReport explain_wait(const Cluster& cluster, const live::Snapshot& snapshot, const NamedJob& named);

}  // namespace confc::scheduling
