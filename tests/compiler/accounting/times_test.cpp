#include "compiler/accounting/times.h"

#include <gtest/gtest.h>

namespace confc::accounting {
namespace {

TEST(ReservationTimes, AreReadAsScontrolReadsThem) {
  constexpr std::int64_t hour = 3600;
  constexpr std::int64_t march = 1803859200;  // 2027-03-01T00:00
  constexpr std::int64_t now = march + (10 * hour);
  const std::pair<const char*, std::int64_t> cases[]{{"NOW", now},
                                                     {"now+90", now + 90},
                                                     {"now+1hour", now + hour},
                                                     {"now-2days", now - (48 * hour)},
                                                     {"noon", now + (2 * hour)},
                                                     {"09:00", now + (23 * hour)},
                                                     {"1:00 PM", now + (3 * hour)},
                                                     {"tomorrow", march + (24 * hour)},
                                                     {"2027-03-01T08:00", march + (8 * hour)},
                                                     {"03/01/27-08:00:30", march + (8 * hour) + 30},
                                                     {"030127", march},
                                                     {"uts100", 100}};
  for (const auto& [text, time] : cases) EXPECT_EQ(wall_time(text, now), time) << text;
  for (const char* text : {"", "soon", "2027-02-30", "2027-13-01", "25:00", "now+", "now+1h", "2027-03-01T"})
    EXPECT_EQ(wall_time(text, now), std::nullopt) << text;
  EXPECT_EQ(calendar_seconds("2027-03-01"), march);
  for (const char* text : {"now", "08:00", "03/01", "today"})
    EXPECT_EQ(calendar_seconds(text), std::nullopt) << text;
}

}  // namespace
}  // namespace confc::accounting
