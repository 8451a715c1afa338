#include "scheduler/queue/wait_cause.h"

#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/limit_set.h"

namespace confc::scheduling {

WaitCause cause_before_selection(Scheduler& scheduler, const JobOwner& owner, const PartitionCandidate& job) {
  const PendingReason reason = scheduler.limits().check_start(owner, job);
  if (reason == PendingReason::accounting_policy)
    return {reason, scheduler.checks().before_selection(job).limit};
  if (reason == PendingReason::licenses && scheduler.policy().site.policy.limits_outrank_licenses)
    return cause_after_selection(scheduler, job, tl::unexpected(reason));
  return {reason};
}

bool shuts_out_account(const PartitionCandidate& job) {
  return job.charge && job.charge->forbidden &&
         job.charge->forbidden->reason == PendingReason::partition_config;
}

WaitCause as_shown(const PartitionCandidate& job, const WaitCause& cause) {
  const bool has_nodes_to_count = job.is_tried_in_vain && job.demand->eligible->any();
  return has_nodes_to_count && cause.reason == PendingReason::bad_constraints
             ? WaitCause{PendingReason::resources}
             : cause;
}

bool has_no_nodes_to_try(const Scheduler& scheduler, const PartitionCandidate& job) {
  const ClusterPolicy& policy = scheduler.policy();
  return job.demand->names_foreign_node() || (job.is_tried_in_vain && job.demand->eligible->none()) ||
         (job.reservation && policy.reservations.is_covered(job, policy.now));
}

WaitCause cause_after_selection(Scheduler& scheduler, const PartitionCandidate& job,
                                const Selection& selection) {
  if (job.charge) {
    if (!selection && has_no_nodes_to_try(scheduler, job))
      return {job.is_tried_in_vain ? PendingReason::bad_constraints
                                   : PendingReason::required_node_unavailable};
    if (const BrokenLimit broken = scheduler.checks().after_selection(job, selection ? &*selection : nullptr))
      return {PendingReason::accounting_policy, broken.limit};
  }
  return {selection ? PendingReason::none : selection.error()};
}

std::string reason_text(const WaitCause& cause, const AdmittedJob& job) {
  if (cause.reason == PendingReason::accounting_policy && cause.limit)
    return std::string(cause.limit->reason());
  for (auto candidate = job.candidates.rbegin(); candidate != job.candidates.rend(); ++candidate) {
    if (!candidate->charge || !candidate->charge->forbidden) continue;
    const Breach& breach = *candidate->charge->forbidden;
    if (breach.reason == cause.reason && !breach.shown.empty()) return breach.shown;
  }
  return std::string(to_string(cause.reason));
}

}  // namespace confc::scheduling
