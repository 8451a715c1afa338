#include "scheduler/simulate/trial.h"

#include "scheduler/queue/engine.h"

namespace confc::scheduling {

Trial run_trial(const Cluster& cluster, const Workload& workload, TrialTerms terms) {
  const FittedWorkload fitted = fit_workload(workload, cluster, terms.options.start, terms.fitting);
  const Workload& jobs = fitted.workload ? *fitted.workload : workload;
  Trial trial{.adjustments = fitted.adjustments, .part_records = std::vector(jobs.parts.size(), no_index)};
  terms.options.inspect = [&](const QueueEngine& engine) {
    for (std::size_t at = 0; at < jobs.parts.size(); ++at) {
      const auto records = engine.components(jobs.parts[at].group);
      if (jobs.parts[at].component < records.size())
        trial.part_records[at] = records[jobs.parts[at].component];
    }
  };
  trial.outcome = terms.snapshot ? simulate_from(cluster, *terms.snapshot, terms.ranking, jobs, terms.options)
                                 : simulate(cluster, jobs, terms.options);
  return trial;
}

}  // namespace confc::scheduling
