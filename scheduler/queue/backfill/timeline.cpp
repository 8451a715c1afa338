#include "scheduler/queue/backfill/timeline.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {

// Openings are written in place: copying one that has just been put together stalls the processor.
inline Opening& NodeTimeline::add(TimeWindow free, NodeSpan nodes) {
  if (free.begin <= window_.end) {
    OpeningPlace& place = added_.emplace_back();
    place.after = OpeningPlace::seconds(free.begin - window_.begin);
    place.length = OpeningPlace::seconds(free.end - free.begin);
    place.opening = static_cast<std::uint32_t>(openings_.size());
  }
  Opening& opening = openings_.emplace_back();
  opening.time = free.begin;
  opening.until = free.end;
  opening.nodes = nodes;
  return opening;
}

inline void NodeTimeline::measure(Opening& opening) const {
  const NodeId node = opening.nodes.first;
  opening.room =
      opening.time == window_.begin ? running_jobs_.room(node) : running_jobs_.room_at(node, opening.time);
  opening.is_idle = opening.room.cpus >= running_jobs_.capacity(node).cpus;
}

// Adds what the closed windows leave of that time, each node's in order.
void NodeTimeline::add_between(TimeWindow free, NodeSpan nodes, std::span<const ClosedWindow> closed) {
  if (free.begin >= free.end) return;
  if (closed.empty()) return static_cast<void>(add(free, nodes));
  const auto& [kept, window] = closed.front();
  if (window.end <= free.begin || window.begin >= free.end)
    return add_between(free, nodes, closed.subspan(1));
  for (NodeId first = nodes.first, end = 0; first < nodes.end; first = end) {
    end = kept->alike_until(first, nodes.end);
    add_between({free.begin, kept->test(first) ? window.begin : free.end}, {first, end}, closed.subspan(1));
    if (kept->test(first)) add_between({window.end, free.end}, {first, end}, closed.subspan(1));
  }
}

// For nodes that have no opening yet.
inline std::span<Opening> NodeTimeline::add_first(SimTime time, NodeSpan nodes) {
  const std::size_t first = openings_.size();
  closed_.empty() ? static_cast<void>(add({time, never}, nodes)) : add_between({time, never}, nodes, closed_);
  const std::span added = std::span(openings_).subspan(first);
  for (Opening& opening : added) {
    opening.is_first = true;
    opening.was_open = time == window_.begin;
  }
  return added;
}

inline void NodeTimeline::add_first_idle(SimTime time, NodeSpan nodes) {
  for (Opening& opening : add_first(time, nodes)) opening.room = running_jobs_.capacity(nodes.first);
}

inline void NodeTimeline::add_first_shared(SimTime time, NodeId node) {
  std::uint32_t next = 0;
  const std::span added = add_first(time, {node, node + 1});
  for (auto opening = added.rbegin(); opening != added.rend(); ++opening) {
    measure(*opening);
    opening->is_shared = true;
    opening->next = std::exchange(next, &*opening - openings_.data());
  }
  shared(node) = {pass_, next};
}

inline Opening& NodeTimeline::add_shared_after(std::uint32_t before, TimeWindow free) {
  Opening& opening = add(free, openings_[before].nodes);
  opening.is_shared = true;
  opening.next = std::exchange(openings_[before].next, openings_.size() - 1);
  return opening;
}

void NodeTimeline::add_end_on_shared(SimTime time, NodeId node) {
  std::uint32_t before = 0;
  for (std::uint32_t at = shared(node).first; at != 0 && openings_[at].time <= time; at = openings_[at].next)
    before = at;
  if (before == 0 || openings_[before].until <= time || openings_[before].time == time) return;
  Opening& opening = add_shared_after(before, {time, openings_[before].until});
  opening.is_further = true;
  opening.is_first = openings_[before].is_first;
  opening.was_open = openings_[before].was_open;
  measure(opening);
}

