#include "scheduler/simulate/place_from.h"

#include <algorithm>
#include <string>
#include <utility>

#include "scheduler/job/array.h"

namespace confc::scheduling {

SubmissionId next_submission(const QueueEngine& engine) {
  SubmissionId next = 0;
  for (JobIndex job = 0; job < engine.jobs().size(); ++job)
    next = std::max(next, engine.jobs()[job].submission + 1);
  return next;
}

void renumber_dependencies(JobRequest& request, const live::Snapshot& snapshot,
                           std::span<const AdoptedJob> adopted, SubmissionId first_new) {
  using enum Dependency::Condition;
  std::vector<Dependency> renumbered;
  bool is_one_met = false;
  for (const Dependency& given : request.dependencies.all) {
    const std::string number = std::to_string(given.job);
    const auto is_named = [&](const live::LiveJob& job) {
      return job.id == number || job.family() == number;
    };
    const std::size_t before = renumbered.size();
    for (const AdoptedJob& each : adopted) {
      if (each.submission && is_named(*each.job))
        renumbered.push_back({given.kind, std::uint64_t{*each.submission} + 1});
    }
    if (renumbered.size() > before) continue;
    const auto ended = std::ranges::find_if(snapshot.jobs, is_named);
    if (ended == snapshot.jobs.end()) {
      renumbered.push_back({given.kind, given.job == 0 ? 0 : given.job + first_new});
    } else if (given.kind != (ended->state_name == "COMPLETED" ? after_not_ok : after_ok)) {
      is_one_met = true;
    } else if (!request.dependencies.any) {
      // slurmctld refuses a dependency that has failed already, as it does one on a job that it does not
      // know.
      renumbered.push_back({given.kind, ~SubmissionId{0}});
    }
  }
  request.dependencies.all = std::move(renumbered);
  if (is_one_met && request.dependencies.any) request.dependencies = {};
}

std::vector<StartEstimate> forecast_new_jobs(const Cluster& cluster, const live::Snapshot& snapshot,
                                             Ranking ranking,
                                             std::span<const std::optional<JobRequest>> requests) {
  Forecast forecast(cluster, snapshot, ranking);
  QueueEngine& engine = forecast.engine();

  std::vector<JobIndex> records;
  for (const std::optional<JobRequest>& request : requests) {
    const SubmissionId id = engine.enrol();
    records.push_back(engine.jobs().records_of(id).first);
    if (!request) continue;
    // A refusal shows in the estimate.
    static_cast<void>(engine.submit(
        id, *request,
        {.tasks_per_record = task_count(request->array, cluster.config->number("MaxArraySize"))}));
  }
  const auto is_settled = [&](JobIndex record) {
    return !engine.jobs()[record].admitted || forecast.start_of(record) != never;
  };
  auto waiting = records.begin();
  do {
    waiting = std::find_if_not(waiting, records.end(), is_settled);
  } while (waiting != records.end() && forecast.step());
  std::vector<StartEstimate> estimates;
  for (const JobIndex record : records) estimates.push_back(forecast.estimate_of(record));
  return estimates;
}

}  // namespace confc::scheduling
