#pragma once

#include <utility>

#include "scheduler/admission/admission.h"
#include "scheduler/admission/intake.h"
#include "scheduler/admission/limit_set.h"
#include "scheduler/admission/variants.h"
#include "scheduler/scheduler.h"
#include "scheduler/state/occupancy.h"
#include "scheduler/state/site.h"

namespace confc {

struct Scheduler::State {
  State(const Cluster& cluster, scheduling::StartingState start, scheduling::LimitKinds kinds)
      : site(cluster),
        occupancy(site),
        policy(site, scheduling::accounting_limits(kinds), std::move(start)),
        limits({site, occupancy, policy, checks}, kinds) {}

  scheduling::SiteRules site;
  scheduling::Occupancy occupancy;
  scheduling::ClusterPolicy policy;
  scheduling::LimitChecks checks{policy, occupancy};
  scheduling::LimitSet limits;
  scheduling::Admission admission{site, occupancy, limits};
  scheduling::JobIntake intake{admission, policy, checks, limits};
  scheduling::DemandVariants variants{admission};
  Bits no_nodes{site.node_count()};
};

}  // namespace confc
