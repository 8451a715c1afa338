#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/jobs/job_list.h"
#include "compiler/source/diagnostic.h"
#include "scheduler/simulate/place.h"

namespace confc::cli {

struct PreviewJob {
  std::string file;  // empty for a command line
  int line = 0;
  std::string text;  // the options as given, or the script's path
  std::string name;
  std::unique_ptr<const JobArray> array;
  std::unique_ptr<const Error> refusal;  // sbatch's own; else null
  std::vector<std::string> warnings;

  bool reached_slurmctld() const { return !refusal; }
};

// A list of jobs, submitted in order to an idle cluster. Both must outlive it.
class Preview {
 public:
  Preview(const Cluster& cluster, const JobList& list);

  const Scheduler& scheduler() const { return scheduler_; }
  const Cluster& cluster() const { return scheduler_.cluster(); }
  const std::vector<PreviewJob>& jobs() const { return jobs_; }
  const std::vector<Diagnostic>& notes() const { return notes_; }

  // One, or for an array those of its running tasks and then the rest. Never empty.
  std::vector<Placement> placements(std::size_t job) const;
  bool is_rejected(std::size_t job) const { return placer_.is_rejected(job); }
  // "7", "7_3" or "7_[4-9]", as squeue numbers them.
  std::vector<std::string> labels(std::size_t job) const;
  std::vector<std::string> why(std::size_t job);

 private:
  void submit(const GivenJob& given);

  const JobList& list_;
  Scheduler scheduler_;
  Placer placer_{scheduler_};
  std::vector<PreviewJob> jobs_;
  std::vector<Diagnostic> notes_;
};

}  // namespace confc::cli
