#include "scheduler/state/capacity_index.h"

#include <algorithm>
#include <bit>

namespace confc::scheduling {

// One by one up to 8, then four steps for each doubling.
std::uint16_t CapacityIndex::step_for(Count amount) const {
  // An exact index has no steps beyond this, so that a node with a huge core count costs little.
  constexpr Count most_exact_steps = 1024;
  if (amount < 8 || is_exact_)
    return static_cast<std::uint16_t>(std::clamp<Count>(amount, 0, most_exact_steps));
  const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(amount))) - 3;
  return static_cast<std::uint16_t>(shift * 4 + (amount >> shift));
}

void CapacityIndex::add(NodeId node, Count capacity) {
  const std::uint16_t most = steps_of_[node].most = step_for(capacity);
  if (steps_.size() < most) {
    steps_.resize(most, {Bits(whole_.size()), Bits(whole_.size())});
    counts_.resize(most);
  }
  for (std::size_t step = 0; step < most; ++step) steps_[step].capable.set(node);
  move(node, most);
}

void CapacityIndex::move(NodeId node, std::uint16_t step) {
  auto& [now, most] = steps_of_[node];
  step = std::min(step, most);
  const auto [low, high] = std::minmax<std::size_t>({now, step});
  const std::int32_t change = step > now ? 1 : -1;
  for (std::size_t at = low; at < high; ++at) counts_[at] += change;
  std::size_t listed = now == most ? 0 : now;
  const std::size_t wanted = step == most ? 0 : step;
  for (; listed < wanted; ++listed) steps_[listed].partly_free.set(node);
  for (; listed > wanted; --listed) steps_[listed - 1].partly_free.reset(node);
  whole_.set(node, step == most);
  now = step;
}

void CapacityIndex::keep_at_least(Count amount, Bits& nodes) const {
  const std::size_t step = step_for(std::max<Count>(amount, 1));
  if (step > steps_.size()) return nodes.clear();
  const std::uint64_t* capable = steps_[step - 1].capable.words();
  const std::uint64_t* partly_free = steps_[step - 1].partly_free.words();
  const std::uint64_t* whole = whole_.words();
  std::uint64_t* kept = nodes.words();
  for (std::size_t word = 0, last = nodes.word_count(); word < last; ++word)
    kept[word] &= partly_free[word] | (whole[word] & capable[word]);
}

Count CapacityIndex::count_at_least(Count amount) const {
  const std::size_t step = step_for(std::max<Count>(amount, 1));
  return step <= counts_.size() ? counts_[step - 1] : 0;
}

}  // namespace confc::scheduling
