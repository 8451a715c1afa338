#include "scheduler/state/bits.h"

#include <algorithm>
#include <bit>

namespace confc {
namespace {

// The bits of one word that lie in [begin, end).
std::uint64_t span_mask(std::uint32_t word, std::uint32_t begin, std::uint32_t end) {
  std::uint64_t mask = ~std::uint64_t{0};
  if (word == begin / 64) mask <<= begin % 64;
  if (word == end / 64) mask &= (std::uint64_t{1} << (end % 64)) - 1;
  return mask;
}

}  // namespace

Bits::Bits(std::size_t size, bool full) : size_(static_cast<std::uint32_t>(size)) {
  if (size_ > small_size) large_ = std::make_unique<std::uint64_t[]>(word_count());
  if (full) set_range(0, size_);
}

void Bits::copy_large(const Bits& other) {
  if (!large_) large_ = std::make_unique_for_overwrite<std::uint64_t[]>(other.word_count());
  std::copy_n(other.words(), other.word_count(), large_.get());
}

Bits Bits::of(std::size_t size, const std::vector<std::uint32_t>& members) {
  Bits bits(size);
  for (const std::uint32_t member : members) {
    if (member < size) bits.set(member);
  }
  return bits;
}

Bits Bits::of(std::size_t size, const NodeRanges& nodes) {
  Bits bits(size);
  for (const auto& [first, end] : nodes.ranges()) bits.set_range(first, end);
  return bits;
}

void Bits::set_several(std::uint32_t begin, std::uint32_t end, bool value) {
  std::uint64_t* mine = words();
  for (std::uint32_t word = begin / 64; word * 64 < end; ++word) {
    const std::uint64_t mask = span_mask(word, begin, end);
    mine[word] = value ? mine[word] | mask : mine[word] & ~mask;
  }
}

void Bits::clear() { std::fill_n(words(), word_count(), 0); }

void Bits::keep_first(std::uint32_t count, std::uint32_t begin, std::uint32_t end) {
  std::uint64_t* mine = words();
  for (std::uint32_t word = begin / 64; word * 64 < end; ++word) {
    std::uint64_t surplus = mine[word] & span_mask(word, begin, end);
    for (; count > 0 && surplus != 0; --count) surplus &= surplus - 1;
    mine[word] ^= surplus;
  }
}

std::uint32_t Bits::count(std::uint32_t begin, std::uint32_t end) const {
  const std::uint64_t* mine = words();
  std::uint32_t total = 0;
  for (std::uint32_t word = begin / 64; word * 64 < end; ++word) {
    total += count_in(mine[word] & span_mask(word, begin, end));
  }
  return total;
}

std::uint32_t Bits::next_from_word(std::uint32_t word) const {
  const std::uint64_t* mine = words();
  for (const std::uint32_t last = word_count(); word < last; ++word) {
    if (mine[word] != 0) return word * 64 + std::countr_zero(mine[word]);
  }
  return size_;
}

std::uint32_t Bits::next_gap(std::uint32_t from) const {
  if (from >= size_) return size_;
  return test(from) ? alike_until(from, size_) : from;
}

std::uint32_t Bits::alike_until(std::uint32_t from, std::uint32_t limit) const {
  const std::uint64_t* mine = words();
  const std::uint64_t alike = test(from) ? ~std::uint64_t{0} : 0;
  std::uint32_t word = from / 64;
  std::uint64_t unlike = (mine[word] ^ alike) & (~std::uint64_t{0} << (from % 64));
  while (unlike == 0) {
    if (++word * 64 >= limit) return limit;
    unlike = mine[word] ^ alike;
  }
  return std::min(limit, word * 64 + std::countr_zero(unlike));
}

bool Bits::intersects(const Bits& other) const {
  const std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  for (std::size_t word = 0, last = word_count(); word < last; ++word) {
    if ((mine[word] & theirs[word]) != 0) return true;
  }
  return false;
}

bool Bits::has_in_common(const Bits& other, std::uint32_t at_least) const {
  const std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  std::uint32_t total = 0;
  for (std::size_t word = 0, last = word_count(); word < last && total < at_least; ++word)
    total += std::popcount(mine[word] & theirs[word]);
  return total >= at_least;
}

bool Bits::contains(const Bits& other) const {
  const std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  for (std::size_t word = 0, last = word_count(); word < last; ++word) {
    if ((~mine[word] & theirs[word]) != 0) return false;
  }
  return true;
}

std::uint32_t Bits::count_common(const Bits& other) const {
  const std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  std::uint32_t total = 0;
  for (std::size_t word = 0, last = word_count(); word < last; ++word)
    total += count_in(mine[word] & theirs[word]);
  return total;
}

Bits& Bits::operator&=(const Bits& other) {
  std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  for (std::size_t word = 0, last = word_count(); word < last; ++word) mine[word] &= theirs[word];
  return *this;
}

Bits& Bits::add_large(const Bits& other) {
  std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  for (std::size_t word = 0, last = word_count(); word < last; ++word) mine[word] |= theirs[word];
  return *this;
}

Bits& Bits::remove_large(const Bits& other) {
  std::uint64_t* mine = words();
  const std::uint64_t* theirs = other.words();
  for (std::size_t word = 0, last = word_count(); word < last; ++word) mine[word] &= ~theirs[word];
  return *this;
}

std::vector<std::uint32_t> Bits::members() const {
  std::vector<std::uint32_t> all;
  for (const std::uint32_t member : *this) all.push_back(member);
  return all;
}

std::string Bits::ranges(std::uint32_t width) const {
  std::string text;
  for (std::uint32_t first = next(0); first < size_;) {
    const std::uint32_t gap = next_gap(first);
    if (!text.empty()) text += ',';
    text += std::to_string(first * width);
    if ((gap - first) * width > 1) text += '-' + std::to_string(gap * width - 1);
    first = next(gap);
  }
  return text;
}

std::size_t Bits::hash() const {
  const std::uint64_t* mine = words();
  std::uint64_t mixed = size_;
  for (std::size_t word = 0, last = word_count(); word < last; ++word) {
    mixed = std::rotl((mixed ^ mine[word]) * 0x9e3779b97f4a7c15U, 29);
  }
  return mixed;
}

}  // namespace confc
