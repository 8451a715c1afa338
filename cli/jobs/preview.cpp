#include "cli/jobs/preview.h"

#include <set>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/explain/notes.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/array.h"

namespace confc::cli {

Preview::Preview(const Cluster& cluster, const JobList& list) : list_(list), scheduler_(cluster) {
  ArrayAdviser adviser;
  std::set<std::string> noted;  // a script that is given many times earns each note once
  jobs_.reserve(list.size());
  placer_.reserve(list.size());
  for (std::size_t index = 0; index < list.size(); ++index) {
    const GivenJob given = list.job(index, cluster.release());
    submit(given);
    if (!given.submission) continue;
    adviser.add(given);
    for (Diagnostic& note : script_notes(given)) {
      if (noted.insert(fmt::format("{}:{}:{}", note.location.file, note.location.line, note.rule)).second) {
        notes_.push_back(std::move(note));
      }
    }
    // Advice on memory is for a job's author, who gives a script or a command line.
    if (!given.script && !given.origin.file.empty()) continue;
    auto note = stranded_cores_note(cluster, given, placements(index).front().allocation);
    if (note && noted.insert(note->location.file).second) notes_.push_back(std::move(*note));
  }
  for (Diagnostic& note : adviser.notes()) notes_.push_back(std::move(note));
  for (Diagnostic& note : notes_) {
    if (note.location.file.empty()) note.location.file = "command line";
  }
}

void Preview::submit(const GivenJob& given) {
  const bool is_script = given.script && given.script->path == given.origin.file;
  PreviewJob job{.file = given.origin.file,
                 .line = given.origin.line,
                 .text = is_script ? given.origin.file : std::string(trim(given.origin.text))};
  if (given.submission) {
    const JobRequest& request = given.submission->request;
    placer_.submit(request);
    job.name = request.name;
    if (request.array) job.array = std::make_unique<const JobArray>(*request.array);
    job.warnings = given.submission->warnings;
  } else {
    job.refusal = std::make_unique<const Error>(given.submission.error());
    placer_.skip();
  }
  jobs_.push_back(std::move(job));
}

std::vector<Placement> Preview::placements(std::size_t job) const {
  if (jobs_[job].reached_slurmctld()) return placer_.placements(job);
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

std::vector<std::string> Preview::why(std::size_t job) {
  if (!jobs_[job].reached_slurmctld()) return {jobs_[job].refusal->cause};
  const Placement last = placements(job).back();
  if (last.state == PlacementState::running) return {};
  return explain_placement(placer_, list_.job(job, cluster().release()).submission->request, last);
}

}  // namespace confc::cli
