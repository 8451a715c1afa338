#include <gmock/gmock.h>

#include "cli/render/json.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

// Mistakes from public reports, and what `place` says of the answers that it cannot be sure of.
namespace confc::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class PlaceReport : public testing::Test {
 protected:
  void configure(const std::string& lines, const std::string& partition = "") {
    folder.write("slurm.conf", "ClusterName=c\nSlurmctldHost=h\nSelectType=select/cons_tres\n" + lines +
                                   "\nPartitionName=main Nodes=ALL Default=YES " + partition + "\n");
  }
  Outcome place(const std::string& jobs, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"place", folder.path("slurm.conf"), "--slurm-version", "24.11", "--jobs",
                                     folder.write("jobs", jobs)});
    return run_confc(options);
  }
  cli::Json jobs_of(const std::string& jobs) const {
    return cli::Json::parse(place(jobs, {"--format", "json"}).out)["jobs"];
  }

  const std::string plain = "SelectTypeParameters=CR_Core\nNodeName=n[1-4] CPUs=8 RealMemory=15000";
  Folder folder;
};

TEST_F(PlaceReport, MemoryThatIsNotScheduled) {
  const std::string nodes = "\nNodeName=n[1-2] CPUs=16 RealMemory=58000";
  for (const std::string unit : {"CR_CPU", "CR_Core"}) {
    configure("SelectTypeParameters=" + unit + nodes);
    EXPECT_THAT(place("-n1 --mem=40000\n-n2 --mem-per-cpu=20000\n").out,
                ContainsRegex(unit + " .*reserves nothing: 80000 MB of requests share the 58000 MB of n1"));
    EXPECT_THAT(place("-n1\n--exclusive --mem=1G\n").out, Not(HasSubstr("memory-not-reserved")));
  }
  configure("SelectTypeParameters=CR_CPU_Memory" + nodes);
  EXPECT_THAT(place("-n1 --mem=40000\n").out, Not(HasSubstr("memory-not-reserved")));
}

TEST_F(PlaceReport, MoreCpusThanWereAskedFor) {
  const std::string node = "\nNodeName=n1 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=16000";
  configure("SelectTypeParameters=CR_Core" + node);
  EXPECT_THAT(place("-n1 -c1\n").out,
              HasSubstr("asks for 1 CPU and gets 2, as whole cores are given out and each has 2 threads"));
  EXPECT_THAT(place("-n2\n--exclusive\n").out, Not(HasSubstr("extra-cpus")));
  configure("SelectTypeParameters=CR_Socket" + node);
  EXPECT_THAT(place("-n1\n").out, HasSubstr("gets 8, as CR_Socket"));
  configure("SelectTypeParameters=CR_Core" + node, "OverSubscribe=EXCLUSIVE");
  EXPECT_THAT(place("-n1\n").out, HasSubstr("gets 16, as `main` gives out whole nodes"));
  configure("SelectTypeParameters=CR_Core_Memory\nMaxMemPerCPU=1000" + node);
  EXPECT_THAT(place("-n1 --mem=6000\n").out, HasSubstr("gets 6, as MaxMemPerCPU"));
}

TEST_F(PlaceReport, ShardsBeyondOneGpu) {
  configure(
      "SelectTypeParameters=CR_Core\nGresTypes=gpu,shard\nNodeName=g1 CPUs=16 Gres=gpu:big:2,shard:200");
  folder.write("gres.conf", "Name=gpu Type=big File=/dev/nvidia[0-1]\nName=shard Count=200\n");
  EXPECT_THAT(place("--gres=shard:60\n--gres=shard:60\n--gres=shard:60\n", {"--why"}).out,
              ContainsRegex("needs 60 shard from one GPU.* 40"));
  const Outcome big = place("--gres=shard:150\n--gres=shard:60\n", {"--why"});
  EXPECT_THAT(big.out,
              ContainsRegex("1 +main +PENDING .*\\(Resources\\)\n2 +main +PENDING .*\\(Priority\\)"));
  EXPECT_THAT(big.out, HasSubstr("MULTIPLE_SHARING_GRES_PJ"));
}

TEST_F(PlaceReport, OptionsOfSpankPlugins) {
  configure(plain);
  const std::string script = "#!/bin/bash\n#SBATCH -t 10 --container-image=/a.sqsh\npwd\n";
  EXPECT_EQ(place(script).status, 1);
  folder.write("plugstack.conf", "# required spank_pyxis.so\n");
  EXPECT_EQ(place(script).status, 1);
  for (const char* line : {"required /lib/spank_pyxis.so\n", "include /etc/slurm/plugstack.conf.d/*\n"}) {
    folder.write("plugstack.conf", line);
    const Outcome outcome = place(script);
    EXPECT_THAT(outcome.out, ContainsRegex("RUNNING .* n1")) << line;
    EXPECT_THAT(outcome.err,
                HasSubstr("warning: " + folder.path("jobs") + ":1: --container-image is taken for"));
  }
}

TEST_F(PlaceReport, ScriptsThatSbatchRefusesOrTranslates) {
  configure(plain);
  for (const char* script :
       {"#!/bin/bash\r\nhostname\r\n", "\t#!/bin/bash\nhostname\n", "#PBS -l nodes=3\nhostname\n"}) {
    EXPECT_EQ(jobs_of(script)[0]["state"], "rejected") << script;
    EXPECT_EQ(place(script).status, 1);
  }
  EXPECT_THAT(place("#!/bin/bash\n#PBS -l nodes=3\nhostname\n").out, HasSubstr("n[1-3]"));
}

TEST_F(PlaceReport, AnUncertainAnswerSaysSoInItsOwnRow) {
  configure(plain);
  const Outcome outcome = place("-n1\n-n1 --bb=x\n");
  EXPECT_THAT(outcome.out, ContainsRegex("NOTE\n1 .* n1\n2 .* n1 +uncertain: --bb is not modelled\n"));
  EXPECT_THAT(place("-n1\n").out, Not(HasSubstr("NOTE")));
  const cli::Json jobs = jobs_of("-n1\n-n1 --bb=x\n");
  EXPECT_FALSE(jobs[0].contains("uncertain"));
  EXPECT_EQ(jobs[1]["uncertain"].dump(), R"(["--bb is not modelled"])");

  configure(plain + "\nJobSubmitPlugins=lua");
  EXPECT_THAT(place("-n1\n").out,
              ContainsRegex("RUNNING .*uncertain: JobSubmitPlugins=lua may change or reject it"));
  EXPECT_TRUE(jobs_of("-p nowhere\n")[0].contains("uncertain"));
}

TEST_F(PlaceReport, AHeterogeneousJobHasARowForEachComponent) {
  configure(plain);
  EXPECT_THAT(
      place("-n2 -t 5 : -N2 -t 9\n").out,
      ContainsRegex("1\\+0 +main +RUNNING +2 .* 5:00 +n1\n1\\+1 +main +RUNNING +2 .* 9:00 +n\\[2-3\\]"));
  const cli::Json job = jobs_of("-n2 : -N2\n")[0];
  ASSERT_EQ(job["components"].size(), 2U);
  EXPECT_EQ(job["components"][1]["nodes"].size(), 2U);
  EXPECT_EQ(jobs_of("-n2 : -p nowhere\n")[0]["state"], "rejected");
}

}  // namespace
}  // namespace confc::test
