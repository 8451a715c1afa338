#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/job/job_request.h"
#include "scheduler/job/time.h"

// Jobs over time, stored compactly: a million jobs share a few thousand kinds.
namespace confc {

// Many short strings in one block. Index 0 is the empty string.
class TextPool {
 public:
  std::uint32_t add(std::string_view text);
  std::string_view operator[](std::uint32_t index) const;

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_{0, 0};
};

// What admission and the queue read of a job.
struct JobKind {
  std::uint32_t components = 0;  // an index into Workload::components
  std::optional<std::uint64_t> time_limit;
  std::optional<std::uint64_t> time_min;
  std::optional<std::uint32_t> highest_index;  // of an array
  std::int64_t nice = 0;
  bool hold = false;
  std::optional<bool> requeue;
  std::string reservation;
  std::optional<std::uint32_t> priority;
  std::vector<ComponentTerms> later_terms;

  auto operator<=>(const JobKind&) const = default;
};

// A job, or one task of an array.
struct WorkloadJob {
  SimTime submit = 0;
  SimTime begin = 0;           // it may not start sooner
  SimTime runs = never;        // `never` for as long as its time limit allows
  SimTime cancel = never;      // the time of the scancel
  SimTime real_start = never;  // when it started on the real cluster, if the workload says so
  std::uint32_t kind = 0;
  std::uint32_t group = 0;
  std::uint32_t id = 0;  // this and the next are in Workload::texts
  std::uint32_t name = 0;
  std::uint32_t owner = 0;  // in Workload::owners
};

// What one sbatch call submitted.
struct JobGroup {
  JobIndex first = 0;
  std::uint32_t count = 0;  // 0 for a record that was skipped
  std::uint32_t max_running = 0;
  std::uint32_t dependencies = 0;  // in Workload::dependencies
};

// A later component of a heterogeneous job, for which sacct has a row of its own.
struct JobPart {
  std::uint32_t group = 0;
  std::uint32_t component = 0;
  std::uint32_t id = 0;  // this and the next are in Workload::texts
  std::uint32_t name = 0;
};

// A stretch of time for which a node took no new job.
struct NodeOutage {
  std::string node;
  SimTime begin = 0;
  SimTime end = never;
  bool ends_jobs = false;  // it was DOWN; a drained node lets its jobs finish
};

struct Workload {
  std::vector<std::vector<Resources>> components;
  std::vector<JobOwner> owners;
  std::vector<JobKind> kinds;
  std::vector<WorkloadJob> jobs;
  std::vector<JobGroup> groups;
  // The first is empty. Dependency::job is the index of a group, plus one.
  std::vector<DependencySet> dependencies = std::vector<DependencySet>(1);
  TextPool texts;
  std::optional<std::int64_t> epoch;  // the Unix time of time 0, when it is known
  std::vector<NodeOutage> outages;    // by their beginning, which is never before 0; they may overlap
  std::vector<JobPart> parts;         // by group, then component
  bool is_history = false;            // it is the record of a real cluster
  // Jobs that are submitted sooner only warm the cluster up. Use is measured between the two.
  SimTime counts_from = 0;
  SimTime counts_until = never;

  bool counts(const WorkloadJob& job) const { return job.submit >= counts_from; }
  // That of its whole group. Of an array's indices it names only the highest.
  JobRequest request_of(const WorkloadJob& job) const;
  const Resources& resources_of(JobIndex job) const {
    return components[kinds[jobs[job].kind].components].front();
  }
};

}  // namespace confc
