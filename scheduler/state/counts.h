#pragma once

#include <cstdint>

namespace confc::scheduling {

// CPUs, tasks, nodes, devices or megabytes. It is signed, as what remains to be found can fall below zero.
using Count = std::int64_t;

// No limit. It is above any real count, and sums of it do not overflow.
inline constexpr Count boundless = Count{1} << 48;

constexpr Count bounded(std::uint64_t value) {
  return value < static_cast<std::uint64_t>(boundless) ? static_cast<Count>(value) : boundless;
}

// The product, or `boundless` when it would be more.
constexpr Count times(Count a, Count b) {
  Count product = 0;
  return __builtin_mul_overflow(a, b, &product) || product > boundless ? boundless : product;
}

constexpr Count divide_up(Count amount, Count unit) { return (amount + unit - 1) / unit; }

// For counts where 0 stands for "not given".
constexpr Count or_else(Count given, Count fallback) { return given != 0 ? given : fallback; }

}  // namespace confc::scheduling
