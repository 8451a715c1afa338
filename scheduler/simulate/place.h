#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/job/job_request.h"
#include "scheduler/queue/priority/factor.h"
#include "scheduler/scheduler.h"

namespace confc {

namespace scheduling {
class QueueEngine;
}

enum class PlacementState : std::uint8_t { running, pending, rejected };

inline const Allocation no_allocation;

// The fate of one job, or of tasks of one array.
struct Placement {
  PlacementState state = PlacementState::rejected;
  PendingReason reason = PendingReason::none;
  std::string rejection;                  // slurmctld's message
  std::vector<std::uint32_t> partitions;  // the one that it runs in, or those that it waits in
  std::uint64_t time_limit = unlimited;
  const Allocation& allocation = no_allocation;  // this and the next are the Placer's
  const AdmittedJob* admitted = nullptr;         // of a job that waits
  // Of an array, by position among its tasks: each that runs has a Placement, and the rest share the last.
  std::uint32_t first_task = 0;
  std::uint32_t task_count = 1;
  std::uint32_t component = 0;  // of a heterogeneous job, which has a Placement for each
  std::string reason_text{};    // as squeue prints it, with the name of the limit
  std::string_view account{};   // this and the next as Slurm chose them; empty without accounts
  std::string_view qos{};
  std::optional<std::uint32_t> priority{};  // of a job that waits, under priority/multifactor
  std::string_view rejection_detail{};      // why it was rejected, as of its submission; may be empty
  std::vector<std::string> assumptions{};   // each a sentence without a capital or a full stop
};

// The queue engine with its clock stopped: jobs are submitted, and none ends, is backfilled or is preempted.
class Placer {
 public:
  explicit Placer(Scheduler& scheduler, scheduling::FactorKinds factors = scheduling::all_priority_factors());
  ~Placer();

  void reserve(std::size_t jobs);
  // Both return the job's number, from 0. The request need not be kept.
  std::size_t submit(const JobRequest& request);
  std::size_t skip();  // for a job that never reached slurmctld, so that later ones keep their numbers

  // Never empty. A later submission can change why a job waits, so ask after the last. Once it has been
  // asked, several threads may ask at once about jobs that run whole.
  std::vector<Placement> placements(std::size_t job) const;
  bool is_rejected(std::size_t job) const;
  // These two spare the cost of placements().
  bool runs_whole(std::size_t job) const;                     // with all its tasks or components
  const Allocation& first_allocation(std::size_t job) const;  // without nodes if no part of it runs
  scheduling::QueueEngine& engine() { return *engine_; }

 private:
  std::unique_ptr<scheduling::QueueEngine> engine_;
  std::map<std::size_t, std::string> rejection_details_;  // by job
};

}  // namespace confc
