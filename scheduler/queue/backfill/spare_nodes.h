#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/queue/backfill/need.h"
#include "scheduler/queue/backfill/timeline.h"

namespace confc::scheduling {

struct NodeSupply {
  std::int64_t nodes = 0;
  std::int64_t cpus = 0;

  static NodeSupply of(const OfferedNodes& offer) {
    return {offer.nodes.size(), std::int64_t{offer.cpus} * offer.nodes.size()};
  }
  void add(const NodeSupply& other, int sign) {
    nodes += sign * other.nodes;
    cpus += sign * other.cpus;
  }
  bool covers(const NodeSupply& other) const { return cpus >= other.cpus && nodes >= other.nodes; }
};

// Chooses among more nodes than a job needs. Each answer is valid until the next.
class SpareNodes {
 public:
  explicit SpareNodes(const RunningJobs& running_jobs) : running_jobs_(running_jobs) {}

  std::span<const OfferedNodes> take_first(std::span<const OfferedNodes> offers, const Need& need);
  // The lowest Weight goes first. A job for one node takes the first, and a larger one the smallest row of
  // neighbours that is enough, or else the largest rows.
  std::span<const OfferedNodes> take_best(std::span<const OfferedNodes> offers, const Need& need,
                                          const Island& island);

 private:
  struct OfferedRow {
    std::uint32_t first = 0;  // offer
    std::uint32_t end = 0;
    NodeSupply supply;
  };

  void sort_by_node(std::span<const OfferedNodes> offers, NodeSpan all);
  void take_in_order(std::span<const OfferedNodes> offers);
  void find_rows(std::span<const OfferedNodes> offers);
  const OfferedRow& row_of(std::uint64_t rank) const { return rows_[~static_cast<std::uint32_t>(rank)]; }
  void take_row(std::span<const OfferedNodes> offers, std::uint64_t rank);
  void take_sure_rows(std::span<const OfferedNodes> offers);
  std::uint64_t tightest_row(std::uint64_t largest) const;
  void take_by_rows(std::span<const OfferedNodes> offers);

  const RunningJobs& running_jobs_;
  NodeSupply missing_;
  std::vector<OfferedNodes> taken_;
  // These are kept only for their memory.
  std::vector<OfferedNodes> sorted_;
  std::vector<std::uint64_t> marks_;
  std::vector<std::uint32_t> marks_before_;
  std::vector<OfferedRow> rows_;
  std::vector<std::uint64_t> ranking_;
};

}  // namespace confc::scheduling
