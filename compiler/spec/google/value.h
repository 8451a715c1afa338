#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/spec/spec.h"

namespace confc::spec::google {

// What a setting of a blueprint comes to. A part that cannot be worked out is `unknown`, which is a mistake
// only if Slurm's files depend on it: a blank project_id is none.
struct BlueprintValue {
  enum class Kind { null, scalar, list, map, unknown };

  Kind kind = Kind::null;
  std::string text;                   // of a scalar; of an unknown, what the blueprint says
  std::vector<BlueprintValue> items;  // of a list or a map
  std::string key;                    // of a map's item
  Place place;
  Error why;           // of an unknown
  std::string module;  // for an unknown that is an output of a module, the module's id

  bool is_unknown() const { return kind == Kind::unknown; }
  const BlueprintValue* find(std::string_view name) const;
  // A map's item. It is null where the map lacks it, and unknown where the map is.
  BlueprintValue at(std::string_view name) const;
  std::optional<double> number() const;
  std::optional<bool> flag() const;
};

BlueprintValue text_value(std::string text);
BlueprintValue number_value(double number);
BlueprintValue flag_value(bool flag);
BlueprintValue unknown_value(Error why);

// The items of a list and of the lists in it, or any other value alone.
std::vector<BlueprintValue> flattened(const BlueprintValue& value);

}  // namespace confc::spec::google
