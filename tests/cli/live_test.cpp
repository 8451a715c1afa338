#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::cli {
namespace {

using test::run_confc;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Taken on a real Slurm 24.11 with slurmdbd.
struct SavedCluster : testing::Test {
  nlohmann::json json_of(std::vector<std::string> words) const {
    words.insert(words.begin() + 1, {"--from", path, "--format", "json"});
    const test::Outcome outcome = run_confc(std::move(words));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }
  std::string conf_with(const std::string& from, const std::string& to) const {
    std::string conf = saved["files"]["slurm.conf"];
    folder.write("gres.conf", saved["files"]["gres.conf"].get<std::string>());
    return folder.write("slurm.conf", conf.replace(conf.find(from), from.size(), to));
  }

  // As Slurm's own estimates take it: no priority changes while the queue moves on.
  std::string with_still_priorities() const {
    nlohmann::ordered_json still = nlohmann::ordered_json::parse(text);
    still["files"]["slurm.conf"].get_ref<std::string&>() += "PriorityCalcPeriod=1-0\n";
    still["settings"]["prioritycalcperiod"] = "1-00:00:00";
    return folder.write("still.json", still.dump());
  }

  const std::string path = test::repository_path("examples/snapshot.json");
  const std::string text = test::read_file(path);
  const nlohmann::json saved = nlohmann::json::parse(text);
  test::Folder folder;
};

TEST_F(SavedCluster, WhyComputesSlurmsReasonsPrioritiesSharesAndStarts) {
  int starts = 0;
  for (const nlohmann::json& job : saved["jobs"]) {
    if (job["state"] != "PENDING") continue;
    SCOPED_TRACE(job.dump());
    const nlohmann::json answer = json_of({"why", job["id"]});
    EXPECT_EQ(answer["computed_reason"], job["reason"]);
    EXPECT_NEAR(answer["fair_share"]["computed"].get<double>(), answer["fair_share"]["slurm"].get<double>(),
                1e-6);
    // Behind the head of the queue, Slurm's estimates take every job to need its nodes whole.
    if (job.contains("start") && job["reason"] != "Priority") {
      const test::Outcome still =
          run_confc({"why", job["id"], "--from", with_still_priorities(), "--format", "json"});
      EXPECT_NEAR(nlohmann::json::parse(still.out)["start"]["at"].get<double>(), job["start"].get<double>(),
                  1);
      ++starts;
    }
    if (!job.contains("sprio")) continue;
    const auto without_age = [](nlohmann::json points) {
      points["total"] = points["total"].get<int>() - points["age"].get<int>();
      points.erase("age");
      return points;
    };
    EXPECT_EQ(without_age(answer["priority"]["computed"]), without_age(answer["priority"]["slurm"]));
  }
  EXPECT_EQ(starts, 2);
}

TEST_F(SavedCluster, WhySaysWhenAJobDoesNotWait) {
  EXPECT_THAT(run_confc({"why", "28_1", "--from", path}).out, HasSubstr("it is RUNNING on n3"));
  EXPECT_THAT(run_confc({"why", "1", "--from", "-"}, text).out, HasSubstr("Job 1 has ended: CANCELLED"));
}

TEST_F(SavedCluster, BadInputGetsOneClearError) {
  std::string later = text;
  later.replace(later.find(":1,"), 3, ":2,");
  for (const auto& [job, snapshot, error] :
       {std::tuple{"99", text, "there is no job 99"},
        {"x1", text, "`x1` is not a job's number"},
        {"11", text.substr(0, text.size() / 2), "the snapshot is cut short"},
        {"11", later, "of a later version"}}) {
    const test::Outcome outcome = run_confc({"why", job, "--from", folder.write("now.json", snapshot)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("now.json"), HasSubstr(error)));
    EXPECT_EQ(std::ranges::count(outcome.out + outcome.err, '\n'), 1);
  }
  EXPECT_THAT(run_confc({"why", "11", "--from", path, "--controller", "head"}).err,
              HasSubstr("no use with --from"));
  EXPECT_THAT(run_confc({"place", "--", "-n1"}).err, HasSubstr("CONFIG is missing"));
}

TEST_F(SavedCluster, PlacePicksAroundTheRunningJobsAndEstimatesTheRest) {
  const std::string jobs = folder.write("jobs.txt",
                                        "--uid=cat -p side -c2 --gpus=1 -t 5\n"
                                        "--uid=cat -p side -t 5 -d afterok:7\n"
                                        "--uid=bob -p side -t 5\n"
                                        "--uid=cat -t 5\n");
  const nlohmann::json placed = json_of({"place", "--jobs", jobs})["jobs"];
  EXPECT_EQ(placed[0]["nodes"][0]["cpu_ids"], "12-13");
  EXPECT_EQ(placed[0]["nodes"][0]["gres"], "gpu:1(IDX:1)");
  EXPECT_EQ(placed[1]["reason"], "Dependency");
  EXPECT_EQ(placed[1]["start"]["at"], 1798572265);
  EXPECT_EQ(placed[2]["reason"], "AssocMaxJobsLimit");
  // Backfill starts it at once, beside the job that waits for both nodes.
  EXPECT_EQ(placed[3]["reason"], "Priority");
  EXPECT_EQ(placed[3]["start"]["in"], 0);
}

TEST_F(SavedCluster, TheMapShowsWhatTheRunningJobsHold) {
  EXPECT_THAT(
      run_confc({"place", "--from", path, "--map", "--", "--uid=cat", "-p", "side", "-c2", "--gpus=1", "-t5"})
          .out,
      AllOf(HasSubstr("n3    ####|##1.  #1    1400/8000  1 #=5 jobs"),
            HasSubstr("With only the snapshot's jobs: n[1-2]")));
}

TEST_F(SavedCluster, PlaceTakesOtherFilesOrOnlyAScript) {
  const std::string script = folder.write("job.sh", "#!/bin/sh\n#SBATCH --uid=bob -p shut -t 5\n");
  EXPECT_EQ(json_of({"place", script})["jobs"][0]["reason"], "PartitionDown");
  // The files leave the partition up, and the snapshot's accounts still hold.
  EXPECT_EQ(json_of({"place", conf_with("ClusterName", "ClusterName"), script})["jobs"][0]["reason"],
            "AssocMaxJobsLimit");
}

TEST_F(SavedCluster, SimulateCarriesTheQueueForwardWithAJobForEachTask) {
  std::map<std::string, nlohmann::json> by_id;
  const nlohmann::json run =
      json_of({"simulate", "--jobs", folder.write("jobs.txt", "at=50 runs=9 --uid=cat -p side -t 1\n")});
  for (const nlohmann::json& job : run["jobs"]) by_id[job["job"]] = job;
  EXPECT_EQ(by_id.size(), 1U + 7 + 18 + 3);
  EXPECT_EQ(by_id["1"]["end"], 59);
  EXPECT_EQ(by_id["5"]["end"], 5994);
  // Job 6 uses up the share of job 11's owner, so two jobs overtake it.
  EXPECT_EQ(by_id["12"]["start"], by_id["6"]["end"]);
  EXPECT_EQ(by_id["14"]["start"], 5994);
  EXPECT_EQ(by_id["11"]["start"], by_id["14"]["end"]);
  EXPECT_EQ(by_id["28_3"]["start"], by_id["28_2"]["end"]);
  EXPECT_EQ(by_id["27"]["reason"], "JobHeldUser");

  const std::string longer = conf_with("n3 MaxTime=600", "n3 MaxTime=700");
  EXPECT_THAT(run_confc({"simulate", longer, "--from", path, "--against", path}).out,
              HasSubstr("2 jobs can start only now"));
}

// Slurm's commands as scripts, each of which logs its call.
struct ScriptedSlurm : testing::Test {
  ScriptedSlurm() {
    folder.write(
        "slurm.conf",
        "ClusterName=lab # hunter1\nJobCompPass=hunter2\nNodeName=n1 CPUs=2\nPartitionName=p Nodes=n1\n");
    folder.write("slurmdbd.conf", "StoragePass=hunter3\n");
    script("id", "echo ann");
    script("squeue", R"(for word; do case $word in --format=*) format=${word#*=} ;; esac; done
row() { echo "$format" | sed "s/%[Ai]/$1/g; s/%u/ann/; s/%j/token=hunter4/; s/%T/PENDING/; s/%r/Resources/; s/%P/p/; s/%[a-zA-Z]//g"; }
row JOBID; row 7; row 8)");
    script("scontrol", R"(case $* in
*config) printf '%s\n' 'Configuration data as of 1700000000' 'ClusterName = lab' 'SLURM_VERSION = 23.11.4' \
  'StateSaveLocation = /s' 'AuthInfo = hunter5' 'PrivateData = jobs,nodes' ;;
*nodes) echo 'Access/permission denied' && exit 1 ;;
*partitions) echo 'PartitionName=p Nodes=n1 State=UP' ;;
*job) echo 'JobId=7 JobName=token=hunter4 UserId=ann(1) NumCPUs=2 NumTasks=2 Command=run -p hunter6 WorkDir=/' ;;
*reservations) echo 'No reservations in the system' ;;
esac)");
  }

  void script(const std::string& name, const std::string& body) const {
    const std::string file =
        folder.write(name, "#!/bin/sh\necho \"${0##*/} $*\" >>\"${0%/*}/calls\"\n" + body + "\n");
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  }
  test::Outcome ask(std::vector<std::string> words) const {
    words.insert(words.end(), {"--slurm-path", folder.path(), "--config-dir", folder.path()});
    return run_confc(std::move(words));
  }

  test::Folder folder;
};

