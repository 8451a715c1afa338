#include "compiler/model/node_ranges.h"

#include <algorithm>
#include <utility>

namespace confc {
namespace {

// Sets that take every few nodes in turn make so many ranges that a slot for each node beats comparing them.
void sort_by_first(std::vector<NodeRange>& ranges) {
  if (std::ranges::is_sorted(ranges, {}, &NodeRange::first)) return;
  const NodeId last = std::ranges::max(ranges, {}, &NodeRange::first).first;
  if (ranges.size() < last / 16) {
    std::ranges::sort(ranges);
    return;
  }
  std::vector<NodeId> end_from(last + 1);
  for (const NodeRange& range : ranges) end_from[range.first] = std::max(end_from[range.first], range.end);
  ranges.clear();
  for (NodeId first = 0; first <= last; ++first) {
    if (end_from[first] > first) ranges.push_back({first, end_from[first]});
  }
}

// Without those that end at or before `node`.
std::span<const NodeRange> ranges_from(std::span<const NodeRange> ranges, NodeId node) {
  if (ranges.empty() || ranges.front().end > node) return ranges;
  return {std::ranges::upper_bound(ranges, node, {}, &NodeRange::end), ranges.end()};
}

}  // namespace

NodeRanges::NodeRanges(std::vector<NodeRange> ranges) {
  sort_by_first(ranges);
  std::vector<NodeRange> joined;
  for (const NodeRange& range : ranges) {
    if (range.first == range.end) continue;
    if (joined.empty() || joined.back().end < range.first) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  for (const NodeRange& range : joined) size_ += range.end - range.first;
  if (size_ > 0) ranges_ = std::make_shared<const std::vector<NodeRange>>(std::move(joined));
}

NodeRanges NodeRanges::of(std::span<const NodeId> nodes) {
  std::vector<NodeRange> ranges;
  for (const NodeId node : nodes) {
    if (ranges.empty() || ranges.back().end != node) ranges.push_back({node, node});
    ++ranges.back().end;
  }
  return NodeRanges(std::move(ranges));
}

void NodeRanges::append_to(std::vector<NodeRange>& all) const {
  all.insert(all.end(), ranges().begin(), ranges().end());
}

std::vector<NodeId> NodeRanges::ids() const { return {begin(), end()}; }

bool NodeRanges::contains(NodeId node) const {
  const auto rest = ranges_from(ranges(), node);
  return !rest.empty() && rest.front().first <= node;
}

bool NodeRanges::contains(const NodeRanges& other) const {
  auto own = ranges();
  for (auto theirs = other.ranges(); !theirs.empty(); theirs = ranges_from(theirs, own.front().end)) {
    own = ranges_from(own, theirs.front().first);
    if (own.empty() || own.front().first > theirs.front().first || own.front().end < theirs.front().end)
      return false;
  }
  return true;
}

bool NodeRanges::intersects(const NodeRanges& other) const {
  for (auto one = ranges(), another = other.ranges(); !one.empty(); std::swap(one, another)) {
    another = ranges_from(another, one.front().first);
    if (another.empty()) return false;
    if (another.front().first < one.front().end) return true;
  }
  return false;
}

NodeRanges NodeRanges::operator-(const NodeRanges& other) const {
  if (other.empty()) return *this;
  std::vector<NodeRange> left;
  auto theirs = other.ranges();
  for (NodeRange range : ranges()) {
    for (theirs = ranges_from(theirs, range.first); !theirs.empty() && theirs.front().first < range.end;
         theirs = theirs.subspan(1)) {
      if (range.first < theirs.front().first) left.push_back({range.first, theirs.front().first});
      range.first = theirs.front().end;
      if (range.first >= range.end) break;
    }
    if (range.first < range.end) left.push_back(range);
  }
  return NodeRanges(std::move(left));
}

bool NodeRanges::operator==(const NodeRanges& other) const {
  return ranges_ == other.ranges_ || std::ranges::equal(ranges(), other.ranges());
}

}  // namespace confc
