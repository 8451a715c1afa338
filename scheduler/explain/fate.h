#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/model/cluster.h"
#include "live/snapshot.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/job/job_request.h"

// What a pending job is up against, as far as that can be told without letting time pass.
namespace confc::scheduling {

class QueueEngine;

struct JobFate {
  enum class Kind {
    queued,    // it waits for its turn, its time or another job
    limited,   // by an association or a QOS, until other jobs end
    stranded,  // no waiting will start it
  };
  Kind kind = Kind::queued;
  std::string reason;  // Slurm's, for the last two
};

// Jobs that ask alike are judged once, so the engine must stand still for as long as this lives.
class FateJudge {
 public:
  explicit FateJudge(QueueEngine& engine) : engine_(engine) {}

  JobFate fate_of(JobIndex record);
  JobFate fate_if_released(JobIndex record);  // whatever holds it or it depends on

 private:
  QueueEngine& engine_;
  std::unordered_map<const AdmittedJob*, JobFate> known_;
};

struct JobFateChange {
  const live::LiveJob* job = nullptr;
  JobFate before;
  JobFate after;
};

// The snapshot's pending jobs whose kind of fate differs between two configurations, oldest first. Each is
// taken as it is: see live::in_place_of for lending it the snapshot's accounts and reservations.
std::vector<JobFateChange> changed_fates(const Cluster& before, const Cluster& after,
                                         const live::Snapshot& snapshot);

}  // namespace confc::scheduling
