#pragma once

#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"

// The steps of resolve(), in their order.
namespace confc {

struct EffectiveRecord {
  const Record* record = nullptr;
  EffectiveSettings settings;
};

// Whether a DEFAULT line passes a key on to the lines after it.
bool is_inherited(Scope scope, std::string_view key);

// The records of one scope, without the DEFAULT lines but with what those pass on.
std::vector<EffectiveRecord> effective_records(const Section& section, Scope scope);

void resolve_nodes(Cluster& cluster);
void resolve_partitions(Cluster& cluster);

// For Cluster::gres() and Cluster::topology(), which keep the results. Both need only the nodes.
ClusterGres resolve_gres(const Cluster& cluster);
ClusterTopology resolve_topology(const Cluster& cluster);

}  // namespace confc
