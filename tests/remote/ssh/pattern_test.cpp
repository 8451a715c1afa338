#include "remote/ssh/pattern.h"

#include <gtest/gtest.h>

namespace confc::remote {

TEST(SshPattern, KnowsTwoWildcards) {
  EXPECT_TRUE(matches_wildcard("*", ""));
  EXPECT_TRUE(matches_wildcard("n?*.lab", "n12.lab.lab"));
  EXPECT_FALSE(matches_wildcard("n?", "n"));
  EXPECT_FALSE(matches_wildcard("n1", "n10"));
  EXPECT_FALSE(matches_wildcard("n[12]", "n1"));
  EXPECT_TRUE(matches_wildcard("[n*]:22??", "[n1]:2222"));
}

TEST(SshPattern, TakesLittleTimeOnManyStars) {
  EXPECT_FALSE(matches_wildcard("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

TEST(SshPattern, NegationWinsAndNeverMatchesAlone) {
  EXPECT_TRUE(matches_pattern_list("n*,!n2", "n1"));
  EXPECT_FALSE(matches_pattern_list("n*,!n2", "n2"));
  EXPECT_FALSE(matches_pattern_list("!n2,n*", "n2"));
  EXPECT_FALSE(matches_pattern_list("!n2", "n1"));
}

}  // namespace confc::remote
