#include "compiler/schema/upgrade_path.h"

#include <string>

#include <gmock/gmock.h>

namespace confc {
namespace {

TEST(UpgradePath, FollowsEachReleasesWindow) {
  std::string oldest;
  for (const Release release : all_releases)
    oldest += std::string(to_string(oldest_predecessor(release))) + " ";
  // From SLURM_MIN_PROTOCOL_VERSION of each; the first two reach back further than confc knows.
  EXPECT_THAT(oldest, testing::StartsWith("20.11 20.11 20.11 21.08 22.05 23.02 23.02 23.11 24.05 24.11 "));
}

TEST(UpgradePath, TakesTheFewestSteps) {
  using enum Release;
  EXPECT_THAT(upgrade_path(v20_11, v26_05), testing::ElementsAre(v22_05, v23_11, v25_05, v26_05));
  EXPECT_THAT(upgrade_path(v23_02, v26_05), testing::ElementsAre(v24_11, v26_05));
  EXPECT_THAT(upgrade_path(v22_05, v24_05), testing::ElementsAre(v23_11, v24_05));
  EXPECT_THAT(upgrade_path(v24_05, v25_11), testing::ElementsAre(v25_11));
  EXPECT_THAT(upgrade_path(v24_11, v24_05), testing::IsEmpty());
}

}  // namespace
}  // namespace confc
