#pragma once

#include <string>
#include <vector>

#include "compiler/model/cluster.h"

namespace confc {

// What the configuration relies on that no preview can see, each as a phrase.
std::vector<std::string> unseen_settings(const Cluster& cluster);

// The same and what else a simulation leaves out, each as a sentence.
std::vector<std::string> unmodelled_settings(const Cluster& cluster);

}  // namespace confc
