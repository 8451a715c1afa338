#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/compiler/spec/specs.h"
#include "tests/support/cluster.h"

namespace confc::spec {
namespace {

struct BadSpec {
  const char* body;
  int line;
  const char* message;
};

constexpr BadSpec bad_specs[] = {
    {"partitons: {}", 2, "Did you mean `partitions`?"},
    {"name: a\nname: b", 3, "name"},
    {"SlurmUser: slurm", 2, "SlurmUser belongs under settings"},
    {"settings:\n  SelectTyp: x", 3, "Did you mean `SelectType`?"},
    {"settings:\n  selecttype: x", 3, "Did you mean `SelectType`?"},
    {"settings:\n  NodeName: x", 3, "under `lines`"},
    {"settings:\n  MaxTime: 1", 3, "MaxTime belongs under a partition"},
    {"settings:\n  KillWait:", 3, "KillWait has no value"},
    {"settings:\n  KillWait: {a: b}", 3, "must be a single value, not a map"},
    {"settings:\n  OverTimeLimit: 90s", 3, "whole minutes"},
    {"settings: [a]", 2, "settings must be a map"},
    {"slurm_version: 19.05", 2, "20.11 to 26.05"},
    {"name: a\nsettings:\n  ClusterName: b", 4, "That field is at cluster.yaml:2."},
    {"node_sets:\n  n:\n    memroy: 1", 4, "Did you mean `memory`?"},
    {"node_sets:\n  n:\n    state: idle", 4, "Did you mean `State`?"},
    {"node_sets:\n  n:\n    memory: lots", 4, "512GiB"},
    {"node_sets:\n  n:\n    cpus: -1", 4, "a whole number"},
    {"node_sets:\n  n:\n    cpus: 1\n    Procs: 1", 5, "Procs repeats cpus. The other is at cluster.yaml:4."},
    {"node_sets:\n  n[2-1]:", 3, "is not a host list"},
    {"node_sets:\n  DEFAULT:", 3, "node type"},
    {"node_types: {large: }\nnode_sets:\n  n: {type: larg}", 4, "Did you mean `large`?"},
    {"node_types:\n  t: {machine_type: a4-highgpu8g}", 3, "Did you mean `a4-highgpu-8g`?"},
    {"node_sets:\n  n: {gpus: v100}", 3, "must give a count"},
    {"node_sets:\n  n: {gpus: {type: v100}}", 3, "gpus needs count"},
    {"node_sets:\n  n: {gpus: 99999999999}", 3, "at most 1024"},
    {"node_sets:\n  n: {gpus: {type: 'a,b', count: 1}}", 3, "cannot be a GPU type"},
    {"node_sets:\n  n: {gpus: {count: 3, cores: [0, 1]}}", 3, "dealt evenly"},
    {"node_sets:\n  n: {gpus: {count: 3, files: /dev/a}}", 3, "3 device files"},
    {"node_sets:\n  n: {gpus: 1, Gres: 'gpu:1'}", 3, "Gres repeats the GPUs"},
    {"node_sets:\n  n: {capacity: spot}", 3, "has no nodes"},
    {"node_sets:\n  n: {static: 1, capacity: flexstart}", 3, "Did you mean `flex-start`?"},
    {"node_sets:\n  n: {dynamic: 1}", 3, "Add power_saving"},
    {"node_sets:\n  n: {static: 18446744073709551615, dynamic: 2}\npower_saving: {resume_program: /a, "
     "suspend_program: /b}",
     3, "at most"},
    {"node_sets:\n  n: {static: 2, nodes: a}", 3, "add up to 2"},
    {"node_sets:\n  n: {static: 2, reservation: r}", 3, "capacity: reservation"},
    {"node_sets: {compute: {nodes: n}}\npartitions:\n  p:\n    nodes:\n      - n\n      - comput", 7,
     "Did you mean `compute`?"},
    {"node_sets: {a: {nodes: 'a,b'}}\npartitions:\n  p: {nodes: a}", 4, "Rename the node set"},
    {"partitions:\n  p: {max_time: soon}", 3, "2d"},
    {"partitions:\n  p: {default: maybe}", 3, "true or false"},
    {"partitions:\n  p: {sharing: core}", 3, "Did you mean `cores`?"},
    {"partitions:\n  p: {sharing: exclusive, Shared: YES}", 3, "contradicts sharing"},
    {"settings: {SelectType: select/linear}\npartitions:\n  p: {sharing: cores}", 2,
     "contradicts sharing. That field is at cluster.yaml:4."},
    {"topology:\n  switches:\n    leaf1:\n    top: {switches: laef1}", 5, "Did you mean `leaf1`?"},
    {"topology:\n  switches: {s: }\n  blocks: {b: }", 4, "Keep one kind"},
    {"lines:\n  - {NodeSett: a}", 3, "Did you mean `NodeSet`?"},
    {"lines:\n  - NodeSet=a", 3, "no key opens this line"},
    {"lines:\n  - {NodeSet: a, PartitionName: b}", 3, "unknown key `PartitionName`"},
    {"power_saving:\n  resume_program: /a", 2, "needs suspend_program"},
    {"fleet:\n  usr: root", 3, "user"},
    {"prolog: nowhere.sh", 2, "no file `nowhere.sh`"},
    {"extra_files: a/../../secret", 2, "outside the spec's folder"},
    {"extra_files: [{path: a, mode: rw}]", 2, "is not a mode"},
    {"extra_files: [{path: a, mode: 0688}]", 2, "is not a mode"},
    {"extra_files: [{path: a, mode: 044}]", 2, "owner read it"},
    {"extra_files: [{mode: 0600}]", 2, "needs a path"},
    {"extra_files: [{path: a, moed: 0600}]", 2, "moed"},
    {"extra_files: slurmdbd.conf", 2, "never shipped"},
    {"extra_files: ./gres.conf", 2, "made from the spec"},
    {"name: \"a\\nSlurmUser=root\"", 2, "line break"},
    {"partitions:\n  \"p\\rq\": {}", 3, "line break"},
    {"name: 'a\" SlurmUser=\"root'", 2, "double quotes"},
    {"node_sets:\n  n: {features: ['a\"b', 'c d']}", 3, "double quotes"},
};

TEST(BadSpec, GetsItsLineAndARemedy) {
  for (const BadSpec& bad : bad_specs) {
    EXPECT_THAT(test::compile_error(bad.body),
                testing::AllOf(testing::StartsWith(fmt::format("cluster.yaml:{}:", bad.line)),
                               testing::HasSubstr(bad.message), testing::Not(testing::HasSubstr("\n"))))
        << bad.body;
  }
}

std::vector<int> mistaken_lines(const std::string& body) {
  const auto compiled = compile(MemoryFileSystem({{"c.yaml", "version: 1\n" + body}}), "c.yaml");
  std::vector<int> lines;
  for (const Diagnostic& mistake : compiled->mistakes) lines.push_back(mistake.location.line);
  EXPECT_TRUE(compiled->files.empty());
  return lines;
}

TEST(BadSpec, OneRunFindsEveryMistake) {
  EXPECT_THAT(mistaken_lines("colour: red\n"
                             "node_types:\n"
                             "  t: {gpus: {count: 3, cores: [0, 1]}}\n"
                             "node_sets:\n"
                             "  a: {nodes: 'a[1-2]', type: t, memroy: 1GiB}\n"
                             "  b: {nodes: 'b[1-2]', type: t, cpus: many}\n"
                             "  c: {nodes: c1, type: u}\n"
                             "partitons:\n"
                             "  p: {nodes: [a, b1, nowhere], max_time: soon}\n"
                             "fleet: {usr: me, sudo: maybe}\n"
                             "prolog: missing.sh\n"),
              testing::ElementsAre(2, 4, 6, 7, 8, 9, 10, 10, 11, 11, 12));
}

TEST(BadSpec, AMistakeSetsOffNoOthers) {
  const std::string user = "\npartitions:\n  p: {nodes: [n, n1]}";
  for (const std::string& body :
       {"node_set: {n: {nodes: 'n[1-2]'}}" + user, "machines: {n: {nodes: 'n[1-2]'}}" + user,
        "node_sets: {n: {hosts: 'n[1-2]'}}" + user, "node_sets: {n: {nodes: 'n[2-1]'}}" + user,
        "node_sets: {n: 'n[1-2]'}" + user, "node_sets: [n]" + user, "lines: [{NodName: 'n,n1'}]" + user,
        "node_sets: {n: {static: two, dynamic: 0}}" + user,
        std::string("node_sets: {n: {static: 1, capacity: reserved, reservation: r}}"),
        std::string("node_types: [t]\nnode_sets: {n: {type: t}}"),
        std::string("power_saving: {resume_progam: /a, suspend_program: /b}\nnode_sets: {n: {dynamic: 1}}"),
        std::string("power_saving: {resume_program: /a}\nnode_sets: {n: {dynamic: 1}}")}) {
    EXPECT_THAT(mistaken_lines(body), testing::ElementsAre(2)) << body;
  }
}

std::string error_of_file(const std::string& bytes) {
  const auto compiled = compile(MemoryFileSystem({{"c.yaml", bytes}}), "c.yaml");
  if (!compiled) return to_string(compiled.error());
  return compiled->mistakes.empty() ? "no error" : to_string(error_of(compiled->mistakes));
}

TEST(BadSpec, OtherFilesAreCalledWhatTheyAre) {
  EXPECT_THAT(error_of_file(""), testing::HasSubstr("the spec is empty"));
  EXPECT_THAT(error_of_file("ClusterName=a\n"), testing::HasSubstr("confc import"));
  EXPECT_THAT(error_of_file("new_field: 1\nversion: 2\n"), testing::HasSubstr("cannot read version `2`"));
  EXPECT_THAT(error_of_file(std::string("\x7f\0\1\2\xff", 5)), testing::StartsWith("c.yaml"));
}

TEST(BadSpec, BombsAreRefused) {
  std::string bomb = "version: 1\nlines:\n- &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i)
    bomb += fmt::format("- &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(error_of_file(bomb), testing::HasSubstr("alias"));
  EXPECT_THAT(error_of_file("version: 1\nname: " + std::string(100000, '[')), testing::HasSubstr("deep"));
}

TEST(BadSpec, AValueStaysOneValue) {
  for (const std::string value :
       {"a # b", "a#b", "a SlurmUser=root", "a\\", "a b\\", "a\\#b", "it's", "a\"b", "=", ""}) {
    std::string quoted;
    for (const char c : value) quoted += c == '\'' ? "''" : std::string(1, c);
    const auto compiled = test::compile_body(fmt::format(
        "settings: {{MailProg: '{0}', SlurmUser: slurm}}\nnode_sets: {{n: {{Reason: '{0}', weight: 2}}}}",
        quoted));
    ASSERT_TRUE(compiled) << value;
    const Cluster cluster = test::cluster_of_files(compiled->files);
    EXPECT_EQ(cluster.config->slurm.settings.all.size(), 2U) << value;
    EXPECT_EQ(cluster.config->slurm.settings.text("MailProg"), value);
    EXPECT_EQ(cluster.groups.at(0).settings.text("Reason"), value);
    EXPECT_EQ(cluster.groups.at(0).weight, 2U) << value;
  }
}

TEST(BadSpec, WindowsTextReadsLikeAnyOther) {
  const std::map<std::string, std::string> files{{"c.yaml", "\xEF\xBB\xBFversion: 1\r\nname: a\r\n"}};
  const auto saved = compile(MemoryFileSystem(files), "c.yaml");
  ASSERT_TRUE(saved);
  EXPECT_EQ(saved->files, test::compile_body("name: a")->files);
  EXPECT_EQ(saved->origin({"slurm.conf", 4, 1}).text, "name: a");
}

}  // namespace
}  // namespace confc::spec
