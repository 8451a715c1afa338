#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// The TRES minutes that running jobs have left by their time limits: GrpTRESRunMins, and MaxTRESRunMins for
// each account or user.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

LimitReading read_run_minutes(const LimitInForce& limit, const JobAmounts& job) {
  const bool is_excused = job.is_free && limit.limit->scope != LimitScope::qos_per_user;
  const Count used = is_excused ? 0 : limit.usage->run_minutes(limit.tres);
  const Count asked = job.tres_minutes(limit.tres);
  return {used, asked, asked > 0 && used + asked > limit.value};
}

constexpr AccountingLimit tres_run_minutes_family[] = {
    {.attribute = Attribute::grp_tres_run_mins,
     .scope = LimitScope::qos,
     .order = {.on_submission = 60, .after_selection = 30},
     .reasons = {"QOSGrpCPURunMinutesLimit", "QOSGrpMemoryRunMinutes", "QOSGrpNodeRunMinutes",
                 "QOSGrpBillingRunMinutes", "QOSGrpGRESRunMinutes", "QOSGrpLicenseRunMinutes",
                 "QOSGrpUnknownRunMinutes"},
     .read = read_run_minutes,
     .try_submission = try_minutes,
     .eases_with_time = true},
    {.attribute = Attribute::max_tres_run_mins_per_account,
     .scope = LimitScope::qos_per_account,
     .order = {.on_submission = 70, .after_selection = 100},
     .reasons = {"MaxCpuRunMinsPerAccount", "MaxMemoryRunMinsPerAccount", "MaxNodeRunMinsPerAccount",
                 "MaxBillingRunMinsPerAccount", "MaxGRESRunMinsPerAccount", "MaxLicenseRunMinsPerAccount",
                 "MaxUnknownRunMinsPerAccount"},
     .read = read_run_minutes,
     .try_submission = try_minutes,
     .eases_with_time = true},
    {.attribute = Attribute::max_tres_run_mins_per_user,
     .scope = LimitScope::qos_per_user,
     .order = {.on_submission = 80, .after_selection = 110},
     .reasons = {"MaxCpuRunMinsPerUser", "MaxMemoryRunMinsPerUser", "MaxNodeRunMinsPerUser",
                 "MaxBillingRunMinsPerUser", "MaxGRESRunMinsPerUser", "MaxLicenseRunMinsPerUser",
                 "MaxUnknownRunMinsPerUser"},
     .read = read_run_minutes,
     .try_submission = try_minutes,
     .eases_with_time = true},
    {.attribute = Attribute::grp_tres_run_mins,
     .scope = LimitScope::account_tree,
     .order = {.on_submission = 40, .after_selection = 30},
     .reasons = {"AssocGrpCPURunMinutesLimit", "AssocGrpMemRunMinutes", "AssocGrpNodeRunMinutes",
                 "AssocGrpBillingRunMinutes", "AssocGrpGRESRunMinutes", "AssocGrpLicenseRunMinutes",
                 "AssocGrpUnknownRunMinutes"},
     .read = read_run_minutes,
     .try_submission = try_minutes,
     .only_nearest_refuses = true,
     .eases_with_time = true},
};

}  // namespace

extern const LimitKind tres_run_minutes_limit{.family = tres_run_minutes_family,
                                              .family_size = std::size(tres_run_minutes_family)};

}  // namespace confc::scheduling
