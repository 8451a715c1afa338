#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/breach.h"
#include "scheduler/job/job_request.h"

namespace confc::scheduling {

// Whom a job is charged to in one partition, and the limits that follow. Jobs that agree in their owner,
// partition and QOS share one.
struct JobCharge {
  const JobOwner* owner = nullptr;
  std::uint32_t partition = 0;
  mutable std::uint32_t user = 0;  // as Scheduler::user_id numbers them, from the first job on
  // Null where Slurm lets a job run without. A job with no user has its account's, or root's.
  const AssociationRules* association = nullptr;
  const QosRules* qos = nullptr;
  const QosRules* partition_qos = nullptr;

  // Each in Slurm's order, without the limits that others override.
  std::vector<LimitInForce> before_selection;
  std::vector<LimitInForce> after_selection;
  std::vector<LimitInForce> on_submission;
  std::vector<UsageCounts*> counted_in;  // overridden limits count the job too
  std::optional<Count> min_priority;     // below it, the job keeps no nodes from others
  std::optional<LimitInForce> node_cap;  // the lowest limit on nodes
  bool denies_on_limit = false;

  bool stands_in = false;    // the job names no user, or only a number, so no personal limit binds it
  bool is_operator = false;  // an AdminLevel lets the user set priorities
  std::string account;       // empty when the job has none, or it is not known
  std::optional<std::vector<std::string>> groups;  // of the user, where they are known
  std::optional<Breach> forbidden;                 // by the partition's Allow and Deny lists

  bool is_root() const { return owner->user == "root"; }
  bool has(accounting::QosFlag flag) const { return qos && qos->has(flag); }
  double usage_factor() const { return qos ? qos->usage_factor : 1; }
  // The partition's comes first, unless the job's has OverPartQOS. The second is null, or both are.
  std::array<const QosRules*, 2> qos_in_order() const;
  bool counts_against(const LimitInForce& limit) const;
};

// A user's number, as in an SWF log, tells nothing of which association is theirs.
bool is_anonymous(const AccountRules& rules, const JobOwner& owner);

// Whether MinPrioThresh keeps a job of this priority from holding nodes back for itself.
bool is_below_threshold(const Cluster& cluster, const JobCharge& charge, double priority);

// Fills in the limits of a charge whose association and QOS are set.
void bind_limits(const SiteRules& site, const AccountRules& rules, UsageBook& usage, JobCharge& charge);

}  // namespace confc::scheduling
