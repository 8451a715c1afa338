#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "scheduler/accounting/owner_hash.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/job/job_request.h"
#include "scheduler/job/time.h"
#include "scheduler/queue/outcome.h"

namespace confc::scheduling {

struct LimitInForce;

// One sbatch call. They count from 0, so Dependency::job is one more.
using SubmissionId = std::uint32_t;

// What the queue keeps of a job's request. As in Slurm, one record may stand for all the pending tasks of an
// array, and each task that starts then gets a record of its own.
struct JobRecord {
  const AdmittedJob* admitted = nullptr;  // null unless it was accepted
  const JobOwner* owner = nullptr;
  const LimitInForce* limit = nullptr;  // where `reason` is that of a limit
  SimTime held_since = 0;               // by that limit
  SimTime submitted = 0;
  SimTime begin = 0;     // from when it may start, or could
  SimTime runs = never;  // `never` for as long as its time limit allows
  SimTime due_end = never;
  SubmissionId submission = 0;
  std::uint32_t order = 0;  // in which the jobs were accepted
  std::uint32_t tasks = 1;
  std::uint32_t time_min = ~0U;
  std::int32_t nice = 0;
  PendingReason hold = PendingReason::none;    // what keeps it out of the queue for good
  PendingReason reason = PendingReason::none;  // why it did not start when it was last looked at
  JobStatus ending = JobStatus::completed;     // at `due_end`
  bool may_requeue = false;
  bool has_begun = false;
  bool began_in_loose_order = false;  // see QosPrecedence::is_loose()
  bool is_component = false;          // of a heterogeneous job
  bool is_task = false;               // of an array

  bool has_time_min() const { return time_min != ~0U; }
};

// The records that one sbatch call began with.
struct RecordRange {
  JobIndex first = 0;
  std::uint32_t count = 0;

  JobIndex end() const { return first + count; }
};

class JobTable {
 public:
  void reserve(std::size_t submissions) { submissions_.reserve(submissions); }
  SubmissionId enrol(std::uint32_t records) {
    const auto id = static_cast<SubmissionId>(submissions_.size());
    submissions_.push_back({size(), records});
    for (std::uint32_t record = 0; record < records; ++record) add({.submission = id});
    return id;
  }
  JobIndex add(const JobRecord& record) {
    if (size_ % block_size == 0) blocks_.emplace_back().reserve(block_size);
    blocks_.back().push_back(record);
    return size_++;
  }

  JobIndex size() const { return size_; }
  // References stay valid as the table grows.
  JobRecord& operator[](JobIndex job) { return blocks_[job / block_size][job % block_size]; }
  const JobRecord& operator[](JobIndex job) const { return blocks_[job / block_size][job % block_size]; }
  RecordRange records_of(SubmissionId id) const { return submissions_[id]; }

  // A million jobs share a few thousand of these.
  const AdmittedJob* intern(AdmittedJob admitted) { return &*admissions_.insert(std::move(admitted)).first; }
  const JobOwner* intern(const JobOwner& owner) { return &*owners_.insert(owner).first; }

 private:
  struct AdmittedJobHash {
    std::size_t operator()(const AdmittedJob& job) const {
      const PartitionCandidate& first = job.candidates.front();
      const std::size_t charge = std::hash<const JobCharge*>()(first.charge);
      return ((charge * 31 + first.demand_id) * 1'000'003 + first.time_limit) * 1'000'003 + first.user;
    }
  };

  static constexpr JobIndex block_size = 1024;

  std::vector<std::vector<JobRecord>> blocks_;
  JobIndex size_ = 0;
  std::vector<RecordRange> submissions_;
  std::unordered_set<AdmittedJob, AdmittedJobHash> admissions_;
  std::unordered_set<JobOwner, JobOwnerHash> owners_;
};

}  // namespace confc::scheduling
