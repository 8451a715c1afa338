#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// How many jobs may run: GrpJobs, MaxJobs, MaxJobsPerAccount and MaxJobsPerUser.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

LimitReading read_running_jobs(const LimitInForce& limit, const JobAmounts& /*job*/) {
  return {limit.usage->running, 1, limit.usage->running >= limit.value};
}

constexpr AccountingLimit running_jobs_family[] = {
    {.attribute = Attribute::grp_jobs,
     .scope = LimitScope::qos,
     .order = {.before_selection = 10},
     .reasons = {"QOSGrpJobsLimit"},
     .read = read_running_jobs},
    {.attribute = Attribute::max_jobs_per_account,
     .scope = LimitScope::qos_per_account,
     .order = {.before_selection = 30},
     .reasons = {"MaxJobsPerAccount"},
     .read = read_running_jobs},
    {.attribute = Attribute::max_jobs_per_user,
     .scope = LimitScope::qos_per_user,
     .order = {.before_selection = 40},
     .reasons = {"QOSMaxJobsPerUserLimit"},
     .read = read_running_jobs},
    {.attribute = Attribute::grp_jobs,
     .scope = LimitScope::account_tree,
     .order = {.before_selection = 10},
     .reasons = {"AssocGrpJobsLimit"},
     .read = read_running_jobs},
    {.attribute = Attribute::max_jobs,
     .scope = LimitScope::association,
     .order = {.before_selection = 30},
     .reasons = {"AssocMaxJobsLimit"},
     .read = read_running_jobs,
     .gives_way_to = {Attribute::max_jobs_per_account, Attribute::max_jobs_per_user}},
};

}  // namespace

extern const LimitKind running_jobs_limit{.family = running_jobs_family,
                                          .family_size = std::size(running_jobs_family)};

}  // namespace confc::scheduling
