#pragma once

#include <string>
#include <string_view>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"

namespace confc::scheduling {

// The configuration in which `name` has `count` nodes. It is a node set, a partition, a feature, the names'
// common stem or a host list. The last nodes go, or the last is copied with its partitions, GRES and switch.
Result<Config> with_node_count(const Cluster& cluster, const std::string& name, std::string_view count);

}  // namespace confc::scheduling
