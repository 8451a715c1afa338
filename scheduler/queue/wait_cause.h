#pragma once

#include <string>

#include "scheduler/scheduler.h"

namespace confc::scheduling {

struct LimitInForce;

// Why a job does not start in one partition now.
struct WaitCause {
  PendingReason reason = PendingReason::none;
  const LimitInForce* limit = nullptr;  // of an association or a QOS, where that is the reason

  explicit operator bool() const { return reason != PendingReason::none; }
};

WaitCause cause_before_selection(Scheduler& scheduler, const JobOwner& owner, const PartitionCandidate& job);
// By the partition's AllowAccounts or DenyAccounts, in the releases that have no reason of their own for it.
bool shuts_out_account(const PartitionCandidate& job);
// Whether Slurm gives up on the job before it selects nodes, and so never asks the limits that count them.
bool has_no_nodes_to_try(const Scheduler& scheduler, const PartitionCandidate& job);
// A limit is named even when no nodes were found, so that the job keeps none from others.
WaitCause cause_after_selection(Scheduler& scheduler, const PartitionCandidate& job,
                                const Selection& selection);

// As squeue prints it: "Resources", "AssocGrpCpuLimit", "Job's QOS not permitted to use this partition
// (...)".
std::string reason_text(const WaitCause& cause, const AdmittedJob& job);

// Where a job is tried in vain, squeue says BadConstraints only if no single node would do, and else
// Resources.
WaitCause as_shown(const PartitionCandidate& job, const WaitCause& cause);

}  // namespace confc::scheduling
