#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/key.h"

// The schema in words, for messages and for `confc explain`.
namespace confc {

struct KeyFact {
  std::string label;  // Place, Releases, Value, Default...
  std::string text;
};

// The keys of that name in every scope, those of slurm.conf first. Ignores case.
std::vector<const Key*> find_keys(std::string_view name);
// The name of every key, each once.
std::vector<std::string_view> key_names();

// The scope of the top level of the file in which a scope lies.
Scope file_scope(Scope scope);
// "slurm.conf"
std::string_view file_name(Scope scope);
// "in slurm.conf" or "on a NodeName line"
std::string describe_place(Scope scope);

// "a whole number of MB", "YES or NO", "one of NO, ANY or ALL"
std::string describe_value(const Key& key, Release release);
// All that is known about a key except its meaning, as it applies to a release.
std::vector<KeyFact> describe(const Key& key, Release release);

// "a, b or c"
std::string either_of(std::span<const std::string_view> words);

}  // namespace confc
