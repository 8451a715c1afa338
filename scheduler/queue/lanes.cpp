#include "scheduler/queue/lanes.h"

#include <utility>

namespace confc::scheduling {

void LaneGroup::insert(const void* key, const QueueEntry& entry, const JobOwner* owner, double points,
                       const LaneHome& home) {
  OwnerLane& lane = lanes_[key];
  if (lane.jobs.empty()) {
    lane.home = home;
    lane.place = static_cast<std::uint32_t>(heads_.size());
    heads_.push_back({entry, points, owner, &lane});
  }
  const auto added = lane.jobs.insert(lane.jobs.end(), entry);
  take_first(heads_[lane.place]);
  if (added == lane.jobs.begin()) reorder(lane.place);
}

void LaneGroup::erase(const void* key, const QueueEntry& entry) {
  const auto found = lanes_.find(key);
  OwnerLane& lane = found->second;
  if (*lane.jobs.begin() < entry) {
    lane.jobs.erase(entry);
    take_first(heads_[lane.place]);
    return;
  }
  lane.jobs.erase(lane.jobs.begin());
  const std::size_t place = lane.place;
  if (lane.jobs.empty()) {
    swap_heads(place, heads_.size() - 1);
    heads_.pop_back();
    lanes_.erase(found);
  } else {
    take_first(heads_[place]);
  }
  if (place < heads_.size()) reorder(place);
}

std::span<const LaneGroup::LaneHead> LaneGroup::heads_after(const OwnerLane& lane) const {
  const std::size_t first = std::min<std::size_t>(2 * lane.place + 1, heads_.size());
  return heads().subspan(first, std::min<std::size_t>(2, heads_.size() - first));
}

void LaneGroup::swap_heads(std::size_t one, std::size_t other) {
  std::swap(heads_[one], heads_[other]);
  heads_[one].lane->place = static_cast<std::uint32_t>(one);
  heads_[other].lane->place = static_cast<std::uint32_t>(other);
}

void LaneGroup::sink(std::size_t place) {
  for (std::size_t child = 2 * place + 1; child < heads_.size(); child = 2 * place + 1) {
    if (child + 1 < heads_.size() && heads_[child + 1].first < heads_[child].first) ++child;
    if (!(heads_[child].first < heads_[place].first)) return;
    swap_heads(std::exchange(place, child), child);
  }
}

void LaneGroup::reorder(std::size_t place) {
  for (; place > 0 && heads_[place].first < heads_[(place - 1) / 2].first; place = (place - 1) / 2)
    swap_heads(place, (place - 1) / 2);
  sink(place);
}

}  // namespace confc::scheduling
