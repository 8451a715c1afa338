#include "compiler/hostlist/series.h"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "compiler/hostlist/hostlist.h"

namespace confc {
namespace {

std::string any_host_list() {
  std::string list;
  for (int patterns = *rc::gen::inRange(1, 4); patterns > 0; --patterns) {
    const int low = *rc::gen::element(0, 1, 7, 12, 97);
    list += fmt::format("{}[{:0{}}-{}]{},", *rc::gen::element<std::string>("n", "n0", "n1", "r[8-10]n", ""),
                        low, *rc::gen::inRange(1, 4), low + *rc::gen::inRange(0, 6),
                        *rc::gen::element<std::string>("", "", "-ib", "x1", "9"));
  }
  return list;
}

TEST(HostSeries, HoldTheNamesOfTheList) {
  EXPECT_TRUE(rc::check([] {
    const std::string list = any_host_list();
    const std::size_t most = *rc::gen::element(1U, 2U, 100U);
    std::vector<std::string> names;
    RC_ASSERT(visit_hosts(list, [&](const std::string& first, std::size_t count) {
                count = std::min(count, most);
                for (std::size_t step = 0; step < count; ++step) names.push_back(name_in_series(first, step));
                return count;
              }).has_value());
    RC_ASSERT(names == *expand_hosts(list));
    RC_ASSERT(*refold_hosts(list) == fold_hosts(names));
    RC_ASSERT(*refold_host_set(list) == fold_host_set(names));
  }));
}

TEST(HostSeries, AreFewForALongRange) {
  std::vector<std::string> series;
  const auto note = [&](const std::string& first, std::size_t count) {
    series.push_back(fmt::format("{}+{}", first, count));
    return count;
  };
  EXPECT_TRUE(visit_hosts("n[08-60000]-ib,login", note));
  EXPECT_THAT(series, testing::ElementsAre("n08-ib+92", "n100-ib+900", "n1000-ib+9000", "n10000-ib+50001",
                                           "login+1"));
  EXPECT_FALSE(visit_hosts("a,n[2-1]", note));
  EXPECT_EQ(series.size(), 5U);
}

TEST(HostSeries, FoldIntoRangesThatSlurmAccepts) {
  EXPECT_EQ(*refold_hosts("n[000001-140000]"), "n[000001-065536,065537-131072,131073-140000]");
}

TEST(HostSeries, EndWhereTheLastNumberDoesNotCountUp) {
  const std::vector<std::string> names{"a08", "a09", "a10", "a12", "a9", "a10",
                                       "b1x", "b2x", "b3y", "c",   "d"};
  EXPECT_THAT(series_ends(names.size(), [&](std::size_t at) -> std::string_view { return names[at]; }),
              testing::ElementsAre(3, 3, 3, 4, 5, 6, 8, 8, 9, 10, 11));
}

}  // namespace
}  // namespace confc
