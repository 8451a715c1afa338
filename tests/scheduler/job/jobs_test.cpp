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
    EXPECT_THAT(job.submission->warnings, ElementsAre(HasSubstr("only the first component")));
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

TEST_F(GivenJobs, AWindowsScriptIsReadWithAWarning) {
  const GivenJob job = reader.from_script("s", "#!/bin/sh\r\n#SBATCH -p a\r\n");
  EXPECT_THAT(job.submission->request.leader().partitions, ElementsAre("a"));
  EXPECT_THAT(job.submission->warnings, ElementsAre(HasSubstr("Windows")));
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
