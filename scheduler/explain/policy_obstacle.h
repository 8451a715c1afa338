#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/accounting/limit_text.h"
#include "scheduler/queue/engine.h"

// What accounts, QOS and reservations have to do with a job's wait. Each sentence is without a capital or a
// full stop.
namespace confc::scheduling {

struct HoldingLimit {
  LimitText text;
  const LimitInForce* limit = nullptr;
  LimitReading reading;
};

// The limit of an association or a QOS that holds the job now, as a pass would find it.
std::optional<HoldingLimit> limit_holding(Scheduler& scheduler, const PartitionCandidate& job);
// One that the job breaks now and that has this name in squeue, though a pass may find another first.
std::optional<HoldingLimit> limit_named(Scheduler& scheduler, const AdmittedJob& admitted,
                                        std::string_view reason);
// The running jobs that count against it, ascending.
std::vector<JobIndex> jobs_counted(const QueueEngine& engine, const HoldingLimit& holding);

// Why policy would not let the job start even on an idle cluster.
std::optional<std::string> lasting_obstacle(Scheduler& scheduler, const PartitionCandidate& job);
// Why it does not let it start now: the above, a limit, or a reservation that has not begun.
std::optional<std::string> present_obstacle(Scheduler& scheduler, const JobOwner& owner,
                                            const PartitionCandidate& job);
// A sentence for each reservation that keeps nodes, cores or licenses from the job.
std::vector<std::string> reservations_in_the_way(Scheduler& scheduler, const PartitionCandidate& job);

}  // namespace confc::scheduling
