#pragma once

#include <string>
#include <vector>

#include "live/snapshot.h"
#include "rollout/accounts/schedule.h"
#include "rollout/accounts/state.h"

// Which jobs depend on which entries.
namespace confc::rollout {

// The association under which the job runs in that partition; null when there is none.
const Association* association_of(const live::LiveJob& job, const std::string& partition,
                                  const Accounting& accounting);

struct DependentJob {
  const live::LiveJob* job = nullptr;
  std::string entry;  // "QOS high"
  // Slurm refuses to delete an association or a reservation that has jobs. A QOS it deletes all the same.
  bool blocks = false;
};

// The jobs that have one of the entries, ended ones too, each once.
std::vector<DependentJob> jobs_of(const AccountsScope& entries, const Accounting& accounting,
                                  const live::Snapshot& live);

// What going from one state to the other deletes, with the reservations that it must create anew.
AccountsScope deleted_entries(const AccountsState& before, const AccountsState& after, WallTime now);

inline bool is_in_queue(const live::LiveJob& job) { return job.running() || job.pending(); }

}  // namespace confc::rollout