inline void NodeTimeline::add_release(SimTime time, NodeSpan nodes) {
  if (shared(nodes.first).pass == pass_) return add_end_on_shared(time, nodes.first);
  const Bits& usable = scheduler_.usable_nodes();
  if (!running_jobs_.is_filled(nodes.first)) {
    if (usable.test(nodes.first)) add_first_shared(time, nodes.first);
    return;
  }
  for (NodeId first = nodes.first, end = 0; first < nodes.end; first = end) {
    end = usable.test(first) ? usable.common_until(usable, first, nodes.end) : first + 1;
    if (usable.test(first)) add_first_idle(time, {first, end});
  }
}

// Each comes after the places of its time.
void NodeTimeline::file_added() {
  if (!closed_.empty()) std::ranges::stable_sort(added_, {}, &OpeningPlace::after);
  const auto before = std::ssize(places_);
  places_.resize(places_.size() + added_.size());
  auto kept = places_.begin() + before;
  auto filled = places_.end();
  for (auto added = added_.rbegin(); added != added_.rend(); ++added) {
    if (kept != places_.begin() && kept[-1].after > added->after) {
      const auto later =
          std::ranges::upper_bound(places_.begin(), kept, added->after, {}, &OpeningPlace::after);
      filled = std::move_backward(later, std::exchange(kept, later), filled);
    }
    *--filled = *added;
  }
  added_.clear();
}

void NodeTimeline::begin(const Island& island, TimeWindow window, std::vector<ClosedWindow> closed) {
  island_ = &island;
  first_node_ = island.span.first;
  window_ = window;
  closed_ = std::move(closed);
  ++pass_;
  shared_.resize(std::max<std::size_t>(shared_.size(), island.span.size()));
  openings_.resize(1);
  places_.clear();
  read_blocks_ = 0;
  const ReleaseSchedule::Blocks& releases = island.releases.blocks();
  next_release_ =
      releases.empty() ? never : std::max(releases.begin()->second.front().time, window.begin + 1);

  const Bits& idle = scheduler_.idle_nodes();
  for (NodeId node = island.open.next(island.span.first), end = 0; node < island.span.end;
       node = island.open.next(end)) {
    end = node + 1;
    if (island.overbooks || running_jobs_.free_cpus(node) < running_jobs_.capacity(node).cpus) {
      add_first_shared(window.begin, node);
      continue;
    }
    if (idle.test(node)) end = idle.common_until(island.open, node, running_jobs_.alike_end(node));
    add_first_idle(window.begin, {node, end});
  }
  file_added();
}

// Jobs that are past their time limit are taken to end at once.
void NodeTimeline::read_on(SimTime at_most_until) {
  const ReleaseSchedule::Blocks& releases = island_->releases.blocks();
  // Filing moves the later places, which must be worth it.
  const std::size_t enough = 16 + places_.size() / 16;
  const SimTime needed = ReleaseSchedule::block_end(next_release_);
  auto next = releases.upper_bound(read_blocks_);
  for (; next != releases.end() &&
         (next->first <= needed || (added_.size() < enough && next->second.front().time < at_most_until));
       ++next) {
    running_jobs_.prefetch_nodes(next->second);
    for (const NodeRelease& release : next->second)
      add_release(std::max(release.time, window_.begin + 1), release.nodes);
    read_blocks_ = next->first;
  }
  read_blocks_ = std::max(read_blocks_, needed);
  next_release_ = next == releases.end() ? never : next->second.front().time;
  file_added();
}

// It is the same in all else.
Opening& NodeTimeline::add_like(std::size_t place, SimTime time, NodeSpan nodes) {
  Opening& opening = add({time, at(place).until}, nodes);
  opening = at(place);
  opening.time = time;
  opening.nodes = nodes;
  return opening;
}

void NodeTimeline::file_added_after(std::size_t place) {
  places_.insert(places_.begin() + static_cast<std::ptrdiff_t>(place) + 1, added_.begin(), added_.end());
  added_.clear();
}

void NodeTimeline::split(std::size_t place, NodeId node) {
  add_like(place, at(place).time, {node, std::exchange(change(place).nodes.end, node)});
  file_added_after(place);
}

