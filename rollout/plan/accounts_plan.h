#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rollout/accounts/state.h"
#include "rollout/plan/hazards.h"

namespace confc::rollout {

// What a plan does to the accounts and reservations, beside its steps.
struct AccountsPlan {
  std::shared_ptr<const AccountsEdit> edit;  // null when it changes none
  bool takes_charge = false;  // they were read, so a success settles the doubts of earlier runs
  AccountsScope undeclared;
  std::vector<std::string> kept;

  std::vector<JobRisk> ended;  // by a limit, by preemption, or with a reservation
  std::map<std::string, std::vector<std::string>> in_the_way;  // by entry to be deleted, its jobs
  std::vector<JobRisk> cancelled;  // those of them without which Slurm would refuse
};

}  // namespace confc::rollout
