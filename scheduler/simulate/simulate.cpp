#include "scheduler/simulate/simulate.h"

#include <algorithm>
#include <utility>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/explain/unseen.h"
#include "scheduler/queue/engine.h"

namespace confc::scheduling {
namespace {

SimTime submit_time(const Workload& workload, SubmissionId id) {
  return workload.jobs[workload.groups[id].first].submit;
}

bool has_singletons(const Workload& workload) {
  return std::ranges::any_of(workload.dependencies, [](const DependencySet& set) {
    return std::ranges::count(set.all, Dependency::Condition::singleton, &Dependency::kind) > 0;
  });
}

// The engine's indices are then those of the workload. It returns the submissions in the order of time.
std::vector<SubmissionId> enrol_all(QueueEngine& engine, const Workload& workload) {
  engine.reserve(workload.groups.size(), workload.jobs.size());
  std::vector<SubmissionId> order;
  for (const JobGroup& group : workload.groups) {
    const SubmissionId id = engine.enrol(group.count);
    if (group.count > 0) order.push_back(id);
  }
  std::ranges::stable_sort(order, {}, [&](SubmissionId id) { return submit_time(workload, id); });
  return order;
}

}  // namespace

SimulationOutcome simulate(const Cluster& cluster, const Workload& workload,
                           const SimulationOptions& options) {
  Scheduler scheduler(cluster, options.start, options.limits);
  ScheduleSettings settings = schedule_settings(cluster);
  settings.boot_time = options.boot_time;
  settings.prolog_time = options.prolog_time;
  settings.epilog_time = options.epilog_time;
  settings.counts_from = workload.counts_from;
  settings.has_singletons = options.prepare || has_singletons(workload);
  QueueEngine engine(scheduler, std::move(settings), options.factors);

  const std::vector<SubmissionId> order = enrol_all(engine, workload);
  engine.plan_outages(workload.outages);
  auto next = order.begin();
  const auto next_submission = [&] { return next == order.end() ? never : submit_time(workload, *next); };
  if (options.prepare) options.prepare(engine);
  const SimTime begin = order.empty() || options.prepare ? 0 : next_submission();
  std::size_t submitted = 0;
  for (std::size_t turn = 1;; ++turn) {
    const SimTime now = engine.next_time(next_submission());
    if (now > std::min(options.until, never - 1)) break;
    engine.advance(now);
    for (; next_submission() == now; ++next) {
      const JobGroup& group = workload.groups[*next];
      const WorkloadJob& job = workload.jobs[group.first];
      // A refusal is in the outcome.
      static_cast<void>(
          engine.submit(*next, workload.request_of(job), {.runs = job.runs, .cancel = job.cancel}));
      submitted += group.count;
    }
    engine.finish_moment();
    if (options.progress && turn % 1024 == 0) options.progress(submitted - engine.queue_length());
  }

  if (options.inspect) options.inspect(engine);
  SimulationOutcome outcome = engine.finish(options.until);
  outcome.begin = begin;
  const AccountRules& accounts = scheduler.policy().accounts;
  if (accounts.is_known() && std::ranges::any_of(workload.owners, [&](const JobOwner& owner) {
        return is_anonymous(accounts, owner);
      }))
    outcome.warnings.emplace_back("jobs that name no user are run for one whom no personal limit binds");
  // The elapsed times of a log have the prolog in them.
  if (options.prolog_time == 0 && !workload.epoch && !cluster.config->value("Prolog").empty())
    outcome.warnings.emplace_back("Prolog is taken to need no time; --prolog-time gives it some");
  if (options.epilog_time == 0 && !cluster.config->value("Epilog").empty())
    outcome.warnings.emplace_back("Epilog is taken to need no time; --epilog-time gives it some");
  const std::vector<std::string> unmodelled = unmodelled_settings(cluster);
  outcome.warnings.insert(outcome.warnings.begin(), unmodelled.begin(), unmodelled.end());
  return outcome;
}

}  // namespace confc::scheduling
