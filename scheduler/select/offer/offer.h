#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/admission/demand.h"
#include "scheduler/select/node_filter.h"
#include "scheduler/state/occupancy.h"

// What one node can give one job.
namespace confc::scheduling {

// Which of the running jobs' cores count as taken.
struct View {
  enum class Taken : std::uint8_t {
    idle,  // no job runs at all, so memory and GRES are free too
    every_job,
    tier_and_below,  // those of partitions with the job's PriorityTier or a lower one
    tier,            // those of partitions with the job's PriorityTier
    layer,           // those of one layer of the job's partition
  };
  Taken kind = Taken::every_job;
  std::uint32_t layer = 0;
};

// A demand, with the state of the cluster in which nodes are sought for it.
struct Prospect {
  const SiteRules& site;
  const Occupancy& occupancy;
  const Demand& demand;
  View view;

  bool sees_idle(NodeId node) const { return view.kind == View::Taken::idle || occupancy.idle.test(node); }
  Count free_memory(NodeId node) const;
  // How much of the node's device at that place in its shape is free.
  Count free_of_device(NodeId node, std::size_t at) const;
};

struct GresOffer {
  std::vector<Count> by_socket;
  Count anywhere = 0;
  Count total = 0;
  Count most = 0;  // that the job can use here; 0 for no bound
};

struct Offer {
  Bits cores;
  Count cpus = 0;               // 0 when the node has nothing for the job
  std::vector<GresOffer> gres;  // for each of the demand's needs
  Count near_gpus = 0;          // useful ones beside a free core

  NodeFilter refused_by = NodeFilter::none;  // when it has nothing
  std::uint32_t refused_gres = 0;            // for NodeFilter::gres, which of the needs

  // Set by narrow_to_gres.
  Count usable_cpus = 0;
  Count least_cpus = 0;
  Count most_tasks = 0;
};

Offer offer_of(const Prospect& prospect, NodeId node);
// The same as offer_of(...).cpus, and far quicker for most jobs.
Count cpus_offered(const Prospect& prospect, NodeId node);
// Idle nodes of this one's model make the same offer as it does while their memory lies in this band.
AmountBand memory_alike(const Demand& demand, const NodeShape& shape);
// The cores and CPUs that are free in the prospect's view, whether or not the job can use them.
Bits free_cores_of(const Prospect& prospect, const NodeShape& shape, NodeId node);
Count unused_cpus(const Prospect& prospect, NodeId node);

// How a job's CPUs map to cores. With one task a core, a task's last core may be only partly used.
struct CoreUse {
  CoreUse(const Demand& demand, const NodeShape& shape);
  Count cpus_in(Count cores) const;
  Count cores_for(Count cpus) const;

  Count per_core = 1;
  Count ragged_task = 0;  // the CPUs of such a task; 0 when cores are always filled
};

}  // namespace confc::scheduling
