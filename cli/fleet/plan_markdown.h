#pragma once

#include <string>

#include "rollout/plan/plan.h"

namespace confc::cli {

// For a pull request: the verdict and what a reviewer must see, with the whole plan folded away below.
std::string plan_markdown(const rollout::Plan& plan);

}  // namespace confc::cli
