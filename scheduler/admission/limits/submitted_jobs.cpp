#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// How many jobs may wait or run: GrpSubmitJobs, and MaxSubmitJobs in its three forms. Each task of an array
// counts, and a job too many is always rejected.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

LimitReading read_submitted_jobs(const LimitInForce& limit, const JobAmounts& job) {
  return {limit.usage->submitted, job.tasks, limit.usage->submitted + job.tasks > limit.value};
}

std::optional<LimitReading> try_one_more(const LimitInForce& limit, LimitTrial& trial) {
  const LimitReading reading = read_submitted_jobs(limit, trial.job);
  return reading.is_broken ? std::optional(reading) : std::nullopt;
}

constexpr AccountingLimit submitted_jobs_family[] = {
    {.attribute = Attribute::grp_submit_jobs,
     .scope = LimitScope::qos,
     .order = {.on_submission = 30},
     .reasons = {"QOSGrpSubmitJobsLimit"},
     .read = read_submitted_jobs,
     .try_submission = try_one_more},
    {.attribute = Attribute::max_submit_jobs_per_account,
     .scope = LimitScope::qos_per_account,
     .order = {.on_submission = 130},
     .reasons = {"MaxSubmitJobsPerAccount"},
     .read = read_submitted_jobs,
     .try_submission = try_one_more},
    {.attribute = Attribute::max_submit_jobs_per_user,
     .scope = LimitScope::qos_per_user,
     .order = {.on_submission = 140},
     .reasons = {"QOSMaxSubmitJobPerUserLimit"},
     .read = read_submitted_jobs,
     .try_submission = try_one_more},
    {.attribute = Attribute::grp_submit_jobs,
     .scope = LimitScope::account_tree,
     .order = {.on_submission = 20},
     .reasons = {"AssocGrpSubmitJobsLimit"},
     .read = read_submitted_jobs,
     .try_submission = try_one_more},
    {.attribute = Attribute::max_submit_jobs,
     .scope = LimitScope::association,
     .order = {.on_submission = 80},
     .reasons = {"AssocMaxSubmitJobLimit"},
     .read = read_submitted_jobs,
     .try_submission = try_one_more,
     .gives_way_to = {Attribute::max_submit_jobs_per_account, Attribute::max_submit_jobs_per_user}},
};

}  // namespace

extern const LimitKind submitted_jobs_limit{.family = submitted_jobs_family,
                                            .family_size = std::size(submitted_jobs_family)};

}  // namespace confc::scheduling
