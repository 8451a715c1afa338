#pragma once

#include <span>
#include <string_view>

#include "cli/command.h"
#include "cli/render/json.h"
#include "remote/hosts/tally.h"
#include "rollout/plan/plan.h"

namespace confc::cli {

void print_plan(const Console& console, const rollout::Plan& plan);
Json plan_json(const rollout::Plan& plan);

// What sets one group of hosts apart, with its diffs. `prefix` comes before each file's name.
void print_drift(const Console& console, const rollout::HostGroup& group, std::string_view prefix);
Json groups_json(std::span<const rollout::HostGroup> groups);

// The hosts that take no part, by the reason.
remote::Tally absent_hosts(const rollout::Plan& plan);
Json tally_json(const remote::Tally& tally);

}  // namespace confc::cli
