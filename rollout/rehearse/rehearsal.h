#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

// What a sealed copy of slurmctld did with the cluster's saved state, under the old files and the new.
namespace confc::rollout {

// A job, node or reservation, and what became of it.
struct Casualty {
  std::string name;  // of a job, its LiveJob::id
  std::string fate;
};

struct TestJobResult {
  enum class Verdict {
    accepted,
    stranded,        // accepted, but it could start only under the old files
    rejected,        // and the old files accepted it
    shut_out,        // the same, but the change says so outright
    never_accepted,  // the old files reject it too
    not_compared,    // rejected, and the old files could not be asked
  };
  std::string label;  // "-p gpu", or "jobs.txt:3"
  Verdict verdict = Verdict::accepted;
  std::string words;  // sbatch's own, under the new files
};

struct Rehearsal {
  enum class Outcome {
    not_needed,   // nothing changes for the controller
    rules_alone,  // it was turned off, or the controller has no means for it
    failed,       // it should have been possible, and was not
    died,         // slurmctld did not come up on the new files
    held,
  };
  Outcome outcome = Outcome::not_needed;
  std::string host;
  std::string why;        // for rules_alone and failed; for died, slurmctld's own words
  std::string old_fault;  // why slurmctld does not come up on the old files; empty when it does
  double seconds = 0;

  std::vector<Casualty> lost_jobs;          // they end or are requeued
  std::vector<Casualty> doomed_anyway;      // so they would at a restart on the old files
  std::vector<Casualty> stranded_jobs;      // they wait, and can no longer start
  std::vector<Casualty> lost_reservations;  // purged, or left with fewer nodes
  std::vector<Casualty> lost_nodes;         // still configured, but out of service
  std::vector<std::string> new_errors;      // of slurmctld's log
  std::map<std::string, bool> survivors;    // by job id, whether it runs
  std::vector<std::string> kept_reservations;
  std::size_t unseen_jobs = 0;  // they are newer than the saved state

  std::string test_user;
  std::vector<TestJobResult> test_jobs;
  std::vector<std::string> limits;  // what this rehearsal could not show
};

}  // namespace confc::rollout
