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
  const std::string old = folder.write("old.conf", text + "SchedulerParameters=bf_licenses\n");
  EXPECT_EQ(simulate("runs=5\n", {"--against", old}).err,
            "confc: warning: " + old + ": SchedulerParameters=bf_licenses is not modelled\nconfc: warning: " +
                old + " and " + conf + ": JobSubmitPlugins=lua is not modelled\n");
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

constexpr const char* two_real_jobs =
    "JobID|User|Account|Submit|Start|End|Timelimit|NCPUS\n"
    "1|ann|a|1000|1000|1600|60:00|2\n2|bob|b|1000|1800|5400|90:00|2\n";

TEST_F(SimulateCommand, EveryOutputHasTheCalibration) {
  const std::string sentence = "the mean wait is 5m in the simulation and was 6m40s in reality";
  const Outcome text = simulate(two_real_jobs, {"--html", folder.path("page.html")});
  EXPECT_THAT(text.out, HasSubstr(sentence));
  EXPECT_THAT(text.out, ContainsRegex("\nb +1 +13m20s +10m +-25%"));
  EXPECT_THAT(folder.read("page.html"), HasSubstr(sentence));
  const Outcome csv = simulate(two_real_jobs, {"--format", "csv"});
  EXPECT_THAT(csv.err, HasSubstr(sentence));
  EXPECT_THAT(csv.out, ContainsRegex(",preemptions,account,qos,real_wait\n.*,a,,0\n.*,b,,800\n"));
  // The present configuration is the old one.
  const auto json = cli::Json::parse(simulate(two_real_jobs, {"--set", "nodes.p=4", "--format", "json"}).out);
  EXPECT_EQ(json["calibration"]["total"]["simulated"]["mean_wait"], 300);
  EXPECT_EQ(json["calibration"]["user_error"], 0.25);
  EXPECT_EQ(json["total"]["mean_wait"], 0);
  EXPECT_EQ(json["accounts"][0]["name"], "b");
}

TEST_F(SimulateCommand, ALowerTimeLimitShortensJobsUnlessTheyAreKept) {
  const std::vector<std::string> lower{"--set", "partition.p.MaxTime=30"};
  EXPECT_THAT(simulate(two_real_jobs, lower).out,
              ContainsRegex("limit of 2 jobs was shortened.*Of those, 1 would"));
  EXPECT_THAT(simulate(two_real_jobs, {lower[0], lower[1], "--keep-time-limits"}).out,
              ContainsRegex("2 +PENDING +PartitionTimeLimit"));
}

TEST_F(SimulateCommand, ASweepFindsTheFirstValueThatMeetsTheGoal) {
  const std::string jobs = "runs=600\nruns=600\nruns=600\nruns=600\n";
  const std::string text =
      simulate(jobs, {"--set", "nodes.p=1,4,5", "--goal", "5m", "--html", folder.path("p")}).out;
  EXPECT_THAT(text, ContainsRegex("as it is .* missed +#{8}\n1 .* 30m .* missed +#{24}\n4 .* met\n"));
  EXPECT_THAT(text, HasSubstr("first met with 4 nodes in p"));
  EXPECT_THAT(folder.read("p"), HasSubstr("first met with 4 nodes in p"));
  const auto json = cli::Json::parse(simulate(jobs, {"--set", "nodes.p=1,4", "--format", "json"}).out);
  EXPECT_EQ(json["sweep"][0]["set"]["nodes.p"], "1");
  EXPECT_EQ(json["sweep"][0]["total"]["p95_wait"], 1800);
  EXPECT_THAT(simulate(jobs, {"--set", "nodes.p=1,4", "--format", "csv"}).out,
              ContainsRegex("^nodes.p,partition,jobs,.*\n4,p,4,4,"));
  // One node turns the wide job away, which is no way to meet a goal.
  EXPECT_THAT(simulate("runs=600 -N2\nruns=5\n", {"--set", "nodes.p=1,3", "--goal", "1m"}).out,
              HasSubstr("3 nodes in p"));
  EXPECT_THAT(simulate(jobs, {"--goal", "5m"}).err, HasSubstr("needs a --set"));
}

TEST_F(SimulateCommand, TheWarmUpLoadsTheClusterAndDoesNotCount) {
  const std::string jobs = "runs=100 -N2\nat=60 runs=100 -N1\n";
  const auto json = cli::Json::parse(simulate(jobs, {"--warm-up", "1m", "--format", "json"}).out);
  EXPECT_EQ(json["total"]["jobs"], 1);
  EXPECT_EQ(json["total"]["mean_wait"], 40);
  EXPECT_DOUBLE_EQ(json["total"]["cpu_use"].get<double>(), (2 * 40 + 100) / (2 * 140.0));
  EXPECT_EQ(json["jobs"][0]["counted"], false);
  EXPECT_THAT(simulate(jobs, {"--warm-up", "1h"}).err, HasSubstr("no job is submitted after the warm-up"));
  EXPECT_THAT(simulate(jobs, {"--warm-up", "7"}).err, HasSubstr("such as 90m"));
}

TEST_F(SimulateCommand, TheComponentsOfAJobStartTogetherAndKeepTheirRows) {
  const std::string csv =
      simulate(
          "JobID|Submit|Elapsed|Timelimit|NCPUS\n1|0|2:00|5:00|1\n2+0|1|1:00|5:00|1\n2+1|1|1:00|5:00|1\n",
          {"--format", "csv"})
          .out;
  EXPECT_THAT(csv, ContainsRegex(
                       "\n2\\+0,,,1,completed,,p,120,180,119,n1,.*\n2\\+1,,,1,completed,,p,120,180,119,n2,"));
}

TEST_F(SimulateCommand, ReadsEventsForAWorkloadWithDates) {
  const std::string events =
      folder.write("events", "NodeName|TimeStart|TimeEnd|State\nn1|900|1100|DOWN\nold|900|1100|DOWN\n");
  const Outcome outcome = simulate(two_real_jobs, {"--events", events});
  EXPECT_THAT(outcome.out, HasSubstr("with 2 outages"));
  EXPECT_THAT(outcome.err, HasSubstr("has no node old"));
  EXPECT_THAT(simulate(two_real_jobs, {"--events", events, "--format", "csv"}).out,
              HasSubstr("1,,ann,0,completed,,p,100,700,"));
  EXPECT_THAT(simulate("runs=5", {"--events", events}).err, HasSubstr("has dates"));
}

TEST_F(SimulateCommand, PrologsAndEpilogsTakeTheTimeThatIsGiven) {
  EXPECT_THAT(
      simulate("runs=10 -N2\nruns=10 -N2\n", {"--prolog-time", "3", "--epilog-time", "5", "--format", "csv"})
          .out,
      HasSubstr("\n2,,,0,completed,,p,18,"));
}

TEST_F(SimulateCommand, NamesTheLimitThatHeldJobsLongest) {
  conf =
      folder.write("limits/slurm.conf",
                   "ClusterName=c\nSlurmctldHost=h\nNodeName=n[1-2]\nPartitionName=p Nodes=ALL Default=YES\n"
                   "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageEnforce=limits\n");
  folder.write("limits/accounts.cfg",
               "QOS - 'normal'\nCluster - 'c'\nParent - 'root'\nAccount - 'a'\nParent - 'a'\nUser - 'ann'\n");
  EXPECT_THAT(simulate("runs=60 --uid=ann\nruns=60 --uid=ann\n", {"--set", "qos.normal.MaxJobsPU=1"}).out,
              ContainsRegex("New:.*QOSMaxJobsPerUserLimit .* 1 +1m +1m\n"));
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
