#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/state/bits.h"

namespace confc::scheduling {

// A set of nodes that keeps only the words with a member, for where there may be as many sets as nodes.
class SparseBits {
 public:
  void append(std::uint32_t member);  // above all the others

  bool intersects(const Bits& other) const;
  void remove_from(Bits& other) const;
  // Adds the members that `among` has too, and tells how many were new.
  std::uint32_t add_to(Bits& other, const Bits& among) const;
  friend Bits operator&(const Bits& left, const SparseBits& right);

 private:
  struct Word {
    std::uint32_t index = 0;
    std::uint64_t members = 0;
  };

  std::vector<Word> words_;
};

// Sets of nodes in the order in which they are tried, such as those of each Weight.
class NodeTiers {
 public:
  void add(std::span<const std::uint32_t> nodes);  // ascending

  std::size_t size() const { return tiers_.size(); }
  std::span<const SparseBits> all() const { return tiers_; }
  // Without the first few, where it is plain that they lie before every node of the pool.
  std::span<const SparseBits> for_pool(const Bits& pool) const;

 private:
  std::vector<SparseBits> tiers_;
  std::vector<std::uint32_t> ends_;  // of the nodes of each tier and all before it
};

}  // namespace confc::scheduling
