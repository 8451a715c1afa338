#include <gmock/gmock.h>

#include "tests/compiler/lint/rules/verdict.h"

namespace confc::test {
namespace {

using enum Release;
using testing::EndsWith;
using testing::HasSubstr;

constexpr std::string_view one_partition =
    "NodeName=n[1-4] CPUs=8 RealMemory=16000 Features=ib\nPartitionName=batch Nodes=ALL Default=YES\n";
constexpr std::string_view open_partition =
    "NodeName=n[1-4] CPUs=8 RealMemory=16000\nPartitionName=batch Nodes=ALL Default=YES ";

TEST(PartitionRules, KeepQuietAboutWhatSlurmTakes) {
  expect_verdicts(one_partition, {
                                     {"PartitionName=Batch Nodes=n1,n1,", ""},
                                     {"PartitionName=p Nodes=\"\"", ""},
                                     {"PartitionName=p Nodes=\"n1 n2\" Alternate=batch", ""},
                                     {"NodeSet=s Feature=ib\nPartitionName=p Nodes=s,n1", ""},
                                     {"NodeSet=s Nodes=t\nNodeSet=t Nodes=n1\nPartitionName=p Nodes=s", ""},
                                     {"NodeSet=s Nodes=ALL\nPartitionName=p Nodes=s", "", v23_02},
                                     {"PartitionName=p Nodes=feature{ib}", "", v24_11},
                                 });
  expect_verdicts(open_partition, {
                                      {"OverSubscribe=force:1 State=draining", ""},
                                      {"Shared=yes", "", v22_05},
                                      {"Exclusive=user", ""},
                                      {"MinNodes=4 MaxNodes=UNLIMITED MaxTime=60 DefaultTime=1:00:00", ""},
                                      {"MinNodes=8\nMaxNodeCount=64", ""},
                                      {"DefMemPerNode=16000 MaxMemPerCPU=2000", ""},
                                      {"AllowAccounts=ALL DenyAccounts=a AllowQos=all", ""},
                                      {"PreemptMode=off", ""},
                                      {"SelectTypeParameters=cr_socket", ""},
                                      {"TRESBillingWeights=CPU=1.5,Mem=.25GB,node=0", ""},
                                  });
}

TEST(PartitionRules, Members) {
  expect_verdicts(
      one_partition,
      {
          {"PartitionName=p Nodes=n[1-5]", "undefined-node stops slurmctld"},
          {"PartitionName=p Nodes=ALL,n1", "undefined-node stops slurmctld"},
          {"PartitionName=p Nodes=feature{ib}", "undefined-node stops slurmctld", v24_05},
          {"PartitionName=DEFAULT Nodes=n9\nPartitionName=p\nPartitionName=q",
           "undefined-node stops slurmctld"},
          {"NodeSet=s Nodes=n9\nPartitionName=p Nodes=s\nPartitionName=q Nodes=s",
           "undefined-node stops slurmctld"},
          {"NodeSet=s Nodes=ALL\nPartitionName=p Nodes=s", "undefined-node stops slurmctld", v22_05},
          {"NodeSet=s Nodes=n9", "undefined-node"},
          {"PartitionName=p Nodes=switch{gone}", "undefined-node"},
          {"DownNodes=n9", "undefined-node"},
          {"NodName=x1 CPUs=2\nPartitionName=p Nodes=x1", "unknown-key stops both"},
          {"PartitionName=p", "unusable-partition"},
          {"PartitionName=batch Nodes=n1", "duplicate-partition stops slurmctld"},
      });
  expect_verdicts("NodeName=localhost\n", {{"PartitionName=p Nodes=anything Default=YES", ""}});
}

TEST(PartitionRules, Defaults) {
  expect_verdicts("NodeName=n1\n",
                  {
                      {"PartitionName=a Nodes=n1", "no-default-partition"},
                      {"PartitionName=a Nodes=n1 Default=Y", "invalid-boolean stops both"},
                      {"PartitionName=DEFAULT Default=YES Nodes=n1\nPartitionName=a\nPartitionName=b",
                       "multiple-defaults"},
                      {"PartitionName=default Nodes=n1 Default=YES", "no-partitions stops slurmctld", v22_05},
                      {"PartitionName=default Nodes=n1 Default=YES", "no-partitions", v23_02},
                  });
}

TEST(PartitionRules, Values) {
  expect_verdicts(open_partition,
                  {
                      {"State=IDLE", "invalid-partition-state stops both"},
                      {"OverSubscribe=NO:2", "invalid-oversubscribe stops both"},
                      {"OverSubscribe=YES:1", "invalid-oversubscribe"},
                      {"Exclusive=YES", "invalid-oversubscribe stops both"},
                      {"PreemptMode=CANCEL,REQUEUE", "partition-preempt-mode stops both", v24_05},
                      {"PreemptMode=CANCEL,REQUEUE", "partition-preempt-mode", v24_11},
                      {"PreemptMode=GANG", "partition-preempt-mode"},
                      {"SelectTypeParameters=CR_CPU", "partition-select-parameters stops both"},
                      {"SelectTypeParameters=CR_Core,CR_LLN", "partition-select-parameters"},
                      {"TRESBillingWeights=CPU", "invalid-tres-weights stops slurmctld"},
                      {"TRESBillingWeights=CPU=1x", "invalid-tres-weights stops slurmctld"},
                      {"TRESBillingWeights=GRES/gpu=2", "invalid-tres-weights stops slurmctld"},
                      {"\nPriorityWeightTRES=CPU", "invalid-tres-weights stops slurmctld"},
                      {"QOS=high", "qos-without-accounting", v25_05},
                      {"DenyQos=low", "qos-without-accounting stops slurmctld", v25_11},
                      {"Alternate=spare", "undefined-alternate"},
                  });
}

// With the first of these, slurmctld never answers an sbatch for `a`.
TEST(PartitionRules, AlternatesThatLeadIntoALoop) {
  const auto with = [](const std::string& a, const std::string& b, const std::string& c) {
    return std::string(one_partition) + "PartitionName=a Nodes=n1 " + a + "\nPartitionName=b Nodes=n2 " + b +
           "\nPartitionName=c Nodes=n3 " + c;
  };
  const auto message = [](const std::string& lines) { return finding_of("alternate-loop", lines).message; };
  const std::string to_b = "State=DRAIN Alternate=b";
  const std::string to_c = "State=INACTIVE Alternate=c";
  EXPECT_EQ(message(with(to_b, to_b, "")),
            "a job for `a` hangs slurmctld, as the alternates of `b` form a loop");
  EXPECT_THAT(message(with(to_b, to_c, to_b)), HasSubstr("`a` hangs slurmctld, as"));
  EXPECT_THAT(message(with(to_b, to_c, "State=DOWN Alternate=b")),
              HasSubstr("once these partitions are drained"));
  EXPECT_THAT(message(with("Alternate=b", to_b, "")), HasSubstr("once these partitions are drained"));
  expect_verdicts("",
                  {{with(to_b, "State=DRAIN Alternate=a", ""), ""}, {with(to_b, to_c, "State=DRAIN"), ""}});
}

TEST(PartitionRules, Limits) {
  expect_verdicts(open_partition, {
                                      {"MinNodes=2 MaxNodes=1", "partition-limits"},
                                      {"MinNodes=5", "partition-limits"},
                                      {"MinNodes=1 MaxNodes=0", "partition-limits"},
                                      {"MaxTime=30 DefaultTime=31", "partition-limits"},
                                      {"DefMemPerCPU=16001", "partition-memory"},
                                      {"MaxMemPerCPU=500\nDefMemPerCPU=1000", "partition-memory"},
                                      {"AllowAccounts=a DenyAccounts=b", "partition-conflict"},
                                  });
}

TEST(PartitionRules, SayWhichDefaultWinsAndKeepIt) {
  constexpr std::string_view lines =
      "NodeName=n1\nPartitionName=a Nodes=n1 Default=Yes\nPartitionName=b Nodes=n1 Default=Yes";
  EXPECT_THAT(finding_of("multiple-defaults", lines).message, HasSubstr("`b` wins"));
  EXPECT_THAT(safely_fixed("multiple-defaults", lines),
              EndsWith("a Nodes=n1 Default=NO\nPartitionName=b Nodes=n1 Default=Yes\n"));
}

TEST(PartitionRules, SuggestTheNameThatWasMeant) {
  EXPECT_EQ(finding_of("undefined-node", "NodeName=n[08-10]\nPartitionName=p Nodes=N8").remedy,
            "Did you mean `n08`?");
  EXPECT_EQ(finding_of("undefined-node", "NodeName=a NodeHostname=box\nPartitionName=p Nodes=box").remedy,
            "Did you mean `a`?");
}

}  // namespace
}  // namespace confc::test
