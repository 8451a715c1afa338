#pragma once

#include <string>
#include <string_view>

#include "compiler/source/result.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// Reads the text of a spec. Its `fleet` is laid over the one given. Names are not looked up yet.
// Errors leave the file's name to the caller.
Result<Spec> read_spec(std::string_view text, const Fleet& fleet = {});

}  // namespace confc::spec
