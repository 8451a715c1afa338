#include "compiler/schema/key.h"

#include <algorithm>
#include <cstddef>

#include "key_tables.h"

namespace confc {
namespace {

// A loop of its own, because this comparison runs for every key of every line.
int compare_names(std::string_view a, std::string_view b) {
  const auto lower = [](char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : static_cast<unsigned char>(c);
  };
  const std::size_t common = std::min(a.size(), b.size());
  for (std::size_t i = 0; i < common; ++i) {
    if (a[i] == b[i]) continue;
    if (const int order = lower(a[i]) - lower(b[i]); order != 0) return order;
  }
  return static_cast<int>(a.size() > common) - static_cast<int>(b.size() > common);
}

}  // namespace

std::span<const Key> keys_of(Scope scope) { return key_tables::of(scope); }

const Key* find_key(Scope scope, std::string_view name) {
  const auto keys = keys_of(scope);
  const auto found =
      std::ranges::partition_point(keys, [&](const Key& key) { return compare_names(key.name, name) < 0; });
  return found != keys.end() && compare_names(found->name, name) == 0 ? &*found : nullptr;
}

std::string_view default_value(const Key& key, Release release) {
  if (!key.alias_of.empty()) return default_value(*find_key(key.scope, key.alias_of), release);
  for (const KeyDefault& entry : key.defaults) {
    if (entry.releases.contains(release)) return entry.value;
  }
  return {};
}

}  // namespace confc
