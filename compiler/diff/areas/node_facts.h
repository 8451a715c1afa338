#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/facts.h"

namespace confc::diff {

// What all the nodes of one NodeName line share, as Slurm derives it.
Facts group_facts(const NodeGroup& group, Release release);

// The keys whose value may differ between the nodes of one line.
inline constexpr std::array<std::string_view, 6> per_node_keys{"NodeHostname", "NodeAddr", "BcastAddr",
                                                               "Port",         "State",    "Reason"};

// In the order of per_node_keys. A value is empty where it is the default.
using NodeValues = std::array<std::string, per_node_keys.size()>;

// By NodeId.
std::vector<NodeValues> node_values(const Cluster& cluster);

}  // namespace confc::diff
