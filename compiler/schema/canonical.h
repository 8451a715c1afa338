#pragma once

#include <string>
#include <string_view>

#include "compiler/schema/key.h"

namespace confc {

// One spelling for all values that mean the same to a release: YES for true, 16 for 0x10, 1:00:00 for 60,
// flags in order. Slurm reads the result as it reads `value`. A value that it refuses is kept as it is.
std::string canonical_value(const Key& key, std::string_view value, Release release);

}  // namespace confc
