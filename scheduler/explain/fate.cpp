#include "scheduler/explain/fate.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "scheduler/accounting/accounting_limit.h"
#include "scheduler/accounting/limit_checks.h"
#include "scheduler/explain/policy_obstacle.h"
#include "scheduler/queue/engine.h"
#include "scheduler/queue/from_snapshot.h"
#include "scheduler/queue/wait_cause.h"

namespace confc::scheduling {
namespace {

JobFate fate_in(Scheduler& scheduler, const AdmittedJob& admitted, const PartitionCandidate& candidate) {
  using enum JobFate::Kind;
  if (candidate.barred != PendingReason::none) return {stranded, reason_text({candidate.barred}, admitted)};
  if (!candidate.charge) return {};
  if (const auto& forbidden = candidate.charge->forbidden)
    return {stranded, std::string(to_string(forbidden->reason))};
  if (const BrokenLimit broken = scheduler.checks().for_good(candidate))
    return {stranded, std::string(broken.limit->reason())};
  const std::optional<HoldingLimit> holding = limit_holding(scheduler, candidate);
  return holding ? JobFate{limited, holding->text.reason} : JobFate{};
}

JobFate best_fate(Scheduler& scheduler, const AdmittedJob& admitted) {
  JobFate best = fate_in(scheduler, admitted, admitted.candidates.front());
  for (std::size_t at = 1; at < admitted.candidates.size() && best.kind != JobFate::Kind::queued; ++at) {
    JobFate fate = fate_in(scheduler, admitted, admitted.candidates[at]);
    if (fate.kind < best.kind) best = std::move(fate);
  }
  return best;
}

std::vector<std::pair<const live::LiveJob*, JobFate>> fates_under(const Cluster& cluster,
                                                                  const live::Snapshot& snapshot) {
  Scheduler scheduler(cluster, starting_state(snapshot));
  QueueEngine engine(scheduler, schedule_settings(cluster));
  const std::vector<AdoptedJob> all = adopt_snapshot(snapshot, engine, Ranking::computed);
  FateJudge judge(engine);
  std::vector<std::pair<const live::LiveJob*, JobFate>> fates;
  for (const AdoptedJob& adopted : all) {
    if (adopted.job->pending()) fates.emplace_back(adopted.job, judge.fate_if_released(adopted.record));
  }
  return fates;
}

}  // namespace

JobFate FateJudge::fate_of(JobIndex record) {
  const JobRecord& job = engine_.jobs()[record];
  if (job.admitted &&
      (job.hold != PendingReason::none || job.reason == PendingReason::dependency_never_satisfied))
    return {JobFate::Kind::stranded, engine_.reason_text_of(record)};
  return fate_if_released(record);
}

JobFate FateJudge::fate_if_released(JobIndex record) {
  const AdmittedJob* admitted = engine_.jobs()[record].admitted;
  if (!admitted) return {JobFate::Kind::stranded, engine_.refusal_of(record)};
  const auto [entry, is_new] = known_.try_emplace(admitted);
  if (is_new) entry->second = best_fate(engine_.scheduler(), *admitted);
  return entry->second;
}

std::vector<JobFateChange> changed_fates(const Cluster& before, const Cluster& after,
                                         const live::Snapshot& snapshot) {
  if (std::ranges::none_of(snapshot.jobs, &live::LiveJob::pending)) return {};
  std::unordered_map<const live::LiveJob*, JobFate> old;
  for (auto& [job, fate] : fates_under(before, snapshot)) old.emplace(job, std::move(fate));
  std::vector<JobFateChange> changes;
  for (auto& [job, fate] : fates_under(after, snapshot)) {
    if (old[job].kind != fate.kind) changes.push_back({job, old[job], std::move(fate)});
  }
  return changes;
}

}  // namespace confc::scheduling
