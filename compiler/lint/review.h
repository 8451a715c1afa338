#pragma once

#include <functional>
#include <vector>

#include "compiler/lint/lint.h"
#include "compiler/lint/rule.h"

namespace confc::lint {

// May change a finding. False drops it, before it can hide another.
using Review = std::function<bool(const Rule&, Finding&)>;

// As `check`, for a caller that knows more about the text than the rules do.
std::vector<Diagnostic> check_reviewed(const Cluster& cluster, const Options& options, const Review& review);

}  // namespace confc::lint
