#pragma once

#include <functional>

#include "compiler/model/config.h"

namespace confc {

// Gives each record of gres.conf in order, with those that LoadOptions::skips_repeated_gres left out. Such a
// record lasts only for the call.
void for_each_gres_record(const Config& config, const std::function<void(const Record&)>& visit);

}  // namespace confc
