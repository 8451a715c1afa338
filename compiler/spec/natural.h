#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/spec/spec.h"

// Finds the spec's own field for one of Slurm's keys, for writing a spec.
namespace confc::spec {

enum class Level { node, partition, power_saving, health_check };

struct NaturalField {
  std::string_view name;
  std::vector<std::string> values;  // one, unless the field is a list
  bool is_list = false;
};

// `memory: 512GiB` for RealMemory=524288. Empty when the key has no field, or its field cannot hold the
// value.
std::optional<NaturalField> natural_field(Level level, const SpecPair& pair);

}  // namespace confc::spec
