#pragma once

#include <string_view>

#include "compiler/lint/rule.h"

namespace confc::lint {

// Describes the mistakes that keep a spec from compiling. The spec's reader finds them, and there is no
// cluster without mending them, so this rule has no check and is not among those that can be turned off.
extern const Rule invalid_spec_rule;

// As find_rule, but knows that rule and those of templates too.
const Rule* find_any_rule(std::string_view name);

}  // namespace confc::lint
