#pragma once

#include <string>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"

namespace confc::spec {

// The cluster that the text of a spec compiles to.
Result<Cluster> compiled_cluster(const std::string& text, Release release);

}  // namespace confc::spec
