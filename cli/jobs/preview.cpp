#include "cli/jobs/preview.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cli/live/clock.h"
#include "compiler/source/parallel.h"
#include "compiler/source/text.h"
#include "scheduler/explain/queue_doubts.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/array.h"

namespace confc::cli {
namespace {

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
    jobs_known_ = snapshot->jobs.size();
  }
  JobAdviser adviser(cluster);
  jobs_.reserve(list.size());
  placer_.reserve(list.size());
  // While one batch is placed, the one before it is noted and the one after it is read.
  JobBatch batch = read_batch(0);
  JobBatch other;
  for (std::size_t end = 0; !batch.jobs.empty(); std::swap(batch, other)) {
    end += batch.jobs.size();
    for_each_in_parallel(end < list.size() || !other.jobs.empty() ? 2 : 1, [&](std::size_t task) {
      if (task == 0) return submit(batch);
      note(other, adviser);
      other = read_batch(end);
    });
  }
  note(other, adviser);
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

Preview::JobBatch Preview::read_batch(std::size_t first) const {
  constexpr std::size_t batch_size = 512;
  return {.jobs = list_.jobs(first, std::min(first + batch_size, list_.size()), cluster().release())};
}

void Preview::submit(JobBatch& batch) {
  batch.fates.reserve(batch.jobs.size());
  for (const GivenJob& given : batch.jobs) {
    JobBatch::Fate& fate = batch.fates.emplace_back();
    if (!given.submission) {
      placer_.skip();
      if (snapshot_) requests_.emplace_back();
      continue;
    }
    const JobRequest& request = given.submission->request;
    if (snapshot_) renumber_dependencies(*requests_.emplace_back(request), *snapshot_, adopted_, first_);
    const std::size_t waiting = placer_.engine().queue_length();
    const std::size_t number = placer_.submit(snapshot_ ? *requests_.back() : request);
    fate.allocation = &placer_.first_allocation(number);
    if (fate_raises_doubts(request)) fate.placed = placed_as(request, placer_.placements(number).back());
    if (placer_.is_rejected(number)) continue;
    jobs_known_ += request.array ? array_indices(*request.array).size() : request.components.size();
    fate.placed.jobs_known = jobs_known_;
    fate.placed.jobs_waiting = waiting;
  }
}

void Preview::note(const JobBatch& batch, JobAdviser& adviser) {
  for (std::size_t at = 0; at < batch.jobs.size(); ++at) {
    const GivenJob& given = batch.jobs[at];
    const bool is_script = given.script && given.script->path == given.origin.file;
    PreviewJob& job = jobs_.emplace_back(
        PreviewJob{.file = given.origin.file,
                   .line = given.origin.line,
                   .text = is_script ? given.origin.file : std::string(trim(given.origin.text))});
    if (!given.submission) {
      job.refusal = std::make_unique<const Error>(given.submission.error());
      continue;
    }
    const JobRequest& request = given.submission->request;
    job.name = request.name;
    if (request.array) job.array = std::make_unique<const JobArray>(*request.array);
    job.warnings = given.submission->warnings;
    job.doubts = &doubts_.of(*given.submission, batch.fates[at].placed);
    adviser.add(given, *batch.fates[at].allocation);
  }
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