TEST_F(ScriptedSlurm, ASnapshotOnlyReadsKeepsNoSecretAndSaysWhatWasHidden) {
  const test::Outcome outcome = ask({"snapshot", "-o", folder.path("now.json")});
  EXPECT_EQ(outcome.err, "confc: warning: PrivateData hid other users' jobs, the nodes' states\n");
  // Job 8 was purged between the calls.
  EXPECT_THAT(outcome.out, HasSubstr("0 running and 1 pending"));
  EXPECT_THAT(folder.read("now.json"),
              AllOf(Not(HasSubstr("hunter")), HasSubstr(R"("options":"--ntasks=2")")));
  EXPECT_EQ(std::filesystem::status(folder.path("now.json")).permissions(), std::filesystem::perms(0600));
  EXPECT_THAT(folder.read("calls"), testing::MatchesRegex("((scontrol[-a-z ]* show |squeue |id )[^\n]*\n)+"));
  EXPECT_THAT(ask({"why", "8"}).err, HasSubstr("there is no job 8. PrivateData hides other users' jobs"));
}

TEST_F(ScriptedSlurm, ACommandThatFailsIsAnErrorAndLeavesNoFile) {
  script("squeue", "echo 'slurm_load_jobs error: Socket timed out'; exit 1");
  const test::Outcome outcome = ask({"snapshot", "-o", folder.path("now.json")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, ContainsRegex("on this machine: `squeue` fails: .*Socket timed out"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("now.json")));
}

TEST(ExplainAReason, StandsBesideAKeyOfTheSameName) {
  EXPECT_THAT(run_confc({"explain", "AssocMaxJobsLimit"}).out, HasSubstr("as MaxJobs allows"));
  const auto both = nlohmann::json::parse(run_confc({"explain", "Licenses", "--format", "json"}).out);
  EXPECT_EQ(both["keys"][0]["key"], "Licenses");
  EXPECT_EQ(both["reasons"][0]["lifts"], "by_itself");
}

}  // namespace
}  // namespace confc::cli
