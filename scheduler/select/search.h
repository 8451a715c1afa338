#pragma once

#include "compiler/source/result.h"
#include "scheduler/admission/demand.h"
#include "scheduler/select/offer/offer.h"
#include "scheduler/state/allocation.h"
#include "scheduler/state/occupancy.h"

// The attempts that are made for a job, from the nodes and cores that it would like best to the least.
namespace confc::scheduling {

enum class Moment : std::uint8_t { now, when_idle };

using Found = tl::expected<Allocation, Obstacle>;

// `pool` holds eligible nodes only.
Found find_allocation(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, Bits pool,
                      Moment moment);

// Slurm's test on submission: whether nodes could be chosen with none of them busy. It does not lay the job
// out.
bool could_choose(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, const Bits& pool);
// How many it chose; 0 if it failed.
Count count_chosen(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, const Bits& pool);
// What the topology had against the job in that test.
Obstacle obstacle_on_idle(const SiteRules& site, const Occupancy& occupancy, const Demand& demand,
                          const Bits& pool);

// The view of the last attempt that is made for a job now, which asks the least of the other jobs.
View last_view(const SiteRules& site, const Occupancy& occupancy, const Demand& demand);

}  // namespace confc::scheduling