void NodeTimeline::split_by(std::size_t place, const Bits& nodes) {
  const NodeSpan all = at(place).nodes;
  NodeId first = change(place).nodes.end = nodes.alike_until(all.first, all.end);
  while (first < all.end)
    first = add_like(place, at(place).time, {first, nodes.alike_until(first, all.end)}).nodes.end;
  file_added_after(place);
}

// Neighbours that a reservation leaves together become one opening, so the plan does not crumble as it grows.
inline void NodeTimeline::add_idle_after_reservation(TimeWindow free, NodeSpan nodes) {
  Opening& last = openings_.back();
  if (last.nodes.end == nodes.first && !added_.empty() && last.until == free.end && !last.is_shared &&
      running_jobs_.alike_end(last.nodes.first) > nodes.first) {
    last.nodes.end = nodes.end;
  } else {
    add(free, nodes).room = running_jobs_.capacity(nodes.first);
  }
}

void NodeTimeline::reserve_shared(NodeId node, SimTime until, TimeWindow window) {
  std::uint32_t last = 0;
  for (std::uint32_t at = shared(node).first; at != 0; at = openings_[at].next) {
    Opening& opening = openings_[at];
    if (opening.time > window.end) {
      opening.is_first = false;
    } else {
      if (opening.until == until) opening.until = window.begin;
      last = at;
    }
  }
  if (window.end >= until) return;
  const NodeAmounts room = running_jobs_.room_at(node, window.end);
  const bool is_idle = room.cpus >= running_jobs_.capacity(node).cpus;
  if (is_idle && openings_[last].next == 0)
    return add_idle_after_reservation({window.end, until}, {node, node + 1});
  Opening& after = add_shared_after(last, {window.end, until});
  after.room = room;
  after.is_idle = is_idle;
}

void NodeTimeline::reserve(std::span<const OfferedNodes> taken, TimeWindow window) {
  const OfferedNodes* partial = nullptr;
  SimTime until_of_rest = 0;
  for (const OfferedNodes& offer : taken) {
    const Opening& opening = at(offer.place);
    if (offer.nodes.end < opening.nodes.end)
      std::tie(partial, until_of_rest) = std::pair(&offer, opening.until);
    if (opening.is_shared) {
      reserve_shared(offer.nodes.first, opening.until, window);
    } else {
      if (window.end < opening.until) add_idle_after_reservation({window.end, opening.until}, offer.nodes);
      change(offer.place).until = window.begin;
    }
    correct_length(offer.place);
  }
  file_added();
  if (!partial) return;
  split(partial->place, partial->nodes.end);
  change(partial->place + 1).until = until_of_rest;
  correct_length(partial->place + 1);
}

void NodeTimeline::occupy(NodeSpan nodes, SimTime until) {
  const SimTime time = std::max(until, window_.begin + 1);
  if (time >= read_blocks_) next_release_ = std::min(next_release_, time);
  SharedNode& own = shared(nodes.first);
  if (own.pass != pass_) {
    own = {pass_, 0};
    // The openings of the present come first, in the order of their nodes.
    const auto is_before = [&](const OpeningPlace& place) {
      return place.after == 0 && openings_[place.opening].nodes.end <= nodes.first;
    };
    auto place = static_cast<std::size_t>(std::ranges::partition_point(places_, is_before) - places_.begin());
    for (; place < places_.size() && places_[place].after == 0 && at(place).nodes.first < nodes.end;
         ++place) {
      if (at(place).nodes.first < nodes.first) split(place++, nodes.first);
      if (at(place).nodes.end > nodes.end) split(place, nodes.end);
      if (running_jobs_.free_cpus(nodes.first) > 0) {
        own.first = places_[place].opening;
        change(place).is_shared = true;
        continue;
      }
      add_like(place, time, at(place).nodes).was_open = false;
      change(place).until = window_.begin;
      file_added();
    }
  }
  for (std::uint32_t at = own.first; at != 0; at = openings_[at].next) measure(openings_[at]);
  if (time >= read_blocks_) return;
  add_end_on_shared(time, nodes.first);
  file_added();
}

}  // namespace confc::scheduling
