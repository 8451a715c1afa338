#pragma once

#include <string>

#include "compiler/source/yaml.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// The document of a spec that an import has drafted. What no import drafts, such as rings, is not written.
Yaml spec_document(const Spec& spec);
std::string write_spec(const Spec& spec);

}  // namespace confc::spec
