#include "scheduler/queue/waiting_queue.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace confc::scheduling {

WaitingQueue::WaitingQueue(const Scheduler& scheduler, const ScheduleSettings& settings,
                           std::size_t job_count)
    : scheduler_(scheduler),
      settings_(settings),
      age_rate_(settings.priority.age_weight / static_cast<double>(settings.priority.max_age)),
      members_(job_count),
      lanes_(2 * settings.partitions.size()),
      occupied_lanes_(lanes_.size()),
      skipped_in_(settings.partitions.size()) {
  for (const NodeGroup& group : scheduler.cluster().groups) {
    total_cpus_ += static_cast<double>(group.nodes.size()) * group.cpus;
  }
}

double WaitingQueue::size_factor(const PartitionCandidate& candidate) const {
  const double nodes =
      candidate.least_nodes / std::max(static_cast<double>(scheduler_.cluster().nodes.size()), 1.0);
  const double cpus = static_cast<double>(candidate.least_cpus) / std::max(total_cpus_, 1.0);
  const double minutes = std::max(static_cast<double>(candidate.time_limit), 1.0);
  const double size =
      std::min(settings_.priority.size_over_time ? std::max(nodes, cpus) / minutes : (nodes + cpus) / 2, 1.0);
  return settings_.priority.favor_small ? 1 - size : size;
}

void WaitingQueue::file(JobIndex job, bool in) {
  const Member& member = members_[job];
  for (const PartitionCandidate& candidate : member.admitted->candidates) {
    if (candidate.barred != PendingReason::none) continue;
    const double fixed = std::floor(settings_.partitions[candidate.partition].priority +
                                    settings_.priority.size_weight * size_factor(candidate)) -
                         member.nice;
    const double age =
        member.old ? settings_.priority.age_weight : -age_rate_ * static_cast<double>(member.since);
    const Waiting waiting{fixed + age, member.order, job, &candidate};
    const std::uint32_t lane = 2 * candidate.partition + (member.old ? 1 : 0);
    if (in) {
      lanes_[lane].insert(lanes_[lane].end(), waiting);
    } else {
      lanes_[lane].erase(waiting);
    }
    occupied_lanes_.set(lane, !lanes_[lane].empty());
  }
}

void WaitingQueue::add(JobIndex job, std::uint32_t order, const AdmittedJob& admitted, std::int64_t nice) {
  drop_removed();
  members_[job] = {&admitted, now_, static_cast<std::int32_t>(nice), order, true};
  ++size_;
  file(job, true);
  if (age_rate_ > 0) ageing_.emplace_back(now_, job);
}

void WaitingQueue::remove(JobIndex job) {
  if (!std::exchange(members_[job].present, false)) return;
  --size_;
  removed_.push_back(job);
}

void WaitingQueue::drop_removed() {
  for (const JobIndex job : removed_) file(job, false);
  removed_.clear();
}

void WaitingQueue::advance(SimTime now) {
  now_ = now;
  for (; !ageing_.empty() && ageing_.front().first + settings_.priority.max_age <= now; ageing_.pop_front()) {
    const auto [since, job] = ageing_.front();
    if (!members_[job].present || members_[job].since != since) continue;
    file(job, false);
    members_[job].old = true;
    file(job, true);
  }
}

bool WaitingQueue::Head::operator<(const Head& other) const {
  return std::tie(tier, priority, other.at->order, other.at->candidate) <
         std::tie(other.tier, other.priority, at->order, at->candidate);
}

void WaitingQueue::push_head(std::uint32_t lane, JobLane::const_iterator at) {
  if (at == lanes_[lane].end()) return;
  const double age = lane % 2 == 0 ? age_rate_ * static_cast<double>(now_) : 0;
  heads_.push_back({scheduler_.partition_tier(lane / 2), at->rank + age, lane, at});
  std::push_heap(heads_.begin(), heads_.end());
}

void WaitingQueue::begin_walk() {
  drop_removed();
  ++walk_;
  heads_.clear();
  for (const std::uint32_t lane : occupied_lanes_) push_head(lane, lanes_[lane].begin());
}

const Waiting* WaitingQueue::next() {
  while (!heads_.empty()) {
    std::pop_heap(heads_.begin(), heads_.end());
    const Head head = heads_.back();
    heads_.pop_back();
    if (skipped_in_[head.lane / 2] == walk_) continue;
    push_head(head.lane, std::next(head.at));
    if (removed_.empty() || contains(head.at->job)) return &*head.at;
  }
  return nullptr;
}

}  // namespace confc::scheduling
