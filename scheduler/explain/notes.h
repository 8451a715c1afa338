#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/diagnostic.h"
#include "scheduler/job/jobs.h"
#include "scheduler/state/allocation.h"

// Advice for a cluster's users. The job's submission must hold a value.
namespace confc {

Diagnostic job_note(std::string rule, Location location, std::string message, std::string remedy);
// The line of the option that begins with one of the prefixes, else the job's first line.
Location option_line(const GivenJob& job, std::initializer_list<std::string_view> prefixes);

// What the script's text shows: no time limit, too many threads, tasks without a launcher, sbatch in a loop,
// unread #SBATCH lines, variables in them, and an srun that does not inherit --cpus-per-task.
std::vector<Diagnostic> script_notes(const GivenJob& job, Release release = newest_release);

// Memory that leaves most of a node's CPUs with none.
std::optional<Diagnostic> stranded_cores_note(const Cluster& cluster, const GivenJob& job,
                                              const Allocation& allocation);

// Finds many jobs that ask for the same, and would be better as one array.
class ArrayAdviser {
 public:
  void add(const GivenJob& job);
  std::vector<Diagnostic> notes() const;

 private:
  struct AlikeJobs {
    Location first;
    std::size_t order = 0;
    std::size_t count = 0;
  };
  std::map<std::pair<Resources, std::optional<std::uint64_t>>, AlikeJobs> kinds_;
};

}  // namespace confc
