#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/source/yaml.h"

// Builds the document of a spec.
namespace confc::spec {

inline Yaml text_node(std::string text) { return {.kind = Yaml::Kind::scalar, .text = std::move(text)}; }
inline Yaml map_node() { return {.kind = Yaml::Kind::map}; }

inline Yaml list_node(const std::vector<std::string>& texts) {
  Yaml list{.kind = Yaml::Kind::list};
  for (const std::string& text : texts) list.items.push_back(text_node(text));
  return list;
}

inline void put(Yaml& map, std::string_view key, Yaml value) {
  value.key = key;
  map.items.push_back(std::move(value));
}

inline void put_if_any(Yaml& map, std::string_view key, Yaml value) {
  if (!value.text.empty() || !value.items.empty()) put(map, key, std::move(value));
}

}  // namespace confc::spec
