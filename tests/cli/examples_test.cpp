#include <string>

#include <gmock/gmock.h>

#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

class Example : public testing::TestWithParam<const char*> {
 protected:
  static std::string path(const std::string& name) {
    return repository_path(std::string("examples/") + GetParam() + "/" + name);
  }
};

TEST_P(Example, OutputIsCurrentAndFreeOfErrors) {
  const Outcome outcome = run_confc({"compile", path("cluster.yaml"), "--check"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_P(Example, NoJobIsRejected) {
  const Outcome outcome = run_confc({"place", path("cluster.yaml"), "--jobs", path("jobs.txt")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(Each, Example,
                         testing::Values("two-queues", "five-partitions", "cloud-burst", "gpu-cloud"));

TEST(TwoQueuesExample, SpecAndHandWrittenFileMeanTheSame) {
  const Outcome outcome = run_confc({"diff", repository_path("examples/two-queues/slurm.conf"),
                                     repository_path("examples/two-queues/cluster.yaml")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace confc::test
