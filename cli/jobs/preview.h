#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/jobs/job_list.h"
#include "compiler/source/diagnostic.h"
#include "scheduler/explain/adviser.h"
#include "scheduler/explain/doubts.h"
#include "scheduler/simulate/place.h"
#include "scheduler/simulate/place_from.h"

namespace confc::cli {

struct PreviewJob {
  std::string file;  // empty for a command line
  int line = 0;
  std::string text;  // the options as given, or the script's path
  std::string name;
  std::unique_ptr<const JobArray> array;
  std::unique_ptr<const Error> refusal;  // sbatch's own; else null
  std::vector<std::string> warnings;
  const Doubts* doubts = nullptr;  // null for a job that sbatch refused

  bool reached_slurmctld() const { return !refusal; }
};

// A list of jobs, submitted in order to an idle cluster or to that of a snapshot. All three must outlive it.
class Preview {
 public:
  Preview(const Cluster& cluster, const JobList& list, const live::Snapshot* snapshot = nullptr,
          scheduling::Ranking ranking = scheduling::Ranking::computed);

  const Scheduler& scheduler() const { return scheduler_; }
  const Cluster& cluster() const { return scheduler_.cluster(); }
  const live::Snapshot* snapshot() const { return snapshot_; }
  const std::vector<scheduling::AdoptedJob>& adopted() const { return adopted_; }
  const std::vector<PreviewJob>& jobs() const { return jobs_; }
  const std::vector<Diagnostic>& notes() const { return notes_; }

  // One, or for an array those of its running tasks and then the rest. Never empty.
  std::vector<Placement> placements(std::size_t job) const;
  bool is_rejected(std::size_t job) const { return placer_.is_rejected(first_ + job); }
  bool runs_whole(std::size_t job) const { return placer_.runs_whole(first_ + job); }
  // "7", "7_3" or "7_[4-9]", as squeue numbers them.
  std::vector<std::string> labels(std::size_t job) const;
  // The snapshot's jobs that hold nodes.
  std::vector<const scheduling::RunningJob*> earlier_jobs();
  std::vector<std::string> why(std::size_t job);
  // With a snapshot, when a job that waits should start. For an array, that is its last task.
  std::optional<scheduling::StartEstimate> expected_start(std::size_t job);

 private:
  struct JobBatch {
    struct Fate {
      const Allocation* allocation = nullptr;
      PlacedAs placed;
    };
    std::vector<GivenJob> jobs;
    std::vector<Fate> fates{};  // once they are submitted
  };

  JobBatch read_batch(std::size_t first) const;
  // These two run at the same time, on different batches.
  void submit(JobBatch& batch);
  void note(const JobBatch& batch, JobAdviser& adviser);
  void doubt_waiting_jobs();

  const JobList& list_;
  const live::Snapshot* snapshot_;
  scheduling::Ranking ranking_;
  Scheduler scheduler_;
  DoubtFinder doubts_{cluster()};
  Placer placer_{scheduler_};
  std::vector<scheduling::AdoptedJob> adopted_;
  scheduling::SubmissionId first_ = 0;               // the placer's number for the first of the list
  std::vector<std::optional<JobRequest>> requests_;  // this and the next only with a snapshot
  std::vector<scheduling::StartEstimate> estimates_;
  std::size_t jobs_known_ = 0;  // toward MaxJobCount
  std::vector<PreviewJob> jobs_;
  std::vector<Diagnostic> notes_;
};

}  // namespace confc::cli
