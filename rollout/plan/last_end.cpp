#include "rollout/plan/last_end.h"

#include <algorithm>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::rollout {

std::string in_words(Seconds time) {
  if (time < Seconds{120}) return fmt::format("{} s", time.count());
  const auto minutes = std::chrono::ceil<std::chrono::minutes>(time).count();
  if (minutes < 120) return fmt::format("{} min", minutes);
  return minutes < 48 * 60 ? fmt::format("{} h {} min", minutes / 60, minutes % 60)
                           : fmt::format("{} days {} h", minutes / 1440, minutes % 1440 / 60);
}

std::string LastEnd::describe() const {
  std::string text;
  if (within) {
    text = fmt::format("The last to end is job {}, by {:%Y-%m-%d %H:%M} UTC at the latest, in {}.",
                       printable(job), fmt::gmtime(static_cast<std::time_t>(time)), in_words(*within));
  } else if (!job.empty()) {
    text = fmt::format("Job {} has no time limit, so it need never end.", printable(job));
  }
  if (pending == 0) return text;
  return fmt::format("{}{}{} must still start, and then end.", text, text.empty() ? "" : " ",
                     counted(pending, "waiting job"));
}

LastEnd last_end_of(std::span<const JobRisk> risks, std::uint64_t now) {
  LastEnd last;
  for (const JobRisk& risk : risks) {
    const LiveJob& job = risk.job;
    if (!risk.can_drain) continue;
    if (job.pending()) ++last.pending;
    const std::uint64_t end = job.time_limit == unlimited || job.end_time == 0 ? UINT64_MAX : job.end_time;
    if (!job.running() || end <= last.time) continue;
    last.job = job.shown_id;
    last.time = end;
  }
  if (!last.job.empty() && last.time != UINT64_MAX)
    last.within = Seconds{last.time - std::min(now, last.time)};
  return last;
}

}  // namespace confc::rollout
