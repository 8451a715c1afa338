#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace confc {

// What texts were found to mean. Most jobs of a workload ask for what an earlier one did.
template <typename Meaning>
class TextMemo {
 public:
  const Meaning* find(std::string_view text) const {
    const auto found = known_.find(text);
    return found == known_.end() ? nullptr : &found->second;
  }

  // The result is valid until the next call.
  const Meaning& keep(std::string_view text, Meaning meaning) {
    if (known_.size() == most) known_.clear();
    return known_.emplace(text, std::move(meaning)).first->second;
  }

 private:
  static constexpr std::size_t most = 200'000;

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, Meaning, Hash, std::equal_to<>> known_;
};

}  // namespace confc
