#include <algorithm>
#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// Time, whatever the job's size: MaxWall bounds each job, and GrpWall is a budget. Either gives its value to
// a job that has no time limit.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

// A time limit that another limit gave the job is taken to be cut to this one.
Count minutes_under(const LimitInForce& limit, const JobAmounts& job) {
  JobAmounts cut = job;
  if (job.time.source != JobTime::Source::asked) {
    const std::uint64_t own = job.time.source == JobTime::Source::limit ? job.time.minutes : unlimited;
    cut.time = {std::min(own, static_cast<std::uint64_t>(limit.cuts_time_to.value_or(limit.value)))};
  }
  return cut.minutes();
}

LimitReading read_job_wall(const LimitInForce& limit, const JobAmounts& job) {
  const Count asked = minutes_under(limit, job);
  return {0, asked, asked > limit.value};
}

LimitReading read_wall_budget(const LimitInForce& limit, const JobAmounts& job) {
  const Count used = limit.usage->wall.minutes();
  const Count asked = minutes_under(limit, job);
  return {used, asked, used >= limit.value || (job.is_safe && used + asked > limit.value)};
}

std::optional<LimitReading> try_wall(const LimitInForce& limit, LimitTrial& trial) {
  // Without DenyOnLimit, an association shortens no time limit that the job has by now.
  const bool has_time = trial.job.time.source != JobTime::Source::partition;
  if (!trial.is_strict && has_time && !limit.is_of_qos()) return std::nullopt;
  if (!trial.fit_time(limit.value) || !trial.is_strict) return std::nullopt;
  return LimitReading{0, trial.job.minutes(), true};
}

constexpr AccountingLimit wall_time_family[] = {
    {.attribute = Attribute::max_wall,
     .scope = LimitScope::qos,
     .order = {.on_submission = 90, .before_selection = 50},
     .reasons = {"QOSMaxWallDurationPerJobLimit"},
     .read = read_job_wall,
     .try_submission = try_wall,
     .counts_others = false},
    {.attribute = Attribute::grp_wall,
     .scope = LimitScope::qos,
     .order = {.on_submission = 100, .before_selection = 20},
     .reasons = {"QOSGrpWallLimit"},
     .read = read_wall_budget,
     .try_submission = try_wall,
     .is_budget = true},
    {.attribute = Attribute::max_wall,
     .scope = LimitScope::association,
     .order = {.on_submission = 100, .before_selection = 40},
     .reasons = {"AssocMaxWallDurationPerJobLimit"},
     .read = read_job_wall,
     .try_submission = try_wall,
     .counts_others = false},
    {.attribute = Attribute::grp_wall,
     .scope = LimitScope::account_tree,
     .order = {.on_submission = 50, .before_selection = 20},
     .reasons = {"AssocGrpWallLimit"},
     .read = read_wall_budget,
     .try_submission = try_wall,
     .only_nearest_refuses = true,
     .is_budget = true},
};

}  // namespace

extern const LimitKind wall_time_limit{.family = wall_time_family,
                                       .family_size = std::size(wall_time_family)};

}  // namespace confc::scheduling
