#pragma once

#include <string>

#include "compiler/spec/spec.h"

namespace confc::spec {

// The text of a spec that an import has drafted. What no import drafts, such as rings, is not written.
std::string write_spec(const Spec& spec);

}  // namespace confc::spec
