#pragma once

#include <optional>
#include <string_view>

#include "compiler/spec/read/mistakes.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// Reads the text of a spec. Its `fleet` is laid over the one given. Names are not looked up yet.
// What is wrong is left out of the result, which is empty when the text is no spec at all.
std::optional<Spec> read_spec(std::string_view text, const Fleet& fleet, Mistakes& mistakes);

}  // namespace confc::spec
