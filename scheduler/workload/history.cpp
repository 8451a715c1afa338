#include "scheduler/workload/history.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <set>
#include <utility>

namespace confc {

std::size_t drop_repeated_jobs(Workload& workload) {
  std::vector<WorkloadJob>& jobs = workload.jobs;
  std::vector<std::pair<std::size_t, JobIndex>> by_hash(jobs.size());
  for (JobIndex at = 0; at < jobs.size(); ++at) {
    const std::size_t id = std::hash<std::string_view>()(workload.texts[jobs[at].id]);
    by_hash[at] = {id + static_cast<std::size_t>(jobs[at].submit), at};
  }
  std::ranges::sort(by_hash);
  std::vector<bool> is_repeated(jobs.size());
  for (std::size_t at = 1; at < by_hash.size(); ++at) {
    if (by_hash[at - 1].first != by_hash[at].first) continue;
    const JobIndex earlier = by_hash[at - 1].second;
    is_repeated[earlier] = workload.texts[jobs[earlier].id] == workload.texts[jobs[by_hash[at].second].id];
  }
  JobIndex kept = 0;
  for (JobGroup& group : workload.groups) {
    const JobIndex first = std::exchange(group.first, kept);
    for (JobIndex at = first; at < first + group.count; ++at) {
      if (!is_repeated[at]) jobs[kept++] = jobs[at];
    }
    group.count = kept - group.first;
  }
  const std::size_t dropped = jobs.size() - kept;
  jobs.resize(kept);
  return dropped;
}

SimTime count_from_first_submission(Workload& workload) {
  const SimTime first = std::ranges::min(workload.jobs, {}, &WorkloadJob::submit).submit;
  for (WorkloadJob& job : workload.jobs) {
    for (SimTime* time : {&job.submit, &job.begin, &job.cancel, &job.real_start}) {
      if (*time != never) *time -= first;
    }
  }
  workload.epoch = first;
  return first;
}

void set_apart_older_jobs(Workload& workload, SimTime first_end) {
  constexpr SimTime shortest_lead = 3600;
  std::set<std::uint64_t> numbers;
  std::size_t older = 0;
  const WorkloadJob* first_within = nullptr;
  SimTime last_submission = 0;
  const auto note_number = [&](const WorkloadJob& job) {
    const std::string_view id = workload.texts[job.id];
    std::uint64_t number = 0;
    std::from_chars(id.data(), id.data() + id.size(), number);
    numbers.insert(number);
  };
  for (const WorkloadJob& job : workload.jobs) {
    last_submission = std::max(last_submission, job.submit);
    if (job.submit < first_end) {
      ++older;
      note_number(job);
    } else if (!first_within || job.submit < first_within->submit) {
      first_within = &job;
    }
  }
  // An export that is mostly older jobs has nothing else to tell.
  if (first_end < shortest_lead || 2 * older > workload.jobs.size()) return;
  note_number(*first_within);
  if (*numbers.rbegin() - *numbers.begin() < 2 * numbers.size()) return;

  for (WorkloadJob& job : workload.jobs) {
    if (job.submit < first_end) job.begin = std::max(job.begin, std::min(job.real_start, first_end));
  }
  workload.counts_from = first_end;
  // The far end of the window lacks the later jobs in the same way.
  if (workload.counts_until == never && last_submission > first_end) workload.counts_until = last_submission;
}

}  // namespace confc
