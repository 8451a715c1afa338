#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/model/node_ranges.h"

namespace confc {

// A set of the numbers below a fixed size: nodes, or the cores or devices of one node.
// Small sets need no heap. Both sides of an operator have the same size.
class Bits {
 public:
  class Iterator {
   public:
    Iterator(const Bits& bits, std::uint32_t at) : bits_(&bits), at_(at) {}
    std::uint32_t operator*() const { return at_; }
    Iterator& operator++() {
      at_ = bits_->next(at_ + 1);
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Bits* bits_;
    std::uint32_t at_;
  };

  Bits() = default;
  Bits(const Bits& other) : size_(other.size_), small_(other.small_) {
    if (other.large_) copy_large(other);
  }
  Bits(Bits&& other) noexcept
      : size_(std::exchange(other.size_, 0)), small_(other.small_), large_(std::move(other.large_)) {}
  Bits& operator=(const Bits& other) {
    if (size_ != other.size_) large_.reset();
    size_ = other.size_;
    small_ = other.small_;
    if (other.large_ && this != &other) copy_large(other);
    return *this;
  }
  Bits& operator=(Bits&& other) noexcept {
    size_ = std::exchange(other.size_, 0);
    small_ = other.small_;
    large_ = std::move(other.large_);
    return *this;
  }
  ~Bits() = default;
  explicit Bits(std::size_t size, bool full = false);
  static Bits of(std::size_t size, const std::vector<std::uint32_t>& members);
  static Bits of(std::size_t size, const NodeRanges& nodes);

  std::uint32_t size() const { return size_; }
  bool test(std::uint32_t at) const { return ((words()[at / 64] >> (at % 64)) & 1U) != 0; }
  void set(std::uint32_t at) { words()[at / 64] |= std::uint64_t{1} << (at % 64); }
  void reset(std::uint32_t at) { words()[at / 64] &= ~(std::uint64_t{1} << (at % 64)); }
  void set(std::uint32_t at, bool value) {
    std::uint64_t& word = words()[at / 64];
    word = (word & ~(std::uint64_t{1} << (at % 64))) | (static_cast<std::uint64_t>(value) << (at % 64));
  }
  void set_range(std::uint32_t begin, std::uint32_t end, bool value = true) {
    end == begin + 1 ? set(begin, value) : set_several(begin, end, value);
  }
  void clear();
  void keep_first(std::uint32_t count, std::uint32_t begin, std::uint32_t end);  // of those in the range

  bool any() const { return next(0) < size_; }
  bool none() const { return !any(); }
  std::uint32_t count() const {
    return large_ ? count_common(*this) : count_in(small_[0]) + count_in(small_[1]);
  }
  std::uint32_t count(std::uint32_t begin, std::uint32_t end) const;
  // The first member from there on, or size().
  std::uint32_t next(std::uint32_t from) const {
    if (from >= size_) return size_;
    const std::uint64_t rest = words()[from / 64] >> (from % 64);
    return rest != 0 ? from + std::countr_zero(rest) : next_from_word(from / 64 + 1);
  }
  std::uint32_t next_gap(std::uint32_t from) const;  // likewise the first that is not a member
  // Where the members, or the gap, that `from` is among end; at most `limit`.
  std::uint32_t alike_until(std::uint32_t from, std::uint32_t limit) const;
  // Where the members of both sets, from `from` on, end; at most `limit`.
  std::uint32_t common_until(const Bits& other, std::uint32_t from, std::uint32_t limit) const {
    std::uint32_t word = from / 64;
    std::uint64_t gaps = ~(words()[word] & other.words()[word]) & (~std::uint64_t{0} << (from % 64));
    while (gaps == 0 && ++word * 64 < limit) gaps = ~(words()[word] & other.words()[word]);
    return gaps == 0 ? limit : std::min(limit, word * 64 + std::countr_zero(gaps));
  }
  bool intersects(const Bits& other) const;
  bool has_in_common(const Bits& other, std::uint32_t at_least) const;
  bool contains(const Bits& other) const;
  std::uint32_t count_common(const Bits& other) const;

  Bits& operator&=(const Bits& other);
  Bits& operator|=(const Bits& other) {
    if (large_) return add_large(other);
    small_ = {small_[0] | other.small_[0], small_[1] | other.small_[1]};
    return *this;
  }
  Bits& operator-=(const Bits& other) {
    if (large_) return remove_large(other);
    small_ = {small_[0] & ~other.small_[0], small_[1] & ~other.small_[1]};
    return *this;
  }
  friend Bits operator&(Bits left, const Bits& right) { return std::move(left &= right); }
  friend Bits operator|(Bits left, const Bits& right) { return std::move(left |= right); }
  friend Bits operator-(Bits left, const Bits& right) { return std::move(left -= right); }
  bool operator==(const Bits& other) const {
    return size_ == other.size_ && small_[0] == other.small_[0] && small_[1] == other.small_[1] &&
           (!large_ || std::equal(words(), words() + word_count(), other.words()));
  }

  Iterator begin() const { return {*this, next(0)}; }
  Iterator end() const { return {*this, size_}; }
  std::vector<std::uint32_t> members() const;
  // "0-3,8". Each member stands for `width` numbers, as a core does for its threads.
  std::string ranges(std::uint32_t width = 1) const;
  std::size_t hash() const;

  // 64 members to a word, the lowest first. The bits from size() on must stay clear.
  std::uint64_t* words() { return large_ ? large_.get() : small_.data(); }
  const std::uint64_t* words() const { return large_ ? large_.get() : small_.data(); }
  std::uint32_t word_count() const { return (size_ + 63) / 64; }

 private:
  static constexpr std::uint32_t small_size = 128;

  // Where the processor may lack an instruction for it, std::popcount is a call.
  static std::uint32_t count_in(std::uint64_t word) { return word == 0 ? 0 : std::popcount(word); }
  void set_several(std::uint32_t begin, std::uint32_t end, bool value);
  void copy_large(const Bits& other);
  Bits& add_large(const Bits& other);
  Bits& remove_large(const Bits& other);
  std::uint32_t next_from_word(std::uint32_t word) const;

  std::uint32_t size_ = 0;
  std::array<std::uint64_t, small_size / 64> small_{};
  std::unique_ptr<std::uint64_t[]> large_;  // null up to `small_size`
};

}  // namespace confc
