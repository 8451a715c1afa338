#pragma once

#include "compiler/schema/release.h"
#include "live/job.h"
#include "scheduler/job/job_request.h"

namespace confc {

// What a job in Slurm's queue asks for, as far as squeue shows it. squeue prints -N2 and -N2- alike, and a
// single count is taken as exact. Holds, dependencies and begin times are left out.
JobRequest request_of(const live::LiveJob& job, Release release);

}  // namespace confc
