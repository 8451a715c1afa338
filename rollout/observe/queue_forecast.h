#pragma once

#include <memory>
#include <optional>

#include "rollout/observe/facts.h"
#include "scheduler/explain/queue_effect.h"

namespace confc::rollout {

// Empty when there is nothing to tell, and an error when the queue could not be read well enough to tell.
using QueueForecast = std::optional<Result<scheduling::QueueEffect>>;

// What the change does to the pending jobs. It asks the controller nothing unless some wait and the change
// bears on scheduling. `accounts` and `reservations` are what the run leaves behind, or null where it changes
// none.
QueueForecast forecast_queue(Hosts& hosts, const FleetFacts& facts,
                             std::shared_ptr<const accounting::Accounting> accounts = nullptr,
                             std::shared_ptr<const accounting::Reservations> reservations = nullptr);

}  // namespace confc::rollout
