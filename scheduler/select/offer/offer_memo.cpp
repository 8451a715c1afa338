#include "scheduler/select/offer/offer_memo.h"

namespace confc::scheduling {

OfferMemo::OfferMemo(const Prospect& prospect) : prospect_(prospect) {
  const Demand& demand = prospect.demand;
  applies_ = prospect.view.kind == View::Taken::every_job && !demand.minds_sockets &&
             !demand.takes_whole_nodes && demand.gres.empty() && !demand.rules->limits_cpus();
  cpu_memory_ = demand.rules->counts_memory && demand.memory.per_cpu ? demand.memory.megabytes : 0;
}

void OfferMemo::enter_segment(NodeId node) {
  const Demand& demand = prospect_.demand;
  const NodeShape& shape = prospect_.site.hardware.shape_of(node);
  segment_ = prospect_.site.hardware.segment(node);
  cpus_per_core_ = shape.cpus_per_core;
  least_memory_ = demand.rules->counts_memory ? or_else(demand.least_memory, shape.memory) : 0;
}

Count OfferMemo::work_out(NodeId node, std::size_t slot, std::uint64_t key) {
  // For fewer nodes than this the table is not worth making.
  constexpr Count few_offers = 24;
  const Count cpus = cpus_offered(prospect_, node);
  if (++worked_out_ < few_offers) return cpus;
  slots_.resize(std::size_t{1} << slot_bits);
  slots_[slot] = {key, cpus};
  return cpus;
}

}  // namespace confc::scheduling
