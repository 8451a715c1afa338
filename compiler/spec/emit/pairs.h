#pragma once

#include <string>
#include <string_view>

#include "compiler/schema/scope.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// These know a key by its usual name, so Features also finds Feature.
const SpecPair* find_pair(const Pairs& pairs, Scope scope, std::string_view name);
void erase_pair(Pairs& pairs, Scope scope, std::string_view name);

// Adds a pair unless its key is set.
void add_default(Pairs& pairs, Scope scope, SpecPair pair);

// Adds the comma-separated items of a pair to the end of its key's value, or the pair if the key is unset.
void add_items(Pairs& pairs, Scope scope, SpecPair pair);

// Replaces what `below` says wherever `above` says something.
void lay_over(Pairs& below, Scope scope, const Pairs& above);

}  // namespace confc::spec
