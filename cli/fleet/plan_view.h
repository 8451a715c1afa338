#pragma once

#include <span>
#include <string_view>

#include "cli/command.h"
#include "cli/render/json.h"
#include "remote/hosts/tally.h"
#include "rollout/plan/plan.h"

namespace confc::cli {

inline constexpr std::string_view held_jobs_title = "Pending jobs that a limit would hold";
inline constexpr std::string_view stranded_jobs_title = "Pending jobs that could no longer start";
std::string_view jobs_at_risk_title(const rollout::Plan& plan);
// "refused", "warning" or "allowed by --allow-low-disk"
std::string finding_label(const rollout::GuardFinding& finding);

void print_plan(const Console& console, const rollout::Plan& plan);
Json plan_json(const rollout::Plan& plan);

// What sets one group of hosts apart, with its diffs. `prefix` comes before each file's name.
void print_drift(const Console& console, const rollout::HostGroup& group, std::string_view prefix);
Json groups_json(std::span<const rollout::HostGroup> groups);

// The hosts that take no part, by the reason.
remote::Tally absent_hosts(const rollout::Plan& plan);
Json tally_json(const remote::Tally& tally);

}  // namespace confc::cli
