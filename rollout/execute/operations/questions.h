#pragma once

#include <span>
#include <string>
#include <vector>

#include "rollout/execute/execution.h"
#include "rollout/observe/query.h"

// How operations ask the controller.
namespace confc::rollout {

bool controller_answers(Execution& run);

// One try. It notes the nodes that somebody else has drained.
Result<Snapshot> look(Execution& run, Query query);
// Tries for a while, since a busy controller may miss a question.
Result<Snapshot> look_patiently(Execution& run, Query query);

Op scontrol_update(std::string subject, std::string_view state);

// Slurm's commands take a long list of nodes best in pieces.
std::vector<std::string> in_batches(const std::vector<std::string>& nodes);

// "2 jobs: 7 (alice, train), 8 (bob, test)"
std::string name_jobs(std::span<const JobRisk> risks);

}  // namespace confc::rollout
