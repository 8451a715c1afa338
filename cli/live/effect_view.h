#pragma once

#include <iosfwd>

#include "cli/render/json.h"
#include "rollout/observe/queue_forecast.h"

// The part of a plan that says whose pending jobs start sooner, later or never.
namespace confc::cli {

// Indented, for below a heading. The forecast holds a value.
void print_queue_forecast(std::ostream& out, const rollout::QueueForecast& forecast);
Json queue_forecast_json(const rollout::QueueForecast& forecast);  // null for an empty one

}  // namespace confc::cli
