#pragma once

#include <span>

#include "compiler/source/result.h"
#include "rollout/plan/plan.h"

// For a plan that another run has overtaken while it waited for a drain.
namespace confc::rollout {

// The plan's own edits, made to the files that the controller has now.
Result<Intent> rebased(const Plan& plan, const std::vector<ManagedFile>& present);

// Fails unless a new plan would change just what the confirmed one would have.
Result<void> check_same_changes(const Plan& confirmed, const Plan& fresh);

}  // namespace confc::rollout
