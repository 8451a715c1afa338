#include "scheduler/job/jobs.h"

#include <gmock/gmock.h>

#include "scheduler/explain/notes.h"

namespace confc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GivenJobs : public testing::Test {
 protected:
  // Each note as "rule:line".
  std::vector<std::string> notes_on(const std::string& script) const {
    std::vector<std::string> notes;
    for (const Diagnostic& note : script_notes(reader.from_script("s", script))) {
      notes.push_back(note.rule + ":" + std::to_string(note.location.line));
    }
    return notes;
  }

  MemoryFileSystem files{
      {{"work/job.sh", "#!/bin/sh\n#SBATCH -N 2 -p a # two\n#SBATCH -J \"my job\"\nsrun x\n"}}};
  JobReader reader{files, newest_release};
};

TEST_F(GivenJobs, ALineMayBeginWithTimes) {
  const GivenJob job = reader.from_line("jobs", 3, "at=5 runs=60 cancel=30 -n 2");
  EXPECT_EQ(job.timing.at, 5U);
  EXPECT_EQ(job.timing.runs, 60U);
  EXPECT_EQ(job.timing.cancel, 30U);
  EXPECT_EQ(job.submission->request.leader().tasks, 2U);
}

TEST_F(GivenJobs, ABadLineIsNamed) {
  for (const char* line :
       {"at=soon -n 1", "at=-1", "run=5", "at=9 cancel=8", "--nope", "no job here", "-J 'a"}) {
    const GivenJob job = reader.from_line("jobs", 7, line);
    ASSERT_FALSE(job.submission) << line;
    EXPECT_THAT(to_string(job.submission.error()), testing::StartsWith("jobs:7:"));
  }
}

TEST_F(GivenJobs, OptionsOutrankTheScriptThatTheyName) {
  const JobRequest request = reader.from_line("work/jobs", 1, "sbatch -p b job.sh -N 9").submission->request;
  EXPECT_THAT(request.leader().partitions, ElementsAre("b"));
  EXPECT_EQ(request.leader().min_nodes, 2U);
  EXPECT_EQ(request.name, "my job");
}

TEST_F(GivenJobs, AHeterogeneousJobIsAListOfComponents) {
  for (const GivenJob& job :
       {reader.from_line("jobs", 1, "-n 2 : -n 3 -p b : -n 4"),
        reader.from_script(
            "s", "#!/bin/sh\n#SBATCH -n 2\n#SBATCH hetjob\n#SBATCH -n 3 -p b\n#SBATCH hetjob -n 4\n")}) {
    std::vector<std::uint32_t> tasks;
    for (const Resources& component : job.submission->request.components)
      tasks.push_back(component.tasks.value());
    EXPECT_THAT(tasks, ElementsAre(2, 3, 4));
    EXPECT_THAT(job.submission->request.leader().partitions, IsEmpty());
    EXPECT_THAT(job.submission->warnings, IsEmpty());
  }
}

TEST_F(GivenJobs, SrunHasItsOwnOptionsAndACommand) {
  const GivenJob job = reader.from_words({"srun", "-l", "--pty", "-n4", "bash", "-n", "9"});
  EXPECT_EQ(job.submission->request.leader().tasks, 4U);
  EXPECT_THAT(job.submission->warnings, IsEmpty());
}

TEST_F(GivenJobs, ABadDirectiveIsNamedByItsOwnLine) {
  for (const char* directive : {"--mem=lots", "--nope", "stray", "-J 'a"}) {
    const GivenJob job = reader.from_script("s", std::string("#!/bin/sh\n\n#SBATCH ") + directive + "\n");
    EXPECT_THAT(to_string(job.submission.error()), testing::StartsWith("s:3:")) << directive;
  }
}

TEST_F(GivenJobs, AComponentInheritsItsTermsButNotItsSize) {
  const JobRequest request =
      reader.from_line("jobs", 1, "-N 2 -t 5 -A a --mem=1G -p x : -t 9 : -A b").submission->request;
  ASSERT_EQ(request.components.size(), 3U);
  const JobRequest last = request.component(2);
  EXPECT_EQ(request.component(1).owner.account, "a");
  EXPECT_EQ(last.owner.account, "b");
  EXPECT_EQ(last.time_limit, 9U);
  EXPECT_EQ(last.leader().memory_per_node, 1024U);
  EXPECT_EQ(last.leader().min_nodes, std::nullopt);
  EXPECT_THAT(last.leader().partitions, IsEmpty());
  EXPECT_EQ(
      reader.from_line("jobs", 1, "srun -n 1 a.out x : -n 2 b.out").submission->request.components.size(),
      2U);
  EXPECT_EQ(reader.from_line("jobs", 1, "-n 1 : --mem=2G").submission->request.leader().memory_per_node,
            2048U);
  for (const char* line : {"-n 1 : --nope", "-n 1 : -N 0x", "--array=1-2 : -n 1"})
    EXPECT_FALSE(reader.from_line("jobs", 1, line).submission) << line;
}

