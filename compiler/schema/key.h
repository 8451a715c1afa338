#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compiler/schema/release.h"
#include "compiler/schema/scope.h"

namespace confc {

// What is known about one key. The tables are made from schemas/ at build time.
struct Key {
  std::string_view name;  // as the manual spells it
  Scope scope = Scope::slurm;
  ReleaseSet parsed;           // releases whose parser knows the key, though it may ignore or refuse it later
  std::string_view alias_of;   // the usual name, when this is another name for the same setting
  std::optional<Scope> opens;  // set when the rest of the line belongs to this key, as for NodeName
  std::string_view meaning;
};

// Ignores case, and finds keys of any release.
const Key* find_key(Scope scope, std::string_view name);
std::span<const Key> keys_of(Scope scope);

// What Slurm uses when the key is left out, as it would be written; empty when there is none.
std::string_view default_value(const Key& key, Release release);

}  // namespace confc
