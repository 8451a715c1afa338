#include "scheduler/accounting/accounting_limit.h"

#include <algorithm>

namespace confc::scheduling {

// Slurm takes a job that has no time limit yet for one that runs for ever.
Count JobAmounts::minutes() const {
  constexpr std::uint64_t for_ever = UINT32_MAX;
  const std::uint64_t plain = time.source == JobTime::Source::partition ? for_ever : time.minutes;
  return static_cast<Count>(std::min<double>(static_cast<double>(std::min(plain, for_ever)) * time_factor,
                                             static_cast<double>(for_ever)));
}

bool LimitTrial::fit_time(Count longest) {
  const auto allowed = static_cast<std::uint64_t>(longest);
  if (job.time.source == JobTime::Source::partition) {
    job.time = {allowed == 0 ? partition_max_time : allowed, JobTime::Source::limit};
  } else if (job.time.source == JobTime::Source::limit) {
    job.time.minutes = std::min(job.time.minutes, allowed);
  }
  return job.time.minutes > allowed;
}

std::optional<LimitReading> try_amount(const LimitInForce& limit, LimitTrial& trial) {
  if (!trial.is_strict) return std::nullopt;
  const LimitReading reading =
      limit.limit->counts_others
          ? LimitReading{0, trial.job.tres[limit.tres], trial.job.tres[limit.tres] > limit.value}
          : limit.read(trial.job);
  return reading.is_broken ? std::optional(reading) : std::nullopt;
}

std::optional<LimitReading> try_minutes(const LimitInForce& limit, LimitTrial& trial) {
  const Count count = trial.job.tres[limit.tres];
  if (!trial.is_strict || count == 0 || !trial.fit_time(limit.value / count)) return std::nullopt;
  return LimitReading{0, trial.job.tres_minutes(limit.tres), true};
}

}  // namespace confc::scheduling