TEST_F(GivenJobs, AScriptThatSbatchRefusesIsRejected) {
  using namespace std::string_view_literals;
  for (const auto& [bytes, cause] :
       {std::pair{"#!/bin/sh\r\n#SBATCH -p a\r\n"sv, "s:1: sbatch refuses a script with Windows"},
        {"#!/bin/sh\n\nhostname\r\n"sv, "s:3: sbatch refuses a script with Windows"},
        {"\xef\xbb\xbf#!/bin/sh\n"sv, "byte-order mark"},
        {"\xff\xfe#\0!\0"sv, "UTF-16"},
        {"\t#!/bin/sh\n"sv, "a blank before #!"},
        {"\n#!/bin/sh\n"sv, "a blank before #!"},
        {"#SBATCH -n 1\nhostname\n"sv, "does not begin with #!"},
        {"#!/bin/sh\necho \0\n"sv, "s:2: sbatch refuses a script with a NUL"}}) {
    const GivenJob job = reader.from_script("s", bytes);
    ASSERT_FALSE(job.submission) << cause;
    EXPECT_THAT(to_string(job.submission.error()), HasSubstr(cause));
  }
}

TEST_F(GivenJobs, PbsAndBsubLinesCountAsInSbatch) {
  const auto same = [&](const std::string& lines, const std::string& options) {
    const GivenJob job = reader.from_script("s", "#!/bin/sh\n" + lines + "\n");
    ASSERT_TRUE(job.submission) << lines;
    const JobRequest typed = reader.from_line("jobs", 1, options).submission->request;
    EXPECT_TRUE(job.submission->request.leader() == typed.leader()) << lines;
    EXPECT_EQ(job.submission->request.time_limit, typed.time_limit) << lines;
  };
  same("#PBS -l nodes=3", "-N 3");
  same("#PBS -q a -V\n#PBS -l nodes=2:ppn=4:gpus=1,walltime=1:00:00,mem=4gb,pmem=1gb",
       "-p a -N 2 -n 8 --gpus-per-node=1 -t 60 --mem=4G");
  same("#PBS -l select=2:ncpus=8:mpiprocs=4", "-N 2 --mincpus=8 --ntasks-per-node=4 -c 2");
  same("#PBS -l Select=2:NCPUS=8:MPIprocs=4", "-N 2 --mincpus=8 --ntasks-per-node=4 -c 2");
  same("#SBATCH --gres=scratch:1\n#PBS -l accelerator=True", "--gres=scratch:1,gpu:1");
  same("#SBATCH -C big\n#PBS -l proc=fast,mem=2gb,walltime=10", "-C big,fast -t 10");
  same("#PBS -l nodes=1:ib", "-N 1 -w ib");
  same("#BSUB -n 4,8 -q a -W 30 -cwd /tmp\n#BSUB -M 2048 -m 'n1 n2' -x",
       "-n 8 -p a -t 30 --exclusive --mem-per-cpu=2 -w n1,n2");
  same("#PBS -l nodes=3\n#SBATCH -N 2", "-N 3");
  same("hostname\n#PBS -l nodes=3", "-N 3");
  same("#PBS -l nodes=3\n#BSUB -n 2", "-n 2");
  same("#SBATCH --ignore-pbs\n#PBS -l nodes=3 -Z", "-J x");
  for (const char* line : {"#PBS -Z", "#PBS nodes=2", "#BSUB -R span[hosts=1]", "#PBS -l mem=lots", "#PBS -q",
                           "#PBS -m x", "#BSUB -x -cwd /tmp", "#PBS -l naccelerators=0",
                           "#PBS -l select=1:ncpus=2+1:ncpus=4", "#SBATCH -n x -n 2"}) {
    const GivenJob job = reader.from_script("s", std::string("#!/bin/sh\n") + line + "\n");
    ASSERT_FALSE(job.submission) << line;
    EXPECT_THAT(to_string(job.submission.error()), testing::StartsWith("s:2:"));
  }
}

