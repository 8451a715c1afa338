#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/diff/risks.h"
#include "compiler/model/cluster.h"
#include "rollout/terms.h"

namespace confc::rollout {

// The ways in which a change can end jobs and reservations. Each string is the change, in words.
struct Hazards {
  std::string everything;  // may end any job, even one that waits
  std::string running;     // may end any running job
  std::set<std::string> removed_partitions;
  std::set<std::string> hidden_partitions;  // those of them that a running job may name without showing it
  bool partition_lists_survive = false;     // a `-p a,b` job outlives b, unless it runs there
  std::set<std::string> removed_nodes;
  std::map<std::string, std::string> altered_nodes;
  std::set<std::string> reshaped_nodes;   // altered nodes of which only the cores or GRES change
  std::set<std::string> gres_only_nodes;  // altered nodes on which only jobs that hold a GRES end

  // These end a job only when it or the queue is in a certain state.
  std::set<std::string> conditional;
  std::map<std::string, std::uint64_t> over_time_limits;  // the lowered ones, by partition, in minutes
  std::optional<std::uint64_t> reservation_overrun;       // a lowered ResvOverRun, in minutes
  std::optional<std::uint64_t> job_capacity;              // how many jobs a lowered MaxJobCount lets load
  std::vector<diff::PreemptionRight> preemption_rights;

  // These end reservations and no job, so `empty` does not count them.
  diff::LicenseCounts lowered_licenses;
  std::set<std::string> shrunk_nodes;  // with fewer cores or threads

  // What a rehearsal showed. It outranks the rules for the harm that slurmctld does as it starts.
  std::map<std::string, std::string> doomed_jobs;                  // by id, what became of it
  std::map<std::string, std::string> doomed_reservations;          // by name
  std::shared_ptr<const std::map<std::string, bool>> spared_jobs;  // by id, whether it ran then
  std::set<std::string> spared_reservations;

  void alter_node(const std::string& node, const std::string& words);
  // For other cores or GRES, against which slurmctld checks each job as it loads it.
  void reshape_node(const std::string& node, const std::string& words, bool gres_only);
  bool empty() const;
  bool threatens_reservations() const;
  std::vector<std::string> describe() const;
};

struct JobRisk {
  LiveJob job;
  std::string why;
  bool can_drain = true;  // the job will end by itself
};

struct ReservationRisk {
  std::string name;
  std::string harm;  // "would be deleted with n2"
};

Hazards hazards_of(std::span<const diff::Change> changes, const Cluster& before, const Cluster& after);

// Adds what the controller has but the new files lack, such as a partition made with scontrol.
void add_live_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after);

// Stands in for hazards_of when the files that the controller runs are gone.
void add_guessed_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after);

// `unshared` are the partitions that no saved job names beside another.
void add_hidden_partitions(Hazards& hazards, const Snapshot& live, const std::set<std::string>& unshared);

// Adds what it does to these nodes when their host gets a new copy of one file.
void add_file_hazards(Hazards& hazards, const std::string& file, std::span<const std::string> nodes,
                      const Cluster& before);

std::vector<JobRisk> jobs_at_risk(const Hazards& hazards, const Snapshot& live);
std::vector<ReservationRisk> reservations_at_risk(const Hazards& hazards, const Snapshot& live);

// Pending jobs that could start under the old files and never under the new.
std::vector<JobRisk> stranded_jobs(const Cluster& before, const Cluster& after, const Snapshot& live);

}  // namespace confc::rollout
