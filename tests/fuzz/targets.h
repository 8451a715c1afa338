#pragma once

#include <span>
#include <string_view>

namespace confc::fuzz {

// A target gives a parser one input, and aborts when a property of the result fails.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const Target> targets();

}  // namespace confc::fuzz
