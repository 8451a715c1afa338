#include "scheduler/queue/holds.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {

void HoldBook::add(JobIndex job, const JobRecord& record, SimTime now) {
  const SimTime seconds = now - std::max(record.held_since, counts_from_);
  if (seconds <= 0) return;
  const LimitInForce& limit = *record.limit;
  const auto [entry, is_new] = totals_.try_emplace({limit.limit, limit.holder, limit.tres});
  HoldTotal& total = entry->second;
  if (is_new) {
    total.held.reason = limit.reason();
    total.held.holder = limit.is_of_qos()
                            ? "QOS " + policy_.accounts.qos[limit.holder].name()
                            : to_string(policy_.accounts.associations[limit.holder].source->key);
  }
  total.held.seconds += seconds;
  if (total.jobs.empty() || total.jobs.back() != job) total.jobs.push_back(job);
}

std::vector<HeldTime> HoldBook::totals() && {
  std::vector<HeldTime> all;
  for (auto& [key, total] : totals_) {
    std::ranges::sort(total.jobs);
    total.held.jobs =
        static_cast<std::uint32_t>(std::ranges::unique(total.jobs).begin() - total.jobs.begin());
    all.push_back(std::move(total.held));
  }
  std::ranges::sort(all, [](const HeldTime& one, const HeldTime& other) {
    return std::tie(other.seconds, one.reason, one.holder) <
           std::tie(one.seconds, other.reason, other.holder);
  });
  return all;
}

}  // namespace confc::scheduling
