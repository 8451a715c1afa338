#pragma once

#include "compiler/model/topology.h"

namespace confc {

// The topologies of topology.yaml as written: names are not yet looked up. The default comes first.
ClusterTopology read_topology_yaml(const Config& config, FileId file);

}  // namespace confc
