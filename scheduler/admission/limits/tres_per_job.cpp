#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// The size of one job: MaxTRESPerJob, MaxTRESPerNode and MinTRESPerJob.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

LimitReading read_job_size(const LimitInForce& limit, const JobAmounts& job) {
  return {0, job.tres[limit.tres], job.tres[limit.tres] > limit.value};
}

// Slurm takes the mean over the job's nodes, rounded down.
LimitReading read_size_per_node(const LimitInForce& limit, const JobAmounts& job) {
  const Count each = job.tres[limit.tres] / or_else(job.tres[node_tres], 1);
  return {0, each, each > limit.value};
}

LimitReading read_least_size(const LimitInForce& limit, const JobAmounts& job) {
  return {0, job.tres[limit.tres], job.tres[limit.tres] < limit.value};
}

constexpr AccountingLimit tres_per_job_family[] = {
    {.attribute = Attribute::max_tres_per_job,
     .scope = LimitScope::qos,
     .order = {.on_submission = 110, .after_selection = 50, .caps_nodes = 20},
     .reasons = {"QOSMaxCpuPerJobLimit", "QOSMaxMemoryPerJob", "QOSMaxNodePerJobLimit", "QOSMaxBillingPerJob",
                 "QOSMaxGRESPerJob", "QOSMaxLicensePerJob", "QOSMaxUnknownPerJob"},
     .read = read_job_size,
     .try_submission = try_amount,
     .counts_others = false},
    {.attribute = Attribute::max_tres_per_node,
     .scope = LimitScope::qos,
     .order = {.on_submission = 120, .after_selection = 60},
     .reasons = {"QOSMaxCpuPerNode", "QOSMaxMemoryPerNode", "QOSMaxUnknownPerNode", "QOSMaxBillingPerNode",
                 "QOSMaxGRESPerNode", "QOSMaxUnknownPerNode", "QOSMaxUnknownPerNode"},
     .read = read_size_per_node,
     .try_submission = try_amount,
     .counts_others = false,
     .only_grows = false},
    {.attribute = Attribute::min_tres_per_job,
     .scope = LimitScope::qos,
     .order = {.on_submission = 150, .after_selection = 70},
     .reasons = {"QOSMinCpuNotSatisfied", "QOSMinMemory", "QOSMinNode", "QOSMinBilling", "QOSMinGRES",
                 "QOSMinLicense", "QOSMinUnknown"},
     .read = read_least_size,
     .try_submission = try_amount,
     .counts_others = false,
     .only_grows = false},
    {.attribute = Attribute::max_tres_per_job,
     .scope = LimitScope::association,
     .order = {.on_submission = 60, .after_selection = 50, .caps_nodes = 20},
     .reasons = {"AssocMaxCpuPerJobLimit", "AssocMaxMemPerJob", "AssocMaxNodePerJobLimit",
                 "AssocMaxBillingPerJob", "AssocMaxGRESPerJob", "AssocMaxLicensePerJob",
                 "AssocMaxUnknownPerJob"},
     .read = read_job_size,
     .try_submission = try_amount,
     .counts_others = false,
     .is_scaled = true},
    {.attribute = Attribute::max_tres_per_node,
     .scope = LimitScope::association,
     .order = {.on_submission = 70, .after_selection = 60},
     .reasons = {"AssocMaxCpuPerNode", "AssocMaxMemPerNode", "AssocMaxUnknownPerNode",
                 "AssocMaxBillingPerNode", "AssocMaxGRESPerNode", "AssocMaxUnknownPerNode",
                 "AssocMaxUnknownPerNode"},
     .read = read_size_per_node,
     .try_submission = try_amount,
     .counts_others = false,
     .only_grows = false},
};

}  // namespace

extern const LimitKind tres_per_job_limit{.family = tres_per_job_family,
                                          .family_size = std::size(tres_per_job_family)};

}  // namespace confc::scheduling
