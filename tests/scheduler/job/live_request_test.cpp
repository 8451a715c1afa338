#include "scheduler/job/live_request.h"

#include <gtest/gtest.h>

#include "scheduler/job/array.h"
#include "scheduler/job/sbatch/sbatch.h"

namespace confc {
namespace {

TEST(LiveJobRequest, IsWhatSbatchMakesOfTheSameOptions) {
  const live::LiveJob job{.shown_id = "41_[2-9%3]",
                          .user = "ann",
                          .name = "it's; a 'name'",
                          .partitions = {"a", "b"},
                          .required_nodes = "n1",
                          .excluded_nodes = "n[7-8]",
                          .account = "physics",
                          .qos = "long",
                          .licenses = "solver:2",
                          .time_limit = 90,
                          .request = {.min_nodes = 2,
                                      .max_nodes = 4,
                                      .tasks = 8,
                                      .cpus_per_task = 3,
                                      .memory = 4000,
                                      .gres_per_node = {{"mps", "", 50}},
                                      .gres_per_job = {{"gpu", "a100", 4}},
                                      .constraint = "ib&(x|y)"}};
  for (const Release release : all_releases) {
    const JobRequest request = request_of(job, release);
    const JobRequest typed =
        parse_sbatch(
            "-p a,b -w n1 -x n[7-8] -L solver:2 -t 90 -N 2-4 -n 8 -c 3 --mem=4000 --gres=mps:50 "
            "--gpus=a100:4 -C 'ib&(x|y)' --uid=ann -A physics -q long",
            release)
            .value()
            .request;
    EXPECT_EQ(request.components, typed.components);
    EXPECT_EQ(request.time_limit, typed.time_limit);
    EXPECT_EQ(request.owner, typed.owner);
    EXPECT_EQ(request.name, job.name);
    EXPECT_EQ(task_count(request.array, 1001), 8U);
    EXPECT_EQ(request.array.value().max_running, 3U);
  }
}

TEST(LiveJobRequest, TakesZeroForNotGivenAndOneTaskForNoArray) {
  const JobRequest request = request_of(
      {.shown_id = "41_2", .request = {.min_nodes = 3, .tasks = 0, .cpus_per_task = 0}}, newest_release);
  EXPECT_EQ(request.components, parse_sbatch("-N 3", newest_release).value().request.components);
  EXPECT_FALSE(request.array);
}

}  // namespace
}  // namespace confc
