#pragma once

#include <string>
#include <vector>

#include "scheduler/select/offer/offer.h"

namespace confc::scheduling {

// For a job that does not fit in the prospect's view: which filter refused which nodes, and what the rest
// lack together. Each is a sentence without a capital or a full stop.
std::vector<std::string> explain_shortage(const Prospect& prospect);

}  // namespace confc::scheduling
