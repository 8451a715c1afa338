#include "cli/jobs/preview.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cli/live/clock.h"
#include "compiler/source/parallel.h"
#include "compiler/source/text.h"
#include "scheduler/explain/adviser.h"
#include "scheduler/explain/queue_doubts.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/array.h"

namespace confc::cli {
namespace {

struct JobBatch {
  std::vector<GivenJob> jobs;
  std::vector<const Allocation*> allocations;  // once they are placed
};

JobBatch read_batch(const JobList& list, std::size_t first, Release release) {
  constexpr std::size_t batch_size = 512;
  JobBatch batch;
  const std::size_t end = std::min(first + batch_size, list.size());
  batch.jobs.reserve(end - first);
  for (std::size_t index = first; index < end; ++index) batch.jobs.push_back(list.job(index, release));
  return batch;
}

void advise(JobAdviser& adviser, const JobBatch& batch) {
  for (std::size_t at = 0; at < batch.jobs.size(); ++at) {
    if (batch.jobs[at].submission) adviser.add(batch.jobs[at], *batch.allocations[at]);
  }
}

PlacedAs placed_as(const JobRequest& request, const Placement& placement) {
  const bool waits = placement.state == PlacementState::pending;
  return {waits, waits || placement.time_limit < request.time_limit.value_or(0),
          placement.allocation.nodes.size() > 1};
}

}  // namespace

Preview::Preview(const Cluster& cluster, const JobList& list, const live::Snapshot* snapshot,
                 scheduling::Ranking ranking)
    : list_(list),
      snapshot_(snapshot),
      ranking_(ranking),
      scheduler_(cluster, snapshot ? scheduling::starting_state(*snapshot) : starting_now()) {
  if (snapshot) {
    adopted_ = start_from(*snapshot, placer_.engine(), ranking);
    first_ = next_submission(placer_.engine());
  }
  JobAdviser adviser(cluster);
  jobs_.reserve(list.size());
  placer_.reserve(list.size());
  // While one batch is placed, the one before it gets its advice and the one after it is read.
  JobBatch batch = read_batch(list, 0, cluster.release());
  JobBatch other;
  while (!batch.jobs.empty()) {
    const std::size_t end = jobs_.size() + batch.jobs.size();
    for_each_in_parallel(end < list.size() || !other.jobs.empty() ? 2 : 1, [&](std::size_t task) {
      if (task == 1) {
        advise(adviser, other);
        other = read_batch(list, end, cluster.release());
        return;
      }
      for (const GivenJob& given : batch.jobs) {
        submit(given);
        batch.allocations.push_back(&placer_.first_allocation(first_ + jobs_.size() - 1));
      }
    });
    std::swap(batch, other);
  }
  advise(adviser, other);
  notes_ = adviser.notes();
  placer_.engine().refresh_reasons();
  // With a snapshot, the expected start allows for these.
  if (!snapshot) doubt_waiting_jobs();
}

void Preview::doubt_waiting_jobs() {
  if (placer_.engine().queue_length() == 0) return;
  QueueDoubts of_queue(placer_);
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    if (const std::string_view doubt = of_queue.of(job); !doubt.empty())
      jobs_[job].doubts = &doubts_.with(*jobs_[job].doubts, doubt);
  }
}

void Preview::submit(const GivenJob& given) {
  const bool is_script = given.script && given.script->path == given.origin.file;
  PreviewJob job{.file = given.origin.file,
                 .line = given.origin.line,
                 .text = is_script ? given.origin.file : std::string(trim(given.origin.text))};
  if (given.submission) {
    const JobRequest& request = given.submission->request;
    if (snapshot_) renumber_dependencies(*requests_.emplace_back(request), *snapshot_, adopted_, first_);
    const std::size_t number = placer_.submit(snapshot_ ? *requests_.back() : request);
    job.name = request.name;
    if (request.array) job.array = std::make_unique<const JobArray>(*request.array);
    job.warnings = given.submission->warnings;
    job.doubts = &doubts_.of(*given.submission, fate_raises_doubts(request)
                                                    ? placed_as(request, placer_.placements(number).back())
                                                    : PlacedAs());
  } else {
    job.refusal = std::make_unique<const Error>(given.submission.error());
    placer_.skip();
    if (snapshot_) requests_.emplace_back();
  }
  jobs_.push_back(std::move(job));
}

std::vector<Placement> Preview::placements(std::size_t job) const {
  if (jobs_[job].reached_slurmctld()) return placer_.placements(first_ + job);
  return {{.rejection = jobs_[job].refusal->cause}};
}

std::vector<std::string> Preview::labels(std::size_t job) const {
  if (!jobs_[job].array || is_rejected(job)) return {std::to_string(job + 1)};
  const auto indices = array_indices(*jobs_[job].array);
  std::vector<std::string> labels;
  for (const Placement& part : placements(job)) {
    if (part.task_count == 1) {
      labels.push_back(fmt::format("{}_{}", job + 1, indices[part.first_task]));
      continue;
    }
    const auto first = indices.begin() + part.first_task;
    const Bits tasks = Bits::of(indices.back() + 1, {first, first + part.task_count});
    labels.push_back(fmt::format("{}_[{}]", job + 1, tasks.ranges()));
  }
  return labels;
}

std::vector<const scheduling::RunningJob*> Preview::earlier_jobs() {
  std::vector<const scheduling::RunningJob*> earlier = placer_.engine().running_jobs().all();
  std::erase_if(earlier, [&](const auto* running) {
    return placer_.engine().jobs()[running->job].submission >= first_;
  });
  return earlier;
}

std::vector<std::string> Preview::why(std::size_t job) {
  if (!jobs_[job].reached_slurmctld()) return {jobs_[job].refusal->cause};
  const std::vector<Placement> parts = placements(job);
  if (parts.back().state == PlacementState::running) return {};
  const GivenJob given = list_.job(job, cluster().release());
  if (parts.back().component == 0) return explain_placement(placer_, given.submission->request, parts.back());
  std::vector<std::string> sentences;
  for (const Placement& part : parts) {
    for (const std::string& sentence : explain_placement(placer_, given.submission->request, part))
      sentences.push_back(fmt::format("component {}: {}", part.component, sentence));
  }
  return sentences;
}

std::optional<scheduling::StartEstimate> Preview::expected_start(std::size_t job) {
  if (!snapshot_ || snapshot_->hides_jobs || placements(job).back().state != PlacementState::pending)
    return std::nullopt;
  if (estimates_.empty()) estimates_ = forecast_new_jobs(cluster(), *snapshot_, ranking_, requests_);
  return estimates_[job];
}

}  // namespace confc::cli
