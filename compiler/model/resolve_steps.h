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

// The usual name of a node's state, such as DRAIN for `drained`. Empty when the release has no such state.
std::string_view node_state_named(std::string_view text, Release release);

void resolve_nodes(Cluster& cluster);
void resolve_partitions(Cluster& cluster);

}  // namespace confc
