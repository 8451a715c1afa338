#pragma once

#include <map>
#include <string>
#include <string_view>

#include "compiler/source/result.h"
#include "rollout/plan/plan.h"

// A plan in a file. It holds what was asked for and what was found, and is made afresh before it is run.
namespace confc::rollout {

struct SavedPlan {
  Intent intent;
  std::map<std::string, std::string> premises;  // by host, a checksum of its files and its part in the plan
  std::string last_run;
  std::set<std::string> jobs_at_risk;
  std::string accounts_premise;  // a checksum of the entries that it changes, as they were
};

SavedPlan save_plan(const FleetFacts& facts, const Plan& plan);

std::string encode_plan(const SavedPlan& plan);
bool looks_like_plan(std::string_view text);
Result<SavedPlan> decode_plan(std::string_view text);

// How a plan made now differs from the saved one; empty when the saved one still holds.
std::string staleness(const SavedPlan& saved, const SavedPlan& now);

}  // namespace confc::rollout
