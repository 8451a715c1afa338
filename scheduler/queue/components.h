#pragma once

#include <span>
#include <vector>

#include "scheduler/queue/job_table.h"
#include "scheduler/queue/wait_cause.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

struct ComponentStart {
  const PartitionCandidate* candidate = nullptr;
  Allocation allocation;
};

// Where the components of a heterogeneous job would all start now, each on nodes of its own and all of them
// within the limits together. The error is why the first that cannot has to wait.
tl::expected<std::vector<ComponentStart>, WaitCause> place_components(Scheduler& scheduler,
                                                                      const JobTable& jobs,
                                                                      std::span<const JobIndex> components,
                                                                      Bits within);

}  // namespace confc::scheduling
