#include "compiler/hostlist/hostlist.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace confc {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(HostList, ExpandsRangesPaddingAndSeveralBrackets) {
  EXPECT_THAT(*expand_hosts("a[08-10],b,c[1-02,7],"),
              ElementsAre("a08", "a09", "a10", "b", "c1", "c2", "c7"));
  EXPECT_THAT(*expand_hosts("r[1-2]n[1-2]-ib"), ElementsAre("r1n1-ib", "r1n2-ib", "r2n1-ib", "r2n2-ib"));
  EXPECT_THAT(*expand_hosts("x[1-] y1] [3]"), ElementsAre("x1", "y1]", "3"));
  EXPECT_THAT(*expand_hosts(""), ElementsAre());
}

TEST(HostList, NamesTheFaultAndItsPlace) {
  EXPECT_THAT(expand_hosts("a,b[1-3").error().cause, HasSubstr("never closed"));
  EXPECT_EQ(expand_hosts("a,b[1-3").error().column, 4);
  EXPECT_THAT(expand_hosts("b[3-1]").error().cause, HasSubstr("backwards"));
  for (const char* list :
       {"x[]", "x[-3]", "x[a-c]", "x[1,,3]", "x[1..3]", "x[1-5:2]", "x[99999999999999999999]"}) {
    EXPECT_FALSE(count_hosts(list)) << list;
  }
}

TEST(HostList, RefusesHugeListsWithoutExpandingThem) {
  EXPECT_EQ(*count_hosts("a[1-1000]b[1-1000]"), 1'000'000U);
  EXPECT_FALSE(expand_hosts("a[1-1000]b[1-1000],c"));
  EXPECT_FALSE(expand_hosts("a[0-18446744073709551615]b[0-18446744073709551615]"));
  EXPECT_FALSE(expand_hosts(std::string(5000, 'a') + "[1-999999]"));
}

TEST(HostList, FoldsIntoRanges) {
  EXPECT_EQ(fold_host_set({"n10", "n9", "gpu02", "gpu01", "login", "n12", "n9"}),
            "gpu[01-02],login,n[9-10,12]");
  EXPECT_EQ(fold_hosts(std::vector<std::string>{"n09", "n010", "n3", "n2"}), "n[09,010,3,2]");
}

TEST(HostList, OrdersByTheWholeNumberInWhichNamesDiffer) {
  const std::vector<std::string> ordered{"n",    "n-1",   "n010", "n09",  "n1",   "n1a",
                                         "n1a2", "n1a10", "n19",  "n19a", "n100", "na"};
  for (std::size_t a = 0; a < ordered.size(); ++a) {
    for (std::size_t b = 0; b < ordered.size(); ++b)
      EXPECT_EQ(host_less(ordered[a], ordered[b]), a < b) << ordered[a] << ' ' << ordered[b];
  }
}

TEST(HostList, SurvivesFoldingAndExpanding) {
  EXPECT_TRUE(rc::check([] {
    std::vector<std::string> names;
    for (int runs = *rc::gen::inRange(0, 8); runs > 0; --runs) {
      const auto prefix = *rc::gen::element<std::string>("n", "n0", "n00", "r1n", "", "a-b.");
      const auto suffix = *rc::gen::element<std::string>("", "", "-ib");
      const int first = *rc::gen::element(0, 1, 7, 97);
      for (int i = first, end = first + *rc::gen::inRange(1, 6); i < end; ++i)
        names.push_back(prefix + std::to_string(i) + suffix);
    }
    RC_ASSERT(*expand_hosts(fold_hosts(names)) == names);
  }));
}

}  // namespace
}  // namespace confc
