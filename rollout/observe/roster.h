#pragma once

#include <vector>

#include "compiler/source/result.h"
#include "rollout/observe/facts.h"

namespace confc::rollout {

// The hosts of the old files, the new files, the live node list and the options, with only their names,
// roles and presence filled in. `before` and `live` may be null.
Result<std::vector<HostFacts>> make_roster(const Cluster* before, const Cluster& after, const Snapshot* live,
                                           const RunOptions& options);

// Begins to connect to the hosts that are sure to be needed, the controllers first. Handshakes take longest,
// so they run while the controller is being read.
void connect_ahead(Hosts& hosts, const Cluster& cluster, const RunOptions& options);

}  // namespace confc::rollout
