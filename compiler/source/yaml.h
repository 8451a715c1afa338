#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

namespace confc {

// A YAML value with its place. Scalars stay text, so `no`, `010` and `1:00:00` are what the user typed.
struct Yaml {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text;         // of a scalar
  std::vector<Yaml> items;  // of a list or a map, in the file's order
  std::string key;          // of a map's item
  int line = 1;             // of the key for a map's item, else of the value
  int column = 1;

  const Yaml* find(std::string_view name) const;
};

// Reads one document. Aliases and `<<` are expanded; repeated keys, alias bombs, deep nesting and
// tags other than the plain ones of YAML itself are errors.
Result<Yaml> parse_yaml(std::string_view text, const std::string& file);

// An error at a node. The caller that knows the file's name fills it in.
tl::unexpected<Error> fail_at(const Yaml& node, std::string cause, std::string remedy = {});

// Checks that a node is a map (or empty) with only the known keys, and suggests the nearest for each other.
Result<void> check_keys(const Yaml& map, std::span<const std::string_view> known);
Result<std::string> as_text(const Yaml& node);
// A list of scalars, or one scalar.
Result<std::vector<std::string>> as_texts(const Yaml& node);

}  // namespace confc
