#pragma once

#include <string_view>

#include "compiler/source/yaml.h"
#include "compiler/spec/fields.h"
#include "compiler/spec/read/mistakes.h"

namespace confc::spec {

// Checks every name and the kind of every value in a map, and in all below it. Each item that is wrong is
// reported and loses its key, so that the rest can be read as if it were not there.
void check_shape(Yaml& map, const Shape& shape, Mistakes& mistakes);

// Whether check_shape took away this field of a map, or an unknown key that may have been meant for it.
bool may_have_lost(const Yaml& map, std::string_view field);

// The item of a map that opens its line, wherever it stands; null when there is none.
const Yaml* opener_of(const Yaml& line, Scope file);

}  // namespace confc::spec
