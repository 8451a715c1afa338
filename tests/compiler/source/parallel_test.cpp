#include "compiler/source/parallel.h"

#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

namespace confc {
namespace {

TEST(Parallel, CallsEachIndexOnce) {
  for (const std::size_t count : {0, 1, 2, 100}) {
    std::vector<int> calls(count);
    for_each_in_parallel(count, [&](std::size_t index) { ++calls.at(index); });
    EXPECT_EQ(calls, std::vector<int>(count, 1));
  }
}

TEST(Parallel, AnExceptionReachesTheCaller) {
  const auto work = [](std::size_t index) {
    if (index == 5) throw std::length_error("five");
  };
  EXPECT_THROW(for_each_in_parallel(8, work), std::length_error);
}

}  // namespace
}  // namespace confc
