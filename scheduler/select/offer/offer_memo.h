#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/select/offer/offer.h"

namespace confc::scheduling {

// cpus_offered() for thousands of busy nodes. For most jobs it follows from a node's model, its free cores
// and how many of those have the job's memory, so it is worked out once for each such case.
class OfferMemo {
 public:
  explicit OfferMemo(const Prospect& prospect);

  Count cpus_of(NodeId node) {
    if (!applies_ || prospect_.occupancy.layered.test(node)) return cpus_offered(prospect_, node);
    if (node < segment_.first || node >= segment_.end) enter_segment(node);
    const FreeAmounts& spare = prospect_.occupancy.spare(node);
    if (spare.memory < least_memory_) return 0;
    Count fed_cpus = spare.cores * cpus_per_core_;
    if (spare.memory < times(fed_cpus, cpu_memory_)) fed_cpus = spare.memory / cpu_memory_;
    // A node has at most 65,535 CPUs.
    const auto key =
        std::uint64_t{segment_.model} << 32 | static_cast<std::uint64_t>(spare.cores << 16 | fed_cpus);
    const std::size_t slot = key * 0x9e3779b97f4a7c15U >> (64 - slot_bits);
    return slot < slots_.size() && slots_[slot].key == key ? slots_[slot].cpus : work_out(node, slot, key);
  }

 private:
  static constexpr int slot_bits = 9;

  struct Slot {
    std::uint64_t key = ~std::uint64_t{0};
    Count cpus = 0;
  };

  void enter_segment(NodeId node);
  Count work_out(NodeId node, std::size_t slot, std::uint64_t key);

  const Prospect& prospect_;
  bool applies_ = false;
  Count cpu_memory_ = 0;  // 0 unless memory is counted, and asked for by the CPU
  Segment segment_;
  Count cpus_per_core_ = 1;
  Count least_memory_ = 0;
  Count worked_out_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace confc::scheduling
