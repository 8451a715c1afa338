#pragma once

#include <span>

#include "cli/command.h"
#include "cli/render/json.h"
#include "rollout/journal/run.h"

// The journal's runs, for `confc history`. No secret is shown, whichever release wrote them.
namespace confc::cli {

void print_history(const Console& console, std::span<const rollout::Run> runs);
Json history_json(std::span<const rollout::Run> runs);

// One run in full, with the diff of its files.
void print_run(const Console& console, const rollout::Run& run, const rollout::RunFiles& files);
Json run_json(const rollout::Run& run, const rollout::RunFiles& files);

}  // namespace confc::cli
