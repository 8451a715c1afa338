#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/queue/outcome.h"
#include "scheduler/queue/settings.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// The jobs of one partition under preempt/partition_prio, or of one QOS under preempt/qos.
struct PreemptClass {
  PreemptAction action = PreemptAction::off;  // what may be done to its jobs
  SimTime grace_time = 0;
  std::int64_t worth = 0;              // the lowest go first
  std::vector<std::uint32_t> victims;  // the classes that its jobs may preempt, the lowest worth first
  bool needs_higher_priority = false;  // PreemptMode=PRIORITY; within its own class that is always so
};

// Who may preempt whom.
class PreemptionRules {
 public:
  PreemptionRules(Scheduler& scheduler, const ScheduleSettings& settings);

  bool any() const { return any_; }
  bool is_by_qos() const { return is_by_qos_; }
  std::size_t size() const { return classes_.size(); }
  const PreemptClass& operator[](std::uint32_t index) const { return classes_[index]; }
  std::uint32_t class_of(const PartitionCandidate& job) const;
  // For how long after its start the job is safe.
  SimTime exempt_time(const PartitionCandidate& job) const;

 private:
  void by_partition(const Scheduler& scheduler, const ScheduleSettings& settings);
  void by_qos(Scheduler& scheduler);

  std::vector<PreemptClass> classes_;  // by QOS, the last is for jobs that have none
  bool is_by_qos_ = false;
  bool any_ = false;
  SimTime exempt_time_ = 0;
};

}  // namespace confc::scheduling
