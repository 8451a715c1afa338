#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rollout/plan/operations.h"
#include "rollout/terms.h"

// The srun commands that launch one task on one node, and what their answers mean.
namespace confc::rollout {

// From the most telling to the least.
enum class Way {
  own_job,     // with every prolog and epilog
  unassigned,  // `srun --no-allocate`, beside the jobs that fill the node: with Prolog, but no other script
  guest_step,  // as a step in one of those jobs, with no script and without the site's checks
};

struct Launch {
  const ProofNode* node = nullptr;
  Way way = Way::own_job;
  bool idle = false;
  std::uint64_t gpus = 0;
  std::string partition;
  std::string job;  // for a guest step, with its user
  std::string user;
};

// Empty for a node on which nothing should be launched.
std::optional<Launch> launch_on(const ProofNode& node, const LiveNode* live, const Prove& proof);
// The next best, when the node has no room for a job. Empty when there is none.
std::optional<Launch> without_room(Launch launch);

Op launch_op(const Launch& launch, std::span<const std::string> checks, bool reserved, Seconds limit);

// Kills the prologs and epilogs that still run for these jobs, or for a task without one.
Op end_scripts_op(std::span<const std::string> jobs);

enum class Launched { yes, no, no_room, no_srun };

Launched read_launch(const Answer& answer, const Prove& proof);
bool has_hung(const Answer& answer);
// srun's own words, or those of the site's check.
std::string why_not_launched(const Answer& answer, Seconds limit);

}  // namespace confc::rollout
