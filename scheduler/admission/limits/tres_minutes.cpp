#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// TRES times minutes: GrpTRESMins is a budget that jobs use up, and MaxTRESMinsPerJob bounds each job.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

// Without AccountingStorageEnforce=safe a job may start on the last minute of the budget.
LimitReading read_budget(const LimitInForce& limit, const JobAmounts& job) {
  const Count asked = job.tres_minutes(limit.tres);
  const Count spent = job.is_free ? 0 : limit.usage->past_minutes(limit.tres);
  if (!job.is_safe) return {spent, asked, asked > 0 && spent >= limit.value};
  const Count used = spent + (job.is_free ? 0 : limit.usage->run_minutes(limit.tres));
  return {used, asked, asked > 0 && used + asked > limit.value};
}

LimitReading read_job_minutes(const LimitInForce& limit, const JobAmounts& job) {
  return {0, job.tres_minutes(limit.tres), job.tres_minutes(limit.tres) > limit.value};
}

constexpr AccountingLimit tres_minutes_family[] = {
    {.attribute = Attribute::grp_tres_mins,
     .scope = LimitScope::qos,
     .order = {.on_submission = 50, .after_selection = 10},
     .reasons = {"QOSGrpCPUMinutesLimit", "QOSGrpMemoryMinutes", "QOSGrpNodeMinutes", "QOSGrpBillingMinutes",
                 "QOSGrpGRESMinutes", "QOSGrpLicenseMinutes", "QOSGrpUnknownMinutes"},
     .read = read_budget,
     .try_submission = try_minutes,
     .is_budget = true},
    {.attribute = Attribute::max_tres_mins_per_job,
     .scope = LimitScope::qos,
     .order = {.on_submission = 40, .after_selection = 40},
     .reasons = {"QOSMaxCpuMinutesPerJobLimit", "QOSMaxMemoryMinutesPerJob", "QOSMaxNodeMinutesPerJob",
                 "QOSMaxBillingMinutesPerJob", "QOSMaxGRESMinutesPerJob", "QOSMaxLicenseMinutesPerJob",
                 "QOSMaxUnknownMinutesPerJob"},
     .read = read_job_minutes,
     .try_submission = try_minutes,
     .counts_others = false},
    {.attribute = Attribute::grp_tres_mins,
     .scope = LimitScope::account_tree,
     .order = {.on_submission = 30, .after_selection = 10},
     .reasons = {"AssocGrpCPUMinutesLimit", "AssocGrpMemMinutes", "AssocGrpNodeMinutes",
                 "AssocGrpBillingMinutes", "AssocGrpGRESMinutes", "AssocGrpLicenseMinutes",
                 "AssocGrpUnknownMinutes"},
     .read = read_budget,
     .try_submission = try_minutes,
     .only_nearest_refuses = true,
     .is_budget = true},
    {.attribute = Attribute::max_tres_mins_per_job,
     .scope = LimitScope::association,
     .order = {.on_submission = 90, .after_selection = 40},
     .reasons = {"AssocMaxCpuMinutesPerJobLimit", "AssocMaxMemMinutesPerJob", "AssocMaxNodeMinutesPerJob",
                 "AssocMaxBillingMinutesPerJob", "AssocMaxGRESMinutesPerJob", "AssocMaxLicenseMinutesPerJob",
                 "AssocMaxUnknownMinutesPerJob"},
     .read = read_job_minutes,
     .try_submission = try_minutes,
     .counts_others = false},
};

}  // namespace

extern const LimitKind tres_minutes_limit{.family = tres_minutes_family,
                                          .family_size = std::size(tres_minutes_family)};

}  // namespace confc::scheduling
