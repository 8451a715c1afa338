#pragma once

#include <iosfwd>

#include "cli/render/json.h"
#include "scheduler/explain/queue_effect.h"

// The part of a plan that says whose pending jobs start sooner, later or never.
namespace confc::cli {

void print_queue_effect(std::ostream& out, const scheduling::QueueEffect& effect);
Json queue_effect_json(const scheduling::QueueEffect& effect);

}  // namespace confc::cli
