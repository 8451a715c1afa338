#include "scheduler/simulate/carry_forward.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "scheduler/job/live_request.h"
#include "scheduler/queue/engine.h"

namespace confc::scheduling {
namespace {

// Gives equal values one place in a list.
template <typename Value>
class ValuePlaces {
 public:
  explicit ValuePlaces(std::vector<Value>& list) : list_(list) {}

  std::uint32_t of(const Value& value) {
    const auto [entry, is_new] = places_.try_emplace(value, static_cast<std::uint32_t>(list_.size()));
    if (is_new) list_.push_back(value);
    return entry->second;
  }

 private:
  std::vector<Value>& list_;
  std::map<Value, std::uint32_t> places_;
};

}  // namespace

Workload with_snapshot_jobs(Workload workload, const live::Snapshot& snapshot, Release release) {
  LiveRequests requests(release);
  ValuePlaces components(workload.components);
  ValuePlaces owners(workload.owners);
  ValuePlaces kinds(workload.kinds);
  for (const live::LiveJob& job : snapshot.jobs) {
    if (!job.running() && !job.pending()) continue;
    const JobRequest request = requests.of(job);
    const JobKind kind{.components = components.of(request.components),
                       .time_limit = request.time_limit,
                       .nice = request.nice,
                       .reservation = request.reservation};
    WorkloadJob task{.kind = kinds.of(kind),
                     .group = static_cast<std::uint32_t>(workload.groups.size()),
                     .name = workload.texts.add(job.name),
                     .owner = owners.of(request.owner)};
    const std::vector<std::uint32_t> indices = waiting_tasks_of(job);
    workload.groups.push_back({static_cast<JobIndex>(workload.jobs.size()),
                               static_cast<std::uint32_t>(std::max<std::size_t>(indices.size(), 1))});
    for (std::uint32_t nth = 0; nth < workload.groups.back().count; ++nth) {
      task.id = workload.texts.add(indices.empty() ? job.shown_id
                                                   : fmt::format("{}_{}", job.family(), indices[nth]));
      workload.jobs.push_back(task);
    }
  }
  return workload;
}

SimulationOutcome simulate_from(const Cluster& cluster, const live::Snapshot& snapshot, Ranking ranking,
                                const Workload& workload, SimulationOptions options) {
  std::vector<AdoptedJob> adopted;
  std::vector<JobIndex> records;
  options.start = starting_state(snapshot);
  options.prepare = [&](QueueEngine& engine) { adopted = start_from(snapshot, engine, ranking); };
  options.inspect = [&](const QueueEngine& engine) {
    std::unordered_map<const live::LiveJob*, const AdoptedJob*> by_job;
    for (const AdoptedJob& each : adopted) by_job[each.job] = &each;
    for (const live::LiveJob& job : snapshot.jobs) {
      if (!job.running() && !job.pending()) continue;
      const std::size_t tasks = std::max<std::size_t>(waiting_tasks_of(job).size(), 1);
      for (std::uint32_t nth = 0; nth < tasks; ++nth)
        records.push_back(record_of_task(engine, *by_job.at(&job), nth));
    }
  };
  SimulationOutcome outcome = simulate(cluster, workload, options);

  const JobOutcome lost{.reason = static_cast<std::uint32_t>(outcome.reasons.size()),
                        .state = JobStatus::rejected};
  outcome.reasons.emplace_back("The configuration lacks its nodes or its partition");
  std::vector<JobOutcome> jobs(outcome.jobs.begin(), outcome.jobs.begin() + std::ssize(workload.jobs));
  for (const JobIndex record : records) jobs.push_back(record == no_index ? lost : outcome.jobs[record]);
  outcome.jobs = std::move(jobs);
  if (std::optional<std::string> doubts = summary_of_doubts(adopted))
    outcome.warnings.push_back(std::move(*doubts));
  return outcome;
}

}  // namespace confc::scheduling
