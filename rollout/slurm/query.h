#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "rollout/hosts/hosts.h"
#include "rollout/slurm/state.h"

// Asks Slurm, through its commands on a controller.
namespace confc::rollout {

enum class Query {
  nodes,
  state,       // nodes, partitions, reservations, settings and jobs
  everything,  // and what the pending jobs ask for
};

// Unlike the other commands, it returns at once when no controller runs.
Op ping_op();
// The controllers that answered, in the order of SlurmctldHost. The first is in charge.
std::vector<std::string> parse_ping(std::string_view text);

Result<SlurmState> read_slurm(Hosts& hosts, const std::string& host, Query query, Seconds limit);

}  // namespace confc::rollout
