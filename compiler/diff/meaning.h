#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/schema/key.h"

namespace confc::diff {

struct UsualSetting {
  const Key* key = nullptr;
  std::string value;
};

// The settings that count, in the order in which their keys first appear, and under their usual names. The
// last of a key counts unless the release adds its repeats up, and the usual name outranks an alias.
std::vector<UsualSetting> usual_settings(std::span<const Setting* const> settings, Release release);
std::vector<const Setting*> pointers_to(const Settings& settings);

// A text that is equal for all values that mean the same. It goes further than canonical_value, since it need
// not be something that Slurm can read.
std::string meaning_of(const Key& key, std::string_view value, Release release);

}  // namespace confc::diff
