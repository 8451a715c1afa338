#pragma once

#include "compiler/source/result.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/fields.h"

namespace confc::spec {

// Checks every name and the kind of every value in a map, and in all below it.
Result<void> check_shape(const Yaml& map, const Shape& shape);

// The item of a map that opens its line, wherever it stands; null when there is none.
const Yaml* opener_of(const Yaml& line, Scope file);

}  // namespace confc::spec
