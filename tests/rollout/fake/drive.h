#pragma once

#include <string>
#include <vector>

#include "rollout/execute/executor.h"
#include "rollout/plan/plan.h"
#include "tests/rollout/fake/fleet.h"

// What the commands do, on a fleet in memory.
namespace confc::test {

// A configuration that lints clean: `ctl`, the nodes, the partition `main`, and further lines.
std::string fleet_conf(const std::string& nodes = "n[1-3]", const std::string& more = {});
// The text with the first `from` replaced.
std::string edited(std::string text, const std::string& from, const std::string& to);

rollout::Intent intent_for(const std::string& conf, rollout::RunOptions options = {});
rollout::FleetFacts facts_for(FakeFleet& fleet, const rollout::Intent& intent);
rollout::Plan plan_for(FakeFleet& fleet, const rollout::Intent& intent);
rollout::Plan plan_for(FakeFleet& fleet, const std::string& conf, rollout::RunOptions options = {});

// Runs a plan, and lets the watchdogs act afterwards. A crash of confc leaves the status `running`.
rollout::Outcome carry_out(FakeFleet& fleet, const rollout::Plan& plan);

Result<rollout::Intent> intent_to_resume(FakeFleet& fleet);
Result<rollout::Intent> intent_to_roll_back(FakeFleet& fleet, const std::string& id = {});

// The guards that refuse, and those that warn.
std::vector<std::string> refusals(const rollout::Plan& plan);
std::vector<std::string> warnings(const rollout::Plan& plan);
// Every finding's message and remedy.
std::string findings_text(const rollout::Plan& plan);
// "stop slurmctld ctl", for the steps that stop, switch, start or reconfigure.
std::vector<std::string> main_steps(const std::vector<rollout::Wave>& waves);

}  // namespace confc::test
