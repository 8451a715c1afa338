#pragma once

#include <string>

#include "rollout/observe/facts.h"

namespace confc::rollout {

// The one-letter options with which systemd would start a daemon now, such as "Dsb". They are its unit's, or
// those of the running process where the unit only names a wrapper.
std::string start_options(const Service& service, Daemon daemon);

}  // namespace confc::rollout
