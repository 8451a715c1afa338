#include "scheduler/queue/backfill/timeline.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace confc::scheduling {

std::uint32_t NodeTimeline::block_of(SimTime time) const {
  constexpr SimTime length = ReleaseSchedule::block_seconds;
  return static_cast<std::uint32_t>(time / length - (window_.begin + 1) / length + 1);
}

void NodeTimeline::begin(const Island& island, TimeWindow window, std::vector<ClosedWindow> closed) {
  island_ = &island;
  first_node_ = island.span.first;
  window_ = window;
  closed_ = std::move(closed);
  ++pass_;
  lots_.resize(std::max<std::size_t>(lots_.size(), island.span.size()));
  periods_.resize(1);
  for (const std::uint32_t block : filled_) blocks_[block].clear();
  filled_.clear();
  if (block_of(window.end) >= blocks_.size()) {
    blocks_.resize(block_of(window.end) + 1);
    filled_ = Bits(blocks_.size());
  }
  read_until_ = 0;
  const ReleaseSchedule::Blocks& releases = island.releases.blocks();
  next_release_ =
      releases.empty() ? never : std::max(releases.begin()->second.front().time, window.begin + 1);

  filled_.set(0);
  const Bits& idle = scheduler_.idle_nodes();
  for (NodeId node = island.open.next(island.span.first), end = 0; node < island.span.end;
       node = island.open.next(end)) {
    end = node + 1;
    if (idle.test(node) && !island.overbooks)
      end = idle.alike_until(node, island.open.alike_until(node, running_jobs_.alike_end(node)));
    open(window.begin, {node, end}, blocks_[0]);
  }
}

void NodeTimeline::open(SimTime time, NodeSpan nodes, std::vector<Opening>& openings) {
  const Bits& usable = scheduler_.usable_nodes();
  for (NodeId node = nodes.first, end = 0; node < nodes.end; node = end) {
    end = nodes.size() == 1 ? nodes.end : usable.alike_until(node, nodes.end);
    if (!usable.test(node)) continue;
    Opening& opening = openings.emplace_back();
    opening.time = time;
    opening.nodes = {node, end};
    for (NodeId first = node; first < end; first = lot(first).end) {
      if (lot(first).pass == pass_) continue;
      lot(first) = {.pass = pass_, .end = end};
      if (!closed_.empty()) close_windows(time, {first, end});
    }
  }
}

void NodeTimeline::close_windows(SimTime time, NodeSpan nodes) {
  for (const ClosedWindow& closed : closed_) {
    for (NodeId node = nodes.first; node < nodes.end; node = lot(node).end) {
      split(node, closed.nodes->alike_until(node, lot(node).end));
      if (!closed.nodes->test(node)) continue;
      reserve(lot(node), closed.window);
      if (closed.window.end > time) add_opening(closed.window.end, {node, lot(node).end});
    }
  }
}

// Jobs that are past their time limit are taken to end at once.
void NodeTimeline::read_next_block() {
  const ReleaseSchedule::Blocks& releases = island_->releases.blocks();
  const std::uint32_t block = block_of(next_release_);
  auto next = releases.upper_bound(read_until_);
  read_until_ = ReleaseSchedule::block_end(next_release_);
  released_.clear();
  for (; next != releases.end() && next->first <= read_until_; ++next) {
    // The nodes lie all over memory, and a search is about to look at each.
    for (const NodeRelease& release : next->second) {
      __builtin_prefetch(&lot(release.nodes.first));
      running_jobs_.prefetch_node(release.nodes.first);
    }
    for (const NodeRelease& release : next->second) {
      open(std::max(release.time, window_.begin + 1), release.nodes, released_);
      running_jobs_.prefetch_tenants(release.nodes.first);
    }
  }
  next_release_ = next == releases.end() ? never : next->second.front().time;
  if (blocks_[block].empty()) {
    blocks_[block].assign(released_.begin(), released_.end());
  } else {
    merged_.resize(released_.size() + blocks_[block].size());
    std::ranges::merge(released_, blocks_[block], merged_.begin(), {}, &Opening::time, &Opening::time);
    blocks_[block].swap(merged_);
  }
  filled_.set(block);
}

std::uint32_t NodeTimeline::block_after(std::uint32_t block, SimTime until) {
  const std::uint32_t last = block_of(std::min(until - 1, window_.end));
  std::uint32_t next = filled_.next(block + 1);
  if (next_release_ <= window_.end && block_of(next_release_) <= std::min(next, last)) {
    next = block_of(next_release_);
    read_next_block();
  }
  if (next > last) return no_block;
  // From now on a job that starts must add its own opening to this block.
  read_until_ = std::max(read_until_, ReleaseSchedule::block_end(window_.begin + 1) +
                                          (next - 1) * ReleaseSchedule::block_seconds);
  return next;
}

void NodeTimeline::add_release(SimTime time, NodeSpan nodes) {
  if (time < read_until_) return add_opening(time, nodes);
  next_release_ = std::min(next_release_, std::max(time, window_.begin + 1));
}

void NodeTimeline::add_opening(SimTime time, NodeSpan nodes) {
  if (time > window_.end) return;
  const std::uint32_t block = block_of(time);
  std::vector<Opening>& openings = blocks_[block];
  filled_.set(block);
  Opening& opening = openings.empty() || openings.back().time <= time
                         ? openings.emplace_back()
                         : *openings.emplace(std::ranges::upper_bound(openings, time, {}, &Opening::time));
  opening.time = time;
  opening.nodes = nodes;
}

void NodeTimeline::split_within(NodeId first, NodeId at) {
  NodeLot& whole = lot(first);
  NodeLot& rest = lot(at) = whole;
  whole.end = at;
  std::uint32_t newer = 0;
  for (std::uint32_t period = whole.last_period; period != 0; period = periods_[period].earlier) {
    const auto copy = static_cast<std::uint32_t>(periods_.size());
    periods_.push_back({periods_[period].window});
    (newer == 0 ? rest.last_period : periods_[newer].earlier) = copy;
    newer = copy;
  }
}

void NodeTimeline::split_at(NodeId at) {
  NodeId first = at;
  while (lot(first).pass != pass_) --first;
  split(first, at);
}

void NodeTimeline::reserve(NodeLot& lot, TimeWindow window) {
  const auto added = static_cast<std::uint32_t>(periods_.size());
  periods_.emplace_back().window = window;
  std::uint32_t* link = &lot.last_period;
  while (*link != 0 && periods_[*link].window.begin > window.begin) link = &periods_[*link].earlier;
  const std::uint32_t earlier = periods_.back().earlier = std::exchange(*link, added);
  // Advance reservations may overlap, but free_until() needs the ends in order too.
  if (closed_.empty()) return;
  const SimTime end = std::max(window.end, earlier == 0 ? 0 : periods_[earlier].window.end);
  for (std::uint32_t at = lot.last_period; at != earlier; at = periods_[at].earlier)
    periods_[at].window.end = std::max(periods_[at].window.end, end);
}

}  // namespace confc::scheduling
