#pragma once

#include "compiler/lint/rule.h"

// What is wrong with a template itself. Its reader finds these, so they have no check.
namespace confc::lint {

extern const Rule invalid_template_rule;  // cannot be turned off
extern const Rule joined_lines_rule;

}  // namespace confc::lint
