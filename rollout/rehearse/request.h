#pragma once

#include <string>
#include <vector>

#include "rollout/intent.h"
#include "rollout/observe/facts.h"
#include "rollout/plan/files.h"
#include "rollout/rehearse/test_jobs.h"

// What the controller is told to rehearse: the settings that stage.sh reads.
namespace confc::rollout {

// How one attempt at a rehearsal departs from a plain restart. Both sides depart alike, but for the jobs.
struct Staging {
  bool without_database = false;  // slurmctld has saved too little of it to start on
  bool without_jobs = false;      // the new side's, which a drain will have waited for
  bool schedules = false;         // the scheduler looks at the pending jobs at once, and is waited for
  std::string stale;              // the stamp of a saved state that was too old, to wait for the next
};

struct RehearsalRequest {
  const FleetFacts& facts;
  const Intent& intent;
  FileWork work;  // on the controller
  std::vector<TestJob> jobs;
  std::string mark;  // ends each part of the answer
  Seconds limit{0};
};

Op rehearsal_op(const RehearsalRequest& request, const Staging& staging);

}  // namespace confc::rollout
