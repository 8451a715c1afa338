#pragma once

#include <string>
#include <vector>

#include "cli/render/json.h"
#include "rollout/rehearse/rehearsal.h"

namespace confc::cli {

// What the plan says under the heading "Rehearsal", one printable item a line. Empty when none was needed.
// The jobs that end or are stranded are left to the plan's own tables.
std::vector<std::string> rehearsal_lines(const rollout::Rehearsal& rehearsal);
Json rehearsal_json(const rollout::Rehearsal& rehearsal);

}  // namespace confc::cli
