#pragma once

#include "scheduler/admission/admission.h"
#include "scheduler/scheduler.h"
#include "scheduler/state/occupancy.h"
#include "scheduler/state/site.h"

namespace confc {

struct Scheduler::State {
  explicit State(const Cluster& cluster) : site(cluster), occupancy(site), admission(site, occupancy) {}

  scheduling::SiteRules site;
  scheduling::Occupancy occupancy;
  scheduling::Admission admission;
  Bits no_nodes{site.node_count()};
};

}  // namespace confc
