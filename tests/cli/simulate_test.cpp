#include <gmock/gmock.h>

#include "cli/render/json.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class SimulateCommand : public testing::Test {
 protected:
  std::string conf_with(const std::string& nodes) const {
    return folder.write(nodes + "/slurm.conf", "ClusterName=c\nSlurmctldHost=h\nNodeName=n[1-" + nodes +
                                                   "] CPUs=1\nPartitionName=p Nodes=ALL Default=YES\n");
  }

  Outcome simulate(const std::string& jobs, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"simulate", conf, "--jobs", folder.write("jobs", jobs)});
    return run_confc(options);
  }

  Folder folder;
  std::string conf = conf_with("2");
};

TEST_F(SimulateCommand, SummarisesEachPartitionAndWhatNeverRan) {
  const Outcome outcome = simulate("runs=90 -N2\nruns=90 -N2\n-H\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("p +3 +2 +0 +1 +0s +1m30s +100%"));
  EXPECT_THAT(outcome.out, ContainsRegex("1 +PENDING +JobHeldUser +3\n"));
  EXPECT_THAT(simulate("runs=5 -p gone\n").out, HasSubstr("1: there is no partition `gone`"));
}

TEST_F(SimulateCommand, ShowsNoShareOfMemoryThatIsNotCounted) {
  EXPECT_THAT(simulate("runs=5 -N2\n").out, ContainsRegex("100% +- +100% +-\n"));
  conf = folder.write("cores.conf",
                      "ClusterName=c\nSlurmctldHost=h\nSelectTypeParameters=CR_Core\nNodeName=n[1-2]\n"
                      "PartitionName=p Nodes=ALL Default=YES\n");
  EXPECT_THAT(simulate("runs=5 -N2\n").out, ContainsRegex("100% +- +- +-\n"));
}

TEST_F(SimulateCommand, WarnsOnceOfWhatBothConfigurationsHave) {
  const std::string text =
      "ClusterName=c\nSlurmctldHost=h\nJobSubmitPlugins=lua\nNodeName=n1\n"
      "PartitionName=p Nodes=ALL Default=YES\n";
  conf = folder.write("new.conf", text);
  const std::string old = folder.write("old.conf", text + "SchedulerParameters=defer\n");
  EXPECT_EQ(simulate("runs=5\n", {"--against", old}).err,
            "confc: warning: " + old + ": SchedulerParameters=defer is not modelled\nconfc: warning: " + old +
                " and " + conf + ": JobSubmitPlugins=lua is not modelled\n");
}

TEST_F(SimulateCommand, DoesNotTakeAScriptsCommandsForJobs) {
  const Outcome outcome = simulate("#!/bin/sh\n#SBATCH -N2\nsrun hostname\n");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("jobs:2: this is a job script"));
}

TEST_F(SimulateCommand, AtShowsAnImportedCloudClusterAsSinfoWould) {
  const std::string deployment =
      folder.write("gcp.yaml",
                   "resources:\n- name: slurm-cluster\n  type: slurm.jinja\n  properties:\n"
                   "    cluster_name: g1\n    static_node_count: 2\n    max_node_count: 10\n"
                   "    compute_machine_type: n1-standard-2\n");
  conf = folder.write("cluster.yaml", run_confc({"import", deployment}).out);
  const std::string at_rest = "2 +idle +g1-compute\\[1-2\\]\n.* 8 +idle~ +g1-compute\\[3-10\\]";
  EXPECT_THAT(simulate("", {"--at", "0"}).out, ContainsRegex(at_rest));
  const std::string booting = simulate("at=0 runs=60 -N5", {"--at", "30"}).out;
  EXPECT_THAT(booting, ContainsRegex("alloc# +g1-compute\\[3-5\\]\n.*idle~ +g1-compute\\[6-10\\]"));
  EXPECT_THAT(booting, ContainsRegex("CF +0:00 +5 +g1-compute\\[1-5\\]"));
  EXPECT_THAT(simulate("at=0 runs=60 -N5", {"--at", "3600"}).out, ContainsRegex(at_rest));
}

TEST_F(SimulateCommand, AgainstShowsWhoGains) {
  const std::string jobs = "runs=60 --exclusive --uid=ann\nruns=60 --exclusive --uid=bob\n";
  EXPECT_THAT(simulate(jobs, {"--against", conf_with("1")}).out, ContainsRegex("bob +1 +1 +0 +0 +0 +-1m"));
  const auto json = cli::Json::parse(simulate(jobs, {"--against", conf_with("1"), "--format", "json"}).out);
  EXPECT_EQ(json["jobs"][1]["wait"], 0);
  EXPECT_EQ(json["jobs"][1]["old"]["wait"], 60);
  EXPECT_EQ(json["changes"]["total"]["sooner"], 1);
}

TEST_F(SimulateCommand, NamesStayTextInCsv) {
  EXPECT_EQ(simulate("runs=5 -J '=SUM(A1,\"x\")' --uid=@me --mem=1\n", {"--format", "csv"}).out,
            "job,name,user,submit,state,reason,partition,start,end,wait,nodes,cpus,gpus,memory,backfilled,"
            "preemptions\n"
            "1,\"'=SUM(A1,\"\"x\"\")\",'@me,0,completed,,p,0,5,0,n1,1,0,1,false,0\n");
}

TEST_F(SimulateCommand, ABadRecordStopsItUnlessSkipped) {
  const Outcome stopped = simulate("runs=5\nruns=five\n");
  EXPECT_EQ(stopped.status, 2);
  EXPECT_THAT(stopped.err, HasSubstr("jobs:2: 'runs=five'"));
  const Outcome skipped = simulate("runs=5\nruns=five\n", {"--skip-bad"});
  EXPECT_EQ(skipped.status, 0);
  EXPECT_THAT(skipped.err, HasSubstr("jobs:2:"));
  EXPECT_THAT(skipped.out, HasSubstr("1 bad record skipped"));
  EXPECT_EQ(simulate("").status, 2);
  EXPECT_THAT(simulate("JobID|Submit|Elapsed\n1.batch|0|5\n").err, HasSubstr("no job, only 1 job step"));
  EXPECT_EQ(simulate("runs=5", {"--at", "soon"}).status, 2);
}

TEST_F(SimulateCommand, CountsLinesAcrossThePiecesOfALargeFile) {
  std::string text;
  for (int line = 0; line < 3000; ++line) text += "#" + std::string(1021, 'x') + "\r\n";
  EXPECT_THAT(simulate("\n" + text + "bad\r\n").err, HasSubstr("jobs:3002:"));
}

}  // namespace
}  // namespace confc::test
