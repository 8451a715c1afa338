#pragma once

#include <set>
#include <vector>

#include "rollout/execute/execution.h"

// Whether daemons run, and why not.
namespace confc::rollout {

struct Liveness {
  std::vector<Task> dead;
  std::vector<std::string> unknown;  // hosts on which systemd gave no answer
};

// `systemctl start` succeeds for a daemon that dies a moment later, so systemd is asked again.
Liveness liveness_of(Execution& run, const std::set<Task>& daemons);

// Notes the daemons' own last words as failures.
void explain_dead(Execution& run, const std::vector<Task>& daemons, const LogFiles& logs);

}  // namespace confc::rollout
