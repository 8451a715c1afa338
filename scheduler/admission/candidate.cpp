#include "scheduler/admission/candidate.h"

#include <algorithm>

namespace confc {
namespace {

// Slurm finds that no nodes suit a job only when it tries it.
bool breaks_partition(const PartitionCandidate& candidate) {
  return candidate.barred != PendingReason::none && candidate.barred != PendingReason::bad_constraints;
}

}  // namespace

bool AdmittedJob::has_bar() const { return std::ranges::any_of(candidates, breaks_partition); }

PendingReason AdmittedJob::shown_bar() const {
  using enum PendingReason;
  PendingReason bar = none;
  for (const PartitionCandidate& candidate : candidates) {
    if (breaks_partition(candidate)) {
      bar = candidate.barred;
    } else if (bar != partition_config && bar != memory_limit) {
      bar = none;
    }
  }
  return bar;
}

}  // namespace confc
