#include "compiler/spec/in_place/in_place.h"

#include <map>
#include <string>

#include <gmock/gmock.h>

#include "tests/compiler/spec/specs.h"
#include "tests/support/cluster.h"

namespace confc::spec {
namespace {

using Texts = std::map<std::string, std::string>;

// The files that change when hand-kept ones in /etc/slurm are made to match a spec.
Texts edited_files(const Texts& kept, std::string_view body) {
  const auto compiled = test::compile_body(body);
  if (!compiled) return {{"error", to_string(compiled.error())}};
  Texts by_path;
  for (const auto& [name, text] : kept) by_path[join_path("/etc/slurm", name)] = text;
  const auto changes = edit_in_place(MemoryFileSystem(by_path), "/etc/slurm", {.release = compiled->release},
                                     test::cluster_of_files(compiled->files, compiled->release));
  if (!changes) return {{"error", to_string(changes.error())}};
  Texts edited;
  for (const auto& [path, text] : *changes) edited[file_name_of(path)] = text.value_or("removed");
  return edited;
}

std::string edited_conf(const std::string& kept, std::string_view body) {
  const Texts edited = edited_files({{"slurm.conf", kept}}, body);
  return edited.empty() ? "unchanged" : edited.begin()->second;
}

TEST(InPlace, LeavesWhatMeansTheSame) {
  EXPECT_EQ(
      edited_conf(
          "controlmachine = head\nKillWait=30\nNodeName=DEFAULT Procs=2\nNodeName=n1\nNodeName=n2\n"
          "NodeSet=all2 Nodes=n1,n2\nPartitionName=p Nodes=all2 MaxTime=2880 State=UP\n",
          "controllers: head\nnode_sets: {'n[1-2]': {cpus: 2}}\npartitions: {p: {nodes: ALL, max_time: 2d}}"),
      "unchanged");
}

TEST(InPlace, ChangesAddsAndRemovesSettings) {
  EXPECT_EQ(
      edited_conf("# Top\nslurmdtimeout = 100  # slow net\nKillWait=5\nMinJobAge=9 # why\n\nNodeName=n\n",
                  "settings: {SlurmdTimeout: 200, SlurmdPort: 7000, MailProg: /a b}\nnode_sets: {n: }"),
      "# Top\nslurmdtimeout = 200  # slow net\nSlurmdPort=7000\n# why\nMailProg=\"/a b\"\n\nNodeName=n\n");
}

TEST(InPlace, EditsTheIncludedFileOnly) {
  const Texts kept{{"slurm.conf", "Include nodes.conf\n"},
                   {"nodes.conf", "NodeName=n[1-4] \\\n  RealMemory=10 # old\n"}};
  EXPECT_EQ(edited_files(kept, "node_sets: {'n[1-6]': {memory: 20}}"),
            (Texts{{"nodes.conf", "NodeName=n[1-6] \\\n  RealMemory=20 # old\n"}}));
}

TEST(InPlace, SplitsALineAndItsAddresses) {
  EXPECT_EQ(
      edited_conf(
          "NodeName=n[1-6] NodeAddr=10.0.0.[1-6] Weight=1 # rack\n",
          "node_sets:\n  n1: {NodeAddr: 10.0.0.1, weight: 2}\n  n[3-6]: {NodeAddr: '10.0.0.[3-6]'}\n"),
      "NodeName=n1 NodeAddr=10.0.0.1 Weight=2\nNodeName=n[3-6] NodeAddr=10.0.0.[3-6] Weight=1 # rack\n");
}

TEST(InPlace, EditsADefaultOnlyWhenAllItsHeirsChange) {
  const std::string kept = "NodeName=DEFAULT RealMemory=10 Features=x\nNodeName=a\nNodeName=b\n";
  EXPECT_EQ(edited_conf(kept, "node_sets: {'a,b': {memory: 20, features: x}}"),
            "NodeName=DEFAULT RealMemory=20 Features=x\nNodeName=a\nNodeName=b\n");
  EXPECT_EQ(edited_conf(kept, "node_sets: {a: {memory: 20, features: x}, b: {memory: 10}}"),
            "NodeName=DEFAULT RealMemory=10\nNodeName=a RealMemory=20 Features=x\nNodeName=b\n");
}

TEST(InPlace, KeepsTheKeysThatALineUsesForProcessors) {
  EXPECT_EQ(edited_conf("NodeName=n CPUs=8 SocketsPerBoard=2 CoresPerSocket=4\n",
                        "node_sets: {n: {sockets: 2, cores_per_socket: 8}}"),
            "NodeName=n CPUs=16 SocketsPerBoard=2 CoresPerSocket=8\n");
}

TEST(InPlace, ChangesEverySpellingOfAKey) {
  EXPECT_EQ(edited_conf("NodeName=n CPUs=2 Procs=1\n", "node_sets: {n: {cpus: 1}}"),
            "NodeName=n CPUs=1 Procs=1\n");
}

TEST(InPlace, FollowsPartitions) {
  EXPECT_EQ(
      edited_conf(
          "NodeName=n[1-2]\r\nPartitionName=old Nodes=n1 # retired\r\nPartitionName=a Nodes=n1 Default=YES",
          "node_sets: {'n[1-2]': }\npartitions: {a: {nodes: 'n[1-2]'}, b: {nodes: n2, default: true}}"),
      "NodeName=n[1-2]\r\n# retired\r\nPartitionName=a Nodes=n[1-2]\r\nPartitionName=b Nodes=n2 Default=YES");
}

TEST(InPlace, AddressesFollowTheOrderOfTheirLine) {
  EXPECT_EQ(edited_conf("NodeName=b,a NodeAddr=x,y\n", "node_sets: {'a,b': {NodeAddr: [z, x]}}"),
            "NodeName=b,a NodeAddr=x,z\n");
}

TEST(InPlace, RemovesKeysThatTheReleaseNoLongerKnows) {
  EXPECT_EQ(edited_conf("CheckpointType=none\nNodeName=a Colour=red\n", "node_sets: {a: }"), "NodeName=a\n");
}

TEST(InPlace, ReachesTheOtherFiles) {
  const Texts kept{{"slurm.conf", "GresTypes=gpu\nNodeName=a Gres=gpu:2\nNodeName=b Gres=gpu:2\n"},
                   {"gres.conf",
                    "NodeName=a Name=gpu File=/dev/nvidia0\nNodeName=a Name=gpu File=/dev/nvidia1\n"
                    "NodeName=b Name=gpu File=/dev/nvidia[0-1] # new\n"}};
  EXPECT_EQ(edited_files(kept, "node_sets: {a: {gpus: 2}, b: {gpus: 4}}\ncgroups: {ConstrainCores: yes}"),
            (Texts{{"slurm.conf", "GresTypes=gpu\nNodeName=a Gres=gpu:2\nNodeName=b Gres=gpu:4\n"},
                   {"gres.conf",
                    "NodeName=a Name=gpu File=/dev/nvidia0\nNodeName=a Name=gpu File=/dev/nvidia1\n"
                    "NodeName=b Name=gpu File=/dev/nvidia[0-3] # new\n"},
                   {"cgroup.conf", "ConstrainCores=yes\n"}}));
}

TEST(InPlace, RefusesWhatItCannotEditSafely) {
  EXPECT_THAT(edited_files({{"slurm.conf", "Include /srv/more.conf\n"}, {"/srv/more.conf", "KillWait=5\n"}},
                           "")["error"],
              testing::HasSubstr("outside /etc/slurm"));
  EXPECT_THAT(edited_files({{"slurm.conf", "KillWait=5\nInclude gone.conf\n"}}, "")["error"],
              testing::StartsWith("/etc/slurm/slurm.conf:2:"));
}

}  // namespace
}  // namespace confc::spec
