#include "scheduler/state/sparse_bits.h"

#include <algorithm>
#include <bit>

namespace confc::scheduling {

void SparseBits::append(std::uint32_t member) {
  if (words_.empty() || words_.back().index != member / 64) words_.push_back({member / 64});
  words_.back().members |= std::uint64_t{1} << (member % 64);
}

bool SparseBits::intersects(const Bits& other) const {
  const std::uint64_t* theirs = other.words();
  return std::ranges::any_of(words_,
                             [&](const Word& word) { return (word.members & theirs[word.index]) != 0; });
}

void SparseBits::remove_from(Bits& other) const {
  std::uint64_t* theirs = other.words();
  for (const Word& word : words_) theirs[word.index] &= ~word.members;
}

std::uint32_t SparseBits::add_to(Bits& other, const Bits& among) const {
  std::uint64_t* theirs = other.words();
  const std::uint64_t* allowed = among.words();
  std::uint32_t count = 0;
  for (const Word& word : words_) {
    const std::uint64_t added = word.members & allowed[word.index] & ~theirs[word.index];
    if (added == 0) continue;
    theirs[word.index] |= added;
    count += std::popcount(added);
  }
  return count;
}

Bits operator&(const Bits& left, const SparseBits& right) {
  Bits both(left.size());
  std::uint64_t* result = both.words();
  const std::uint64_t* theirs = left.words();
  for (const SparseBits::Word& word : right.words_) result[word.index] = word.members & theirs[word.index];
  return both;
}

void NodeTiers::add(std::span<const std::uint32_t> nodes) {
  SparseBits& tier = tiers_.emplace_back();
  for (const std::uint32_t node : nodes) tier.append(node);
  ends_.push_back(std::max(ends_.empty() ? 0 : ends_.back(), nodes.empty() ? 0 : nodes.back() + 1));
}

std::span<const SparseBits> NodeTiers::for_pool(const Bits& pool) const {
  return all().subspan(
      static_cast<std::size_t>(std::ranges::upper_bound(ends_, pool.next(0)) - ends_.begin()));
}

}  // namespace confc::scheduling
