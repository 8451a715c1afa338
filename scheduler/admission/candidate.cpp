#include "scheduler/admission/candidate.h"

namespace confc {

PendingReason AdmittedJob::shown_bar() const {
  using enum PendingReason;
  PendingReason bar = none;
  for (const PartitionCandidate& candidate : candidates) {
    if (candidate.barred != none && candidate.barred != bad_constraints) {
      bar = candidate.barred;
    } else if (bar != partition_config && bar != memory_limit) {
      bar = none;
    }
  }
  return bar;
}

}  // namespace confc
