#pragma once

#include <optional>

#include "scheduler/select/offer/offer.h"

namespace confc::scheduling {

// The cores, of those on offer, that hold `cpus`. Empty when they are too few.
std::optional<Bits> pick_cores(const SiteRules& site, const Demand& demand, const NodeShape& shape,
                               Bits offered, Count cpus);

}  // namespace confc::scheduling
