#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

namespace confc {

// An index into Cluster::nodes.
using NodeId = std::uint32_t;

// The nodes [first, end).
struct NodeRange {
  NodeId first = 0;
  NodeId end = 0;

  auto operator<=>(const NodeRange&) const = default;
};

// A set of nodes, in ascending order. It is kept as ranges, which its copies share, so that hundreds of
// partitions or switches over the same thousands of nodes cost little.
class NodeRanges {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = NodeId;
    using difference_type = std::ptrdiff_t;
    using pointer = const NodeId*;
    using reference = NodeId;

    Iterator() = default;
    explicit Iterator(const NodeRange* range) : range_(range) {}
    NodeId operator*() const { return range_->first + offset_; }
    Iterator& operator++() {
      if (range_->first + ++offset_ == range_->end) *this = Iterator(range_ + 1);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const NodeRange* range_ = nullptr;
    NodeId offset_ = 0;
  };
  using value_type = NodeId;
  using const_iterator = Iterator;

  NodeRanges() = default;
  // They may overlap, and come in any order.
  explicit NodeRanges(std::vector<NodeRange> ranges);
  static NodeRanges of(std::span<const NodeId> nodes);

  // Ascending, with a gap between any two.
  std::span<const NodeRange> ranges() const { return ranges_ ? *ranges_ : std::span<const NodeRange>(); }
  void append_to(std::vector<NodeRange>& all) const;
  std::vector<NodeId> ids() const;

  Iterator begin() const { return Iterator(ranges().data()); }
  Iterator end() const { return Iterator(ranges().data() + ranges().size()); }
  NodeId front() const { return *begin(); }
  std::size_t size() const { return ranges_ ? size_ : 0; }
  bool empty() const { return size() == 0; }

  bool contains(NodeId node) const;
  bool contains(const NodeRanges& other) const;
  bool intersects(const NodeRanges& other) const;
  NodeRanges operator-(const NodeRanges& other) const;
  bool operator==(const NodeRanges& other) const;

 private:
  std::shared_ptr<const std::vector<NodeRange>> ranges_;
  std::size_t size_ = 0;
};

}  // namespace confc
