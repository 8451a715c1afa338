#include "scheduler/queue/qos_precedence.h"

#include <algorithm>
#include <utility>

#include "scheduler/accounting/cluster_policy.h"

namespace confc::scheduling {

QosPrecedence::QosPrecedence(const Scheduler& scheduler) {
  if (scheduler.cluster().plugins.preempt != PreemptPlugin::qos) return;
  const std::vector<QosRules>& all = scheduler.policy().accounts.qos;
  class_of_qos_.resize(all.size());
  const auto class_for = [&](QosId qos) {
    if (class_of_qos_[qos] == 0) {
      class_of_qos_[qos] = class_count();
      classes_.emplace_back();
    }
    return class_of_qos_[qos];
  };
  for (const QosRules& qos : all) {
    for (const QosId victim : qos.preempts) {
      if (victim == qos.id) continue;
      const std::uint32_t theirs = class_for(victim);
      const std::uint32_t own = class_for(qos.id);
      classes_[own].victims.push_back(theirs);
    }
  }
}

void QosPrecedence::count_waiting(std::uint32_t of_class, int jobs) {
  QosClass& own = classes_[of_class];
  const bool was_absent = own.waiting == 0;
  own.waiting += jobs;
  classes_waiting_ += (was_absent ? 1 : 0) - (own.waiting == 0 ? 1 : 0);
  is_stale_ |= !own.victims.empty() && (was_absent || own.waiting == 0);
}

bool QosPrecedence::is_loose() const {
  if (classes_waiting_ < 3) return false;
  const auto outranks = [&](std::uint32_t one, std::uint32_t other) {
    return one == other || std::ranges::count(classes_[one].victims, other) > 0;
  };
  std::vector<std::uint32_t> waiting;
  for (std::uint32_t each = 0; each < class_count(); ++each) {
    if (classes_[each].waiting > 0) waiting.push_back(each);
  }
  for (const std::uint32_t high : waiting) {
    for (const std::uint32_t low : classes_[high].victims) {
      const auto is_apart = [&](std::uint32_t third) {
        return !outranks(high, third) && !outranks(third, low);
      };
      if (classes_[low].waiting > 0 && std::ranges::any_of(waiting, is_apart)) return true;
    }
  }
  return false;
}

bool QosPrecedence::rank_again() {
  is_stale_ = false;
  std::vector<std::uint32_t> ranks(classes_.size(), highest_preemption_rank);
  for (bool has_fallen = true; std::exchange(has_fallen, false);) {
    for (std::size_t own = 0; own < classes_.size(); ++own) {
      if (classes_[own].waiting == 0 || ranks[own] == 0) continue;
      for (const std::uint32_t victim : classes_[own].victims) {
        has_fallen |= ranks[victim] >= ranks[own];
        ranks[victim] = std::min(ranks[victim], ranks[own] - 1);
      }
    }
  }
  bool has_moved = false;
  for (std::size_t at = 0; at < classes_.size(); ++at)
    has_moved |= std::exchange(classes_[at].rank, ranks[at]) != ranks[at] && classes_[at].waiting > 0;
  return has_moved;
}

}  // namespace confc::scheduling
