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
  const std::size_t words = whole_.word_count();
  if (counts_.size() < most) {
    capable_.resize(most * words);
    partly_free_.resize(most * words);
    counts_.resize(most);
  }
  for (std::size_t step = 0; step < most; ++step)
    capable_[step * words + node / 64] |= std::uint64_t{1} << node % 64;
  set(node, capacity);
}

void CapacityIndex::move(std::span<const NodeSpan> nodes, std::uint16_t step) {
  const auto [now, most] = steps_of_[nodes.front().first];
  step = std::min(step, most);
  const std::size_t listed = now == most ? 0 : now;
  const std::size_t wanted = step == most ? 0 : step;
  const std::size_t words = whole_.word_count();
  std::int32_t change = 0;
  for (const auto [first, end] : nodes) {
    for (NodeId from = first, to = 0; from < end && listed != wanted; from = to) {
      to = std::min(end, (from / 64 + 1) * 64);
      const std::uint64_t moved = ~std::uint64_t{0} >> (64 - (to - from)) << from % 64;
      std::uint64_t* word = &partly_free_[from / 64];
      for (std::size_t at = std::min(listed, wanted); at < std::max(listed, wanted); ++at)
        word[at * words] ^= moved;
    }
    whole_.set_range(first, end, step == most);
    for (NodeId node = first; node < end; ++node) steps_of_[node].now = step;
    change += (step > now ? 1 : -1) * static_cast<std::int32_t>(end - first);
  }
  std::int32_t* counts = counts_.data();
  for (std::size_t at = std::min(now, step), last = std::max(now, step); at < last; ++at)
    counts[at] += change;
}

void CapacityIndex::keep_at_least(Count amount, Bits& nodes) const {
  const std::size_t step = step_for(std::max<Count>(amount, 1));
  if (step > counts_.size()) return nodes.clear();
  const std::uint64_t* capable = &capable_[(step - 1) * whole_.word_count()];
  const std::uint64_t* partly_free = &partly_free_[(step - 1) * whole_.word_count()];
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
