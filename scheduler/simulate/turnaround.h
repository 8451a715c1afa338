#pragma once

#include "scheduler/workload/workload.h"

namespace confc::scheduling {

// The seconds from a job's end until its nodes could take another, which epilogs and slurmctld need. It is
// the lag at which, in the workload's record, the starts of jobs that had waited follow ends far more often
// than by chance. 0 where the record shows none.
SimTime turnaround_of(const Workload& workload);

}  // namespace confc::scheduling
