#pragma once

#include <vector>

#include "compiler/source/diagnostic.h"
#include "rollout/observe/facts.h"

namespace confc::rollout {

// Lints the files as they will be installed, together with accounts.cfg, reservations.cfg and slurmdbd.conf.
// A name that accounts.cfg leaves undefined is no finding where the database has it.
std::vector<Diagnostic> lint_intent(const FleetFacts& facts, const Intent& intent);

}  // namespace confc::rollout