TEST_F(GivenJobs, OptionsOfPluginsRejectNothingWherePluginsAreLoaded) {
  const JobReader with_plugins(files, newest_release, true);
  for (const char* line :
       {"--container-image=ubuntu -N 2", "srun --container-image ubuntu --container-writable -N 2 bash",
        "sbatch --auks yes job.sh", "sbatch --x11 job.sh"}) {
    const GivenJob job = with_plugins.from_line("work/jobs", 1, line);
    ASSERT_TRUE(job.submission) << line;
    EXPECT_EQ(job.submission->request.leader().min_nodes, 2U) << line;
    EXPECT_THAT(job.submission->warnings, testing::Contains(HasSubstr("SPANK"))) << line;
    EXPECT_FALSE(reader.from_line("work/jobs", 1, line).submission) << line;
  }
  EXPECT_THAT(with_plugins.from_line("jobs", 1, "--partiton=a").submission->warnings,
              ElementsAre(HasSubstr("mistyped --partition")));
  EXPECT_THAT(reader.from_line("jobs", 1, "--container-image=a").submission.error().remedy,
              HasSubstr("pyxis"));
  for (const JobReader* either : {&with_plugins, static_cast<const JobReader*>(&reader)})
    EXPECT_THAT(either->from_line("jobs", 1, "--cpu-bind=none").submission.error().remedy,
                HasSubstr("srun line"));
}

TEST_F(GivenJobs, AVariableInADirectiveIsLiteralText) {
  const std::string head = "#!/bin/sh\n#SBATCH -t 5\n";
  for (const char* line :
       {"#SBATCH -o $SCRATCH/%j", "#SBATCH -J ${NAME}_x -e $A", "#SBATCH --output=~/out", "#PBS -o `pwd`/x"})
    EXPECT_THAT(notes_on(head + line), ElementsAre("literal-variable:3")) << line;
  EXPECT_THAT(notes_on(head + "#SBATCH -o out # not $HERE"), IsEmpty());
  EXPECT_THAT(reader.from_script("s", head + "#SBATCH -n $N").submission.error().remedy,
              HasSubstr("no variable"));
}

TEST_F(GivenJobs, SrunInheritsNoCpusPerTaskInTwoReleases) {
  const auto count = [&](const std::string& body, Release release) {
    return script_notes(reader.from_script("s", "#!/bin/sh\n#SBATCH -t 5 -c 4\n" + body), release).size();
  };
  EXPECT_EQ(count("srun ./a\n", Release::v22_05), 1U);
  EXPECT_EQ(count("srun ./a\n", Release::v23_02), 1U);
  EXPECT_EQ(count("srun ./a\n", Release::v21_08) + count("srun ./a\n", Release::v23_11), 0U);
  for (const char* body : {"srun -c 4 ./a\n", "srun \\\n --cpus-per-task=4 ./a\n", "./a\n",
                           "export SRUN_CPUS_PER_TASK=4\nsrun ./a\n"})
    EXPECT_EQ(count(body, Release::v23_02), 0U) << body;
}

TEST_F(GivenJobs, NotesNameTheirLine) {
  const std::string head = "#!/bin/sh\n#SBATCH -t 5\n";
  EXPECT_THAT(notes_on("#!/bin/sh\ntrue\n"), ElementsAre("no-time-limit:1"));
  EXPECT_THAT(notes_on(head + "cd x\n#SBATCH -N 2\n"), ElementsAre("unread-directive:4"));
  EXPECT_THAT(notes_on(head + " #SBATCH -N 2\n"), ElementsAre("unread-directive:3"));
  EXPECT_THAT(notes_on(head + "#SBATCH -c 4\nexport OMP_NUM_THREADS=\"8\"\n"),
              ElementsAre("too-many-threads:4"));
  EXPECT_THAT(notes_on(head + "#SBATCH -n 4\n./a.out # srun\n"), ElementsAre("no-launcher:3"));
  EXPECT_THAT(notes_on(head + "for i in 1 2; do\n  sbatch x $i\ndone\n"), ElementsAre("use-an-array:4"));
}

TEST_F(GivenJobs, SoundScriptsEarnNoNote) {
  for (const char* body :
       {"#SBATCH -c 8\nOMP_NUM_THREADS=8 ./a\n", "export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK\n",
        "#SBATCH --exclusive\nexport OMP_NUM_THREADS=64\n", "#SBATCH -n 4\n/opt/bin/mpirun ./a\n",
        "#SBATCH -n 4\n$MPIRUN ./a\n", "#SBATCH -n 2\n./a &\n./b &\nwait\n", "true\n##SBATCH -N 2\n",
        "for i in 1 2; do echo; done\nsbatch next\n"}) {
    EXPECT_THAT(notes_on(std::string("#!/bin/sh\n#SBATCH -t 5\n") + body), IsEmpty()) << body;
  }
}

TEST_F(GivenJobs, ManyLikeJobsShouldBeAnArray) {
  ArrayAdviser adviser;
  for (int line = 1; line <= 10; ++line) {
    EXPECT_THAT(adviser.notes(), IsEmpty());
    adviser.add(reader.from_line("jobs", line, "-n 1 -J part" + std::to_string(line)));
  }
  ASSERT_EQ(adviser.notes().size(), 1U);
  EXPECT_THAT(adviser.notes()[0].remedy, HasSubstr("--array=1-10"));
}

}  // namespace
}  // namespace confc
