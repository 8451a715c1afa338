#pragma once

#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/schema/release.h"
#include "compiler/source/result.h"

// Names that users type, with an error that helps when one is wrong.
namespace confc::workspace {

Result<Release> release_named(std::string_view name);
Result<const lint::Rule*> rule_named(std::string_view name);

}  // namespace confc::workspace
