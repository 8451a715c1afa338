#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "live/job_details.h"
#include "live/snapshot.h"
#include "scheduler/queue/job_table.h"

namespace confc::scheduling {

struct LiveWait {
  DependencySet dependencies;
  PendingReason stuck_on = PendingReason::none;  // where the engine cannot follow them
  bool is_unresolved = false;                    // a job that it names has not been noted yet
};

// Turns the dependencies of a snapshot's jobs into dependencies between the engine's submissions.
class LiveDependencies {
 public:
  explicit LiveDependencies(const live::Snapshot& snapshot);

  // `submission` is empty for a job that the engine has rejected.
  void note(const live::LiveJob& job, std::optional<SubmissionId> submission);
  LiveWait wait_of(const live::LiveJob& job) const;
  // The running and pending jobs that it names.
  std::vector<const live::LiveJob*> jobs_named(const live::LiveDependency& dependency) const;

 private:
  bool hides_jobs_;
  // Only those of which a dependency names one.
  std::unordered_map<std::string, std::vector<const live::LiveJob*>> families_;
  std::unordered_map<const live::LiveJob*, std::optional<SubmissionId>> noted_;
};

}  // namespace confc::scheduling
