#pragma once

#include <vector>

#include "compiler/model/cluster.h"

// The steps of resolve(), in their order.
namespace confc {

struct EffectiveRecord {
  const Record* record = nullptr;
  EffectiveSettings settings;
};

// The records of one scope, without the DEFAULT lines but with what those pass on.
std::vector<EffectiveRecord> effective_records(const Section& section, Scope scope);

void resolve_nodes(Cluster& cluster);
void resolve_partitions(Cluster& cluster);

}  // namespace confc
