#pragma once

#include <string>

#include "scheduler/state/allocation.h"
#include "scheduler/state/site.h"

namespace confc::scheduling {

// As `scontrol show job -d` prints a node's GRES: "gpu:v100:2(IDX:0-1)", "shard:3(3/8,0/8)" or
// "nvme(CNT:30)".
std::string gres_text(const SiteRules& site, const NodeShare& share);

}  // namespace confc::scheduling
