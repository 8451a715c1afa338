#pragma once

#include <optional>

#include "scheduler/core/offer.h"

namespace confc::core {

// The cores, of those on offer, that hold `cpus`. Empty when they are too few.
std::optional<Bits> pick_cores(const Site& site, const Demand& demand, const Shape& shape, Bits offered,
                               Count cpus);

}  // namespace confc::core
