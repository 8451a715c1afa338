#pragma once

#include "scheduler/core/admission.h"
#include "scheduler/core/occupancy.h"
#include "scheduler/core/scheduler.h"
#include "scheduler/core/site.h"

namespace confc {

struct Scheduler::State {
  explicit State(const Cluster& cluster) : site(cluster), occupancy(site), admission(site, occupancy) {}

  core::Site site;
  core::Occupancy occupancy;
  core::Admission admission;
  Bits no_nodes{site.node_count()};
};

}  // namespace confc
