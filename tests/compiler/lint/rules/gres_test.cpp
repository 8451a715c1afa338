#include <gmock/gmock.h>

#include "tests/compiler/lint/rules/verdict.h"

namespace confc::test {
namespace {

using enum Release;
using testing::EndsWith;
using testing::HasSubstr;

// Ends where the value of Gres= goes.
constexpr std::string_view gres_node =
    "GresTypes=gpu,shard,disk\nPartitionName=p Nodes=ALL Default=YES\nNodeName=g[1-2] Sockets=4 "
    "CoresPerSocket=2 ThreadsPerCore=2 Gres=";
const std::string two_gpus = std::string(gres_node) + "gpu:2\n--- gres.conf\n";

TEST(GresRules, KeepQuietAboutWhatSlurmTakes) {
  expect_verdicts(
      two_gpus,
      {
          {"Name=gpu File=/dev/nvidia[0-1] Count=2", ""},
          {"name=gpu files=/dev/nvidia0,/dev/nvidia1", ""},
          {"NodeName=g[1-9] Name=gpu File=/dev/nvidia[0-1] Cores=0-7", ""},
          {"NodeName=g1 Name=gpu File=/dev/nvidia[0-1]\nNodeName=g2 AutoDetect=nvml", ""},
          {"AutoDetect=rsmi\nName=gpu File=/dev/dri/renderD128", ""},
          {"Name=gpu MultipleFiles=/dev/a0,/dev/b\nName=gpu MultipleFiles=/dev/a1,/dev/b", ""},
          {"Name=gpu File=/dev/nvidia0 Cores=0-1 Links=-1,2\nName=gpu File=/dev/nvidia1 Cores=6,7 Links=2,-1",
           ""},
          {"Name=gpu File=/dev/nvidia[0-1] Cores=0", "", v24_05},
          {"Name=gpu File=/dev/nvidia0 Flags=amd_gpu_env\nName=gpu File=/dev/nvidia1", ""},
      });
  expect_verdicts(
      gres_node, {
                     {"gpu:2", ""},
                     {"gpu,gpu\n--- gres.conf\nName=gpu File=/dev/nvidia0", ""},
                     {"gpu:3090:2\n--- gres.conf\nAutoDetect=nvml", ""},
                     {"gpu:a:1,gpu:a:no_consume:1\n--- gres.conf\nName=gpu Type=a File=/dev/nvidia[0-1]", ""},
                     {"disk:100G\n--- gres.conf\nName=disk Count=50G", ""},
                     {"gpu:2,shard:7\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1]", ""},
                     {"gpu:2,shard:8\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1]\nName=shard Count=8 "
                      "File=/dev/nvidia1",
                      ""},
                 });
}

TEST(GresRules, Lines) {
  expect_verdicts(
      two_gpus,
      {
          {"Name=gpu File=/dev/nvidia[0-1] Count=1", "invalid-gres-line stops slurmd"},
          {"Name=gpu File=/dev/nvidia[0-1] Count=two", "invalid-gres-line stops slurmd"},
          {"Name=gpu File=/dev/nvidia[1-0]", "invalid-gres-line stops slurmd"},
          {"Name=gpu File=\"\"", "invalid-gres-line stops slurmd"},
          {"Name=gpu\nName=gpu", "conflicting-gres-lines stops slurmd"},
          {"Name=gpu File=/dev/nvidia0\nName=gpu File=/dev/nvidia0", "conflicting-gres-lines stops slurmd"},
          {"Name=gpu File=/dev/nvidia0\nName=gpu Count=1", "conflicting-gres-lines stops slurmd"},
          {"Name=gpu File=/dev/nvidia0 Type=a\nName=gpu File=/dev/nvidia1",
           "conflicting-gres-lines stops slurmd"},
          {"Name=gpu File=/dev/nvidia0\nName=gpu File=/dev/nvidia1 Flags=amd_gpu_env",
           "gres-flags stops slurmd"},
          {"Name=gpu File=/dev/nvidia[0-1] Flags=no_gpu_env,opencl_env", "gres-flags stops slurmd"},
          {"Name=gpu File=/dev/nvidia[0-1] Flags=explicit", "gres-flags", v22_05},
          {"AutoDetect=amdgpu\nName=gpu File=/dev/nvidia[0-1]", "gres-autodetect"},
          {"Name=gpu File=/dev/nvidia[0-1]\nName=fpga", "unlisted-gres"},
      });
}

TEST(GresRules, Counts) {
  expect_verdicts(two_gpus, {
                                {"Name=gpu File=/dev/nvidia0", "gres-count stops slurmd"},
                                {"Name=gpu Count=2", "gres-count stops slurmd"},
                                {"Name=GPU File=/dev/nvidia[0-1]", "gres-count stops slurmd"},
                                {"NodeName=g[1-2] File=/dev/nvidia[0-1]", "gres-count stops slurmd"},
                                {"AutoDetect=nvml\nNodeName=g2 AutoDetect=off", "gres-count stops slurmd"},
                                {"Name=gpu Fil=/dev/nvidia[0-1]", "unknown-key stops slurmd"},
                                {"Name=gpu File=/dev/nvidia[0-3]", "unused-gres"},
                                {"Name=gpu Type=a100 File=/dev/nvidia[0-1]", "unused-gres"},
                            });
  expect_verdicts(
      gres_node,
      {
          {"gpu:b:2\n--- gres.conf\nName=gpu Type=a File=/dev/nvidia[0-1]", "gres-count stops slurmd"},
          {"gpu:a:1,gpu:1", "gres-count stops slurmd"},
          {"gpu:A:2\n--- gres.conf\nName=gpu Type=a File=/dev/nvidia[0-1]", "gres-type-case stops slurmd",
           v23_11},
          {"gpu:2 RestrictedCoresPerGPU=1\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1] Cores=0-1", ""},
          {"gpu:2 RestrictedCoresPerGPU=2\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1] Cores=0-1",
           "restricted-cores stops slurmd"},
          {"gpu:2 RestrictedCoresPerGPU=1\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1]",
           "restricted-cores stops slurmd"},
          {"gpu:2:a100", "invalid-gres"},
          {"disk:10X", "invalid-gres"},
          {"gpu=2", "unlisted-gres"},
          {"shard:8", "shared-gres stops slurmd"},
          {"gpu:a:2,shard:b:8\n--- gres.conf\nName=gpu Type=a File=/dev/nvidia[0-1]",
           "shared-gres stops slurmd"},
          {"gpu:2,shard:7\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1]\nName=shard "
           "Count=7 File=/dev/nvidia[0-1]",
           "shared-gres stops slurmd"},
          {"gpu:2,shard:8\n--- gres.conf\nName=gpu File=/dev/nvidia[0-1]\nName=shard "
           "Count=8 File=/dev/nvidia2",
           "shared-gres stops slurmd"},
      });
}

TEST(GresRules, CoresAndLinksFollowTheRelease) {
  expect_verdicts(two_gpus + "Name=gpu File=/dev/nvidia[0-1] ",
                  {
                      {"Cores=0-1,8-9", "gres-cores", v24_05},
                      {"Cores=0-1,8-9", "gres-cores stops slurmd", v24_11},
                      {"Cores=0", "gres-cores stops slurmd", v24_11},
                      {"Cores=0-3", "", v25_05},
                      {"Cores=0-3", "gres-cores stops slurmd", v25_11},
                      {"Links=1,1", "gres-links"},
                      {"Links=1,1", "", v20_11},
                      {"Links=-1,0,0 Cores=0-1", "gres-links stops slurmd"},
                  });
}

TEST(GresRules, TheControllerReadsTheLinesOfCloudNodes) {
  expect_verdicts("SuspendTime=300\nSuspendProgram=/bin/down\nResumeProgram=/bin/up\n" +
                      std::string(gres_node) + "gpu:2 State=CLOUD\n--- gres.conf\n",
                  {
                      {"Name=gpu File=/dev/nvidia[0-1]", ""},
                      {"Name=gpu File=/dev/nvidia[0-1] Count=3", "invalid-gres-line stops both"},
                      {"Name=gpu Fil=/dev/nvidia[0-1]", "unknown-key stops both"},
                      {"AutoDetect=nvml", "gres-autodetect stops slurmctld", v22_05},
                      {"AutoDetect=nvml", "gres-autodetect", v23_11},
                  });
}

TEST(GresRules, Types) {
  expect_verdicts("NodeName=n1\nPartitionName=p Nodes=ALL Default=YES\n",
                  {
                      {"GresTypes=shard", "gres-types stops both"},
                      {"GresTypes=shard", "", v21_08},
                      {"GresTypes=gpu,mps\nSelectType=select/linear", "gres-types stops slurmctld"},
                      {"GresTypes=gpu,gpu", "gres-types"},
                      {"GresTypes=fastdisk,diskfast", "gres-types stops both"},
                      {"--- gres.conf\nName=gpu\nName=gpu", "unlisted-gres"},
                  });
}

TEST(GresRules, NameTheNodesThatAreAffected) {
  EXPECT_EQ(finding_of("gres-count", two_gpus + "NodeName=g1 Name=gpu File=/dev/nvidia[0-1]").message,
            "on `g2`, slurm.conf declares 2 gpu and gres.conf gives 0");
  EXPECT_THAT(finding_of("gres-cores", two_gpus + "Name=gpu File=/dev/nvidia[0-1] Cores=0-1,8-9").remedy,
              EndsWith("Use `Cores=0-1`."));
  EXPECT_THAT(finding_of("invalid-gres", std::string(gres_node) + "gpu:8:1").remedy, HasSubstr("`gpu:8`"));
  EXPECT_EQ(safely_fixed("gres-count", two_gpus + "Name=GPU File=/dev/nvidia[0-1]"),
            "Name=gpu File=/dev/nvidia[0-1]\n");
}

}  // namespace
}  // namespace confc::test
