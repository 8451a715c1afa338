#include "scheduler/queue/lane_merge.h"

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace confc::scheduling {
namespace {

TEST(LaneMerge, GivesTurnsInTheOrderOfTheQueue) {
  const std::array<PartitionCandidate, 2> partitions{};
  std::vector<QueueEntry> entries;
  for (const std::uint32_t rank : {0U, 1U, ~0U}) {
    for (const double priority : {-4e9, -1.5, -1.25, -0.0, 1e-9, 1.0, 1.0000000001, 4e9}) {
      for (const std::uint32_t order : {0U, 1U, ~0U - 1}) {
        for (const PartitionCandidate& candidate : partitions)
          entries.push_back({priority, rank, order, &candidate});
      }
    }
  }
  entries.push_back({0.0, 0, 2, partitions.data()});  // ties with -0.0
  std::shuffle(entries.begin(), entries.end(), std::mt19937(entries.size()));
  LaneMerge merge;
  for (std::size_t at = 0; at < entries.size(); ++at)
    merge.add(LaneMerge::LaneTurn::of(entries[at].rank, entries[at].priority, entries[at], at));

  std::vector<QueueEntry> merged;
  for (; !merge.empty(); merge.drop_first()) merged.push_back(entries[merge.first().cursor]);
  EXPECT_EQ(merged.size(), entries.size());
  EXPECT_TRUE(std::is_sorted(merged.begin(), merged.end()));
}

}  // namespace
}  // namespace confc::scheduling
