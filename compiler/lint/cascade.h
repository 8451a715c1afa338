#pragma once

#include <vector>

#include "compiler/lint/rule.h"

namespace confc::lint {

struct RuleFinding {
  const Rule* rule = nullptr;
  Finding finding;
};

// Keeps one finding for each mistake: see Stage and Explains. The result is in the order of the text.
std::vector<RuleFinding> drop_consequences(const Config& config, std::vector<RuleFinding> findings);

}  // namespace confc::lint
