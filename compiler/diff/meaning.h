#pragma once

#include <string>
#include <string_view>

#include "compiler/schema/key.h"

namespace confc::diff {

// A text that is equal for all values that mean the same. It goes further than canonical_value, since it need
// not be something that Slurm can read.
std::string meaning_of(const Key& key, std::string_view value, Release release);

}  // namespace confc::diff
