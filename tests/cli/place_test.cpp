#include <gmock/gmock.h>

#include "cli/render/json.h"
#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class PlaceCommand : public testing::Test {
 protected:
  static std::string conf_with(int cpus) {
    return "ClusterName=c\nSlurmctldHost=h\nSelectType=select/"
           "cons_tres\nSelectTypeParameters=CR_Core_Memory\n"
           "DefMemPerCPU=100\nGresTypes=gpu\nNodeName=n[1-2] Sockets=1 ThreadsPerCore=1 RealMemory=8000 "
           "Gres=gpu:2 "
           "CoresPerSocket=" +
           std::to_string(cpus) + "\nPartitionName=p Nodes=ALL Default=YES\n";
  }

  Outcome place(const std::string& jobs, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"place", conf, "--jobs", folder.write("jobs", jobs)});
    return run_confc(options);
  }

  Folder folder;
  std::string conf = folder.write("slurm.conf", conf_with(4));
};

TEST_F(PlaceCommand, PrintsATableAMapAndItsLimits) {
  const Outcome outcome = place("-c2 --gres=gpu:1 -t 30\n-n1 -a 1-9\n", {"--map"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("1 +p +RUNNING +2 +gpu:1 +30:00 +n1\n"));
  EXPECT_THAT(outcome.out, ContainsRegex("2_\\[7-9\\] +p +PENDING .*\\(Resources\\)"));
  EXPECT_THAT(outcome.out, ContainsRegex("n1 +1123 +1\\. +400/8000 +1 2=2_1 3=2_2"));
  EXPECT_THAT(outcome.out, HasSubstr("cannot see QOS"));
}

TEST_F(PlaceCommand, ReadsUtf16OfAnyLength) {
  std::string text;
  for (int line = 0; line < 70000; ++line) text += "# a comment\r\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : text + "--bogus\r\n-n 2\r\n") utf16 += {c, '\0'};
  const Outcome outcome = place(utf16, {"--format", "json"});
  EXPECT_THAT(outcome.err, HasSubstr("jobs:70001: unrecognized option '--bogus'"));
  EXPECT_EQ(cli::Json::parse(outcome.out)["jobs"][1]["state"], "running");
}

TEST_F(PlaceCommand, NamesABadLineAndPlacesTheRest) {
  const Outcome outcome =
      place("\xEF\xBB\xBF# jobs\r\n--bogus\r\n-a 0-2000000000\r\n-n 2\r\n", {"--format", "json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("jobs:2: unrecognized option '--bogus'"));
  const auto jobs = cli::Json::parse(outcome.out)["jobs"];
  ASSERT_EQ(jobs.size(), 3U);
  EXPECT_EQ(jobs[0]["state"], "rejected");
  EXPECT_EQ(jobs[1]["state"], "rejected");
  EXPECT_EQ(jobs[2]["nodes"].dump(), R"([{"name":"n1","cpus":2,"cpu_ids":"0-1","memory":200,"gres":null}])");
}

std::string in_utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST_F(PlaceCommand, AndSimulateReadUtf16AtAnySize) {
  for (const int comments : {10, 70'000}) {
    std::string text = "-N2 -t 5\r\n";
    for (int line = 0; line < comments; ++line) text += "# remark\r\n";
    const std::string jobs = folder.write("jobs", in_utf16(text + "-n1 -t 5 -J last\r\n"));
    EXPECT_THAT(run_confc({"place", conf, "--jobs", jobs}).out, ContainsRegex("2 +p +last +RUNNING"));
    EXPECT_THAT(run_confc({"simulate", conf, "--jobs", jobs, "--at", "0"}).out,
                ContainsRegex("2 +p +last +- +R"));
  }
}

TEST_F(PlaceCommand, JudgesAScriptByTheBytesThatSbatchWouldSee) {
  const std::string script = "#!/bin/sh\n#SBATCH -N2\n";
  for (const std::string& bytes : {script, "\xEF\xBB\xBF" + script, in_utf16(script)}) {
    const Outcome outcome = run_confc({"place", conf, folder.write("job.sh", bytes)});
    EXPECT_THAT(outcome.out, HasSubstr(bytes == script ? "n[1-2]" : "REJECTED"));
    EXPECT_EQ(outcome.status, bytes == script ? 0 : 1);
    EXPECT_EQ(outcome.err.find("sbatch refuses a script") == std::string::npos, bytes == script)
        << outcome.err;
  }
}

TEST_F(PlaceCommand, AndSimulateSayThatTheyIgnoreARingInTopologyYaml) {
  folder.write(
      "topology.yaml",
      "- topology: loop\n  cluster_default: true\n  ring:\n    rings:\n      - {ring: r1, nodes: 'n[1-2]'}\n"
      "- topology: unused\n  ring:\n    rings:\n      - {ring: r2, nodes: n1}\n");
  const Outcome placed = place("-N2 -t 5\n");
  EXPECT_THAT(placed.out, HasSubstr("This cluster has the ring topology `loop` in topology.yaml."));
  EXPECT_THAT(run_confc({"simulate", conf, "--jobs", folder.write("jobs", "-N2 -t 5\n")}).err,
              HasSubstr("the ring topology `loop` in topology.yaml is not modelled"));
  // That release does not read the file.
  EXPECT_THAT(place("-N2\n", {"--slurm-version", "24.11"}).out, Not(HasSubstr("topology")));
}

TEST_F(PlaceCommand, TakesAJobFromTheCommandLineOrStandardInput) {
  EXPECT_THAT(run_confc({"place", conf, "--", "sbatch", "-N2"}).out, HasSubstr("n[1-2]"));
  EXPECT_THAT(run_confc({"place", conf, "--jobs", "-"}, "-N2\n").out, HasSubstr("n[1-2]"));
  const Outcome outcome = run_confc({"place", conf, "--why", "--", "-N1", "-c96"});
  EXPECT_THAT(outcome.out, ContainsRegex("Job 1: -N1 -c96\n  .*96 CPUs"));
}

TEST_F(PlaceCommand, ExplainsASingleJobAndPointsToWhyForSeveral) {
  EXPECT_THAT(place("-p q\n").out, HasSubstr("there is no partition `q`"));
  EXPECT_THAT(place("-n1\n-p q\n").out, HasSubstr("--why explains"));
  EXPECT_THAT(place("-n1\n--bogus\n").out, Not(HasSubstr("--why")));
}

TEST_F(PlaceCommand, NamesTheReleaseThatItAssumes) {
  EXPECT_THAT(place("-n1\n").out, HasSubstr("(--slurm-version names another)"));
  EXPECT_THAT(place("-n1\n", {"--slurm-version", "22.05"}).out, HasSubstr("with Slurm 22.05.\n"));
}

TEST_F(PlaceCommand, WarnsOfAConfigurationThatSlurmRefuses) {
  EXPECT_EQ(place("-n1\n").err, "");
  folder.write("slurm.conf", conf_with(4) + "PartitionName=q Nodes=missing\n");
  const Outcome outcome = place("-n1\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("would not start with this configuration"));
}

TEST_F(PlaceCommand, NamesSlipsOnTheCommandLine) {
  const Outcome late = run_confc({"place", conf, "--", "-N2", "--why"});
  EXPECT_EQ(late.status, 2);
  EXPECT_THAT(late.err, HasSubstr("Put it before --"));
  EXPECT_EQ(run_confc({"place", conf, "--", "srun", "-N2", "tool", "--format=x"}).status, 0);
  EXPECT_THAT(run_confc({"place", folder.write("job.sh", "#!/bin/sh\n#SBATCH -N2\n"), conf}).err,
              HasSubstr("a job script, not a configuration"));
  EXPECT_THAT(place("JobID|Submit|Elapsed\n1|0|5\n").err, HasSubstr("`confc simulate` replays it"));
}

TEST_F(PlaceCommand, AHashWithinAWordIsACommentOnlyInAScript) {
  EXPECT_THAT(place("-J run#2 -N2 # two\n").out, ContainsRegex("run#2 .*n\\[1-2\\]"));
  EXPECT_THAT(place("#!/bin/sh\n#SBATCH -J run#2 -N2\n").out, ContainsRegex(" run .* n1\n"));
}

TEST_F(PlaceCommand, NotesAMissingTimeLimitOnce) {
  const std::string out =
      run_confc({"place", conf, folder.write("a.sh", "#!/bin/sh\n"), folder.write("b.sh", "#!/bin/sh\n")})
          .out;
  EXPECT_THAT(out, ContainsRegex("a.sh:1:.*also in 1 other script.*no-time-limit"));
  EXPECT_THAT(out, Not(HasSubstr("b.sh:1")));
}

TEST_F(PlaceCommand, NotesMemoryThatStrandsCores) {
  const auto output_for = [&](const std::string& options) {
    return run_confc(
               {"place", conf, folder.write("job.sh", "#!/bin/sh\n#SBATCH -t 5\n#SBATCH " + options + "\n")})
        .out;
  };
  EXPECT_THAT(output_for("--mem=7900"), ContainsRegex("job.sh:3:.*stranded-cores"));
  EXPECT_THAT(output_for("--mem=7900 -c 4"), Not(HasSubstr("stranded")));
  EXPECT_THAT(output_for("--mem=2000"), Not(HasSubstr("stranded")));
}

TEST_F(PlaceCommand, AgainstShowsOnlyWhatChangesAndFailsWhenAJobStopsRunning) {
  const Outcome lost = place("-n1\n-c6\n", {"--against", folder.write("old/slurm.conf", conf_with(8))});
  EXPECT_EQ(lost.status, 1);
  EXPECT_THAT(lost.out, ContainsRegex("2 +old +p +RUNNING"));
  EXPECT_THAT(lost.out, Not(ContainsRegex("1 +old")));
  EXPECT_EQ(place("-c4\n--bogus\n", {"--against", folder.write("old/slurm.conf", conf_with(2))}).status, 0);
}

TEST_F(PlaceCommand, RefusesInputWithoutJobs) {
  EXPECT_EQ(run_confc({"place", conf}).status, 2);
  EXPECT_EQ(run_confc({"place", conf, "--jobs", folder.path("missing")}).status, 2);
  EXPECT_EQ(run_confc({"place", conf, "--jobs", folder.path()}).status, 2);
  EXPECT_EQ(place("# none\n").status, 2);
  EXPECT_THAT(place(std::string("-n1\n\0\0\0\x01", 8)).err, HasSubstr("not text"));
}

}  // namespace
}  // namespace confc::test
