#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// The GPUs of each NodeName line whose nodes all have the same device files; empty for any other line.
// What they make redundant in gres.conf and GresTypes is taken out of the spec.
std::vector<std::vector<Gpus>> draft_gpus(const Cluster& cluster, Spec& spec);

// A node's Gres= without its GPUs.
std::string other_gres(std::string_view gres);

}  // namespace confc::spec
