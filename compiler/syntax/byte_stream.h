#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <CharStream.h>

namespace confc::syntax {

// Feeds a lexer bytes. ANTLR's own stream throws on Latin-1, which Slurm accepts.
class ByteStream : public antlr4::CharStream {
 public:
  void reset(std::string_view bytes) {
    bytes_ = bytes;
    at_ = 0;
  }

  // The grammars treat all bytes past ASCII alike, and the lexer caches its steps only for ASCII.
  std::size_t LA(ssize_t ahead) override {
    const std::size_t at = at_ + static_cast<std::size_t>(ahead > 0 ? ahead - 1 : ahead);
    if (at >= bytes_.size()) return antlr4::IntStream::EOF;
    return std::min<std::size_t>(static_cast<unsigned char>(bytes_[at]), 0x7F);
  }

  void consume() override { ++at_; }
  ssize_t mark() override { return -1; }
  void release(ssize_t /*marker*/) override {}
  std::size_t index() override { return at_; }
  void seek(std::size_t index) override { at_ = std::min(index, bytes_.size()); }
  std::size_t size() override { return bytes_.size(); }
  std::string getSourceName() const override { return {}; }
  std::string toString() const override { return std::string(bytes_); }

  std::string getText(const antlr4::misc::Interval& interval) override {
    const auto begin = std::min(static_cast<std::size_t>(interval.a), bytes_.size());
    return std::string(bytes_.substr(begin, static_cast<std::size_t>(interval.b + 1 - interval.a)));
  }

 private:
  std::string_view bytes_;
  std::size_t at_ = 0;
};

}  // namespace confc::syntax
