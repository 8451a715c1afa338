#pragma once

#include <span>
#include <vector>

#include "rollout/observe/facts.h"
#include "rollout/rehearse/rehearsal.h"
#include "rollout/rehearse/test_jobs.h"
#include "rollout/rehearse/transcript.h"

// The jobs that a rehearsal submits, and what their fates mean.
namespace confc::rollout {

// One that names no partition, one for each partition of the new files, and the site's own.
std::vector<TestJob> jobs_to_submit(const Cluster& after, const SiteJobs& site);

std::vector<TestJobResult> judge_submissions(std::span<const TestJob> jobs, const Transcript& transcript,
                                             const FleetFacts& facts);

}  // namespace confc::rollout
