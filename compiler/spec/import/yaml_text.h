#pragma once

#include <string>

#include "compiler/source/yaml.h"

namespace confc::spec {

// A map as a person would lay it out: short entries on one line, and a blank line around each section.
std::string yaml_text(const Yaml& document);

}  // namespace confc::spec
