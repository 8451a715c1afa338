#include "scheduler/state/bits.h"

#include <algorithm>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace confc {
namespace {

TEST(Bits, PrintsRangesOfCoresAsThreads) {
  const Bits cores = Bits::of(200, {0, 1, 5, 63, 64, 199});
  EXPECT_EQ(cores.ranges(), "0-1,5,63-64,199");
  EXPECT_EQ(cores.ranges(2), "0-3,10-11,126-129,398-399");
  EXPECT_EQ(Bits(0).ranges(), "");
}

TEST(Bits, AgreesWithASetAcrossWords) {
  EXPECT_TRUE(rc::check([] {
    const auto size = *rc::gen::element(1U, 64U, 65U, 128U, 129U, 300U);
    const auto below = [](std::uint32_t end) { return *rc::gen::resize(100, rc::gen::inRange(0U, end)); };
    Bits bits(size);
    std::set<std::uint32_t> model;
    for (int step = 0; step < 4; ++step) {
      const std::uint32_t begin = below(size);
      const std::uint32_t end = begin + below(size - begin + 1);
      bits.set_range(begin, end, step % 2 == 0);
      for (std::uint32_t at = begin; at < end; ++at) {
        model.erase(at);
        if (step % 2 == 0) model.insert(at);
      }
    }
    RC_ASSERT(std::ranges::equal(bits.members(), model));
    const std::uint32_t from = below(size);
    RC_ASSERT(bits.count(from, size) == std::distance(model.lower_bound(from), model.end()));
    std::uint32_t unlike = from;
    while (unlike < size && model.contains(unlike) == model.contains(from)) ++unlike;
    RC_ASSERT(bits.alike_until(from, size) == unlike);
  }));
}

}  // namespace
}  // namespace confc
