#include "compiler/schema/value.h"

#include <gtest/gtest.h>

#include "compiler/schema/release.h"

namespace confc {
namespace {

TEST(Value, NumbersHaveSlurmsBasesAndSuffix) {
  EXPECT_EQ(parse_number("010"), 8U);
  EXPECT_EQ(parse_number("0x10"), 16U);
  EXPECT_EQ(parse_number("2k", 32), 2048U);
  EXPECT_EQ(parse_number("infinite", 16), unlimited);
  EXPECT_EQ(parse_number("65535", 16), 65535U);
  for (const char* text : {"65536", "1k", "-1", "08", "3.5", "30s", "30,"})
    EXPECT_FALSE(parse_number(text, 16)) << text;
}

TEST(Value, TimesRoundUpToMinutes) {
  EXPECT_EQ(parse_minutes("30"), 30U);
  EXPECT_EQ(parse_minutes("30:01"), 31U);
  EXPECT_EQ(parse_minutes("1:00:00"), 60U);
  EXPECT_EQ(parse_minutes("2-12"), 3600U);
  EXPECT_EQ(parse_minutes("1-0:30"), 1470U);
  EXPECT_EQ(parse_minutes("-1"), unlimited);
  EXPECT_EQ(parse_minutes("-0"), 0U);
  EXPECT_EQ(parse_minutes("71582789"), 1U) << "Slurm's seconds wrap around";
  EXPECT_FALSE(parse_minutes("35791395"));
  for (const char* text : {"", "-", "-5", "-0:0", "2d", "1:", "1:2:3:4", "1:2-3", "1-2-3"})
    EXPECT_FALSE(parse_minutes(text)) << text;
  EXPECT_EQ(format_minutes(3600), "2-12:00:00");
  EXPECT_EQ(format_minutes(5), "5:00");
}

TEST(Value, ReleasesIgnoreThePatchLevel) {
  EXPECT_EQ(parse_release("22.05.8"), Release::v22_05);
  EXPECT_FALSE(parse_release("22.051"));
  EXPECT_EQ(to_string(ReleaseSet::before(Release::v23_11)), "20.11 to 23.02");
}

}  // namespace
}  // namespace confc
