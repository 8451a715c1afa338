#pragma once

#include "cli/fleet/survey.h"

namespace confc::cli {

// Executes a survey's plan, and closes its connections. If another run overtakes it during its drain, it
// plans the same changes on top of the other's, and goes on with that survey in place of this one.
rollout::Outcome carry_through(Survey& survey, const Arguments& arguments, Display& display);

}  // namespace confc::cli
