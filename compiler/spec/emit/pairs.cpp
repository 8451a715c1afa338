#include "compiler/spec/emit/pairs.h"

#include <algorithm>
#include <utility>

#include "compiler/schema/key.h"

namespace confc::spec {
namespace {

auto is_named(Scope scope, std::string_view name) {
  const auto usual = [scope](std::string_view written) {
    const Key* key = find_key(scope, written);
    return key == nullptr || key->alias_of.empty() ? written : key->alias_of;
  };
  return [usual, wanted = usual(name)](const SpecPair& pair) { return usual(pair.key) == wanted; };
}

}  // namespace

const SpecPair* find_pair(const Pairs& pairs, Scope scope, std::string_view name) {
  const auto found = std::ranges::find_if(pairs, is_named(scope, name));
  return found == pairs.end() ? nullptr : &*found;
}

void erase_pair(Pairs& pairs, Scope scope, std::string_view name) {
  std::erase_if(pairs, is_named(scope, name));
}

void add_default(Pairs& pairs, Scope scope, SpecPair pair) {
  if (find_pair(pairs, scope, pair.key) == nullptr) pairs.push_back(std::move(pair));
}

void add_items(Pairs& pairs, Scope scope, SpecPair pair) {
  const auto found = std::ranges::find_if(pairs, is_named(scope, pair.key));
  if (found == pairs.end()) {
    pairs.push_back(std::move(pair));
  } else {
    found->value += (found->value.empty() ? "" : ",") + pair.value;
  }
}

void lay_over(Pairs& below, Scope scope, const Pairs& above) {
  for (const SpecPair& pair : above) erase_pair(below, scope, pair.key);
  below.insert(below.end(), above.begin(), above.end());
}

}  // namespace confc::spec
