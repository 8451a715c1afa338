#pragma once

#include "scheduler/admission/admission.h"
#include "scheduler/admission/limit_set.h"
#include "scheduler/admission/variants.h"
#include "scheduler/scheduler.h"
#include "scheduler/state/occupancy.h"
#include "scheduler/state/site.h"

namespace confc {

struct Scheduler::State {
  State(const Cluster& cluster, scheduling::LimitKinds kinds)
      : site(cluster), occupancy(site), limits(site, occupancy, kinds), admission(site, occupancy, limits) {}

  scheduling::SiteRules site;
  scheduling::Occupancy occupancy;
  scheduling::LimitSet limits;
  scheduling::Admission admission;
  scheduling::DemandVariants variants{admission};
  Bits no_nodes{site.node_count()};
};

}  // namespace confc
