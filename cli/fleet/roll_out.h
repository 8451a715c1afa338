#pragma once

#include <string_view>

#include "cli/command.h"
#include "cli/fleet/display.h"
#include "cli/fleet/survey.h"

namespace confc::cli {

// Prints a plan that will not be run now. `next` says what to type to run it.
Exit show_plan(const rollout::Plan& plan, Display& display, std::string_view next);

// Shows the plan, asks, runs it with the site's own commands around it, and says how the fleet stands.
Result<Exit> roll_out(Surveyed survey, const Arguments& arguments, Display& display);

}  // namespace confc::cli
