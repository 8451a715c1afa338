#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/model/cluster.h"
#include "rollout/terms.h"

namespace confc::rollout {

// The ways in which a change can end jobs. Each map leads to the change, in words.
struct Hazards {
  std::string everything;  // a change that may end any job
  std::set<std::string> removed_partitions;
  std::set<std::string> hidden_partitions;  // those of them that a running job may name without showing it
  std::set<std::string> removed_nodes;
  bool exclusions_count = false;  // a job fails when a node that it excludes is removed
  std::map<std::string, std::string> altered_nodes;
  std::map<std::string, std::string> altered_partitions;

  bool empty() const;
  std::vector<std::string> describe() const;
};

struct JobRisk {
  LiveJob job;
  std::string why;
  bool can_drain = true;  // the job will end by itself
};

Hazards hazards_of(std::span<const diff::Change> changes, const Cluster& before, const Cluster& after);

// Adds what the controller has but the new files lack, such as a partition made with scontrol.
void add_live_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after);

// Stands in for hazards_of when the files that the controller runs are gone.
void add_guessed_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after);

std::vector<JobRisk> jobs_at_risk(const Hazards& hazards, std::span<const LiveJob> jobs);

// Pending jobs that could start under the old files and never under the new.
std::vector<JobRisk> stranded_jobs(const Cluster& before, const Cluster& after, const Snapshot& live);

}  // namespace confc::rollout
