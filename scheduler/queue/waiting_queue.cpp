#include "scheduler/queue/waiting_queue.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace confc::scheduling {
namespace {

// Lets a sorted set be searched for the first entry of which a condition no longer holds.
template <typename Condition>
struct FirstWithout {
  Condition holds;
  friend bool operator<(const QueueEntry& entry, const FirstWithout& bound) { return bound.holds(entry); }
};

}  // namespace

WaitingQueue::WaitingQueue(const Scheduler& scheduler, const JobTable& jobs, const Priorities& priorities)
    : jobs_(jobs),
      priorities_(priorities),
      ageing_(priorities.ageing()),
      age_rate_(ageing_.weight / static_cast<double>(ageing_.max_age)),
      groups_(2 * scheduler.line_count()),
      occupied_groups_(groups_.size()),
      skipped_in_(scheduler.line_count()) {}

// Slurm's priorities are whole numbers from 1 up, so jobs that differ by less stay in the order of
// submission. The owner's points are taken for that rounding as they were when the job came.
QueueEntry WaitingQueue::lane_entry(const JobRecord& record, const PartitionCandidate& candidate,
                                    const Membership& member) const {
  constexpr double first_under_basic = 0xffff0000;
  QueueEntry entry{.rank = candidate.rank, .order = record.order, .candidate = &candidate};
  if (record.admitted && record.admitted->priority) {
    entry.priority = *record.admitted->priority - (priorities_.is_multifactor() ? 0 : first_under_basic);
    return entry;
  }
  double fixed = std::floor(priorities_.of_job(*record.owner, candidate) + member.owner_points) - record.nice;
  if (priorities_.is_multifactor() && age_rate_ == 0 && !priorities_.ranks_owners())
    fixed = std::max(fixed, 1.0);
  const double age = member.old ? ageing_.weight : -age_rate_ * static_cast<double>(member.since);
  entry.priority = fixed - std::floor(member.owner_points) + age;
  return entry;
}

double WaitingQueue::owner_points(const JobRecord& record, const PartitionCandidate& candidate) const {
  return record.admitted && record.admitted->priority ? 0 : priorities_.of_owner(*record.owner, candidate);
}

double WaitingQueue::full_priority(double in_lane, double owner_points, bool is_ageing) const {
  return in_lane + std::floor(owner_points) + (is_ageing ? age_rate_ * static_cast<double>(now_) : 0);
}

QueueEntry WaitingQueue::entry_for(const JobOwner& owner, std::int64_t nice,
                                   const PartitionCandidate& candidate) const {
  const JobRecord record{.owner = &owner, .order = ~0U, .nice = static_cast<std::int32_t>(nice)};
  const double points = owner_points(record, candidate);
  QueueEntry entry = lane_entry(record, candidate, {.since = now_, .owner_points = points});
  entry.priority = full_priority(entry.priority, points, true);
  return entry;
}

void WaitingQueue::entries_of(JobIndex job, std::vector<QueueEntry>& entries) const {
  const JobRecord& record = jobs_[job];
  entries.clear();
  for (const PartitionCandidate& candidate : record.admitted->candidates) {
    if (candidate.barred != PendingReason::none) continue;
    QueueEntry& entry = entries.emplace_back(lane_entry(record, candidate, members_[job]));
    entry.priority = full_priority(entry.priority, owner_points(record, candidate), !members_[job].old);
    entry.job = job;
  }
  if (entries.size() > 1) std::sort(entries.begin(), entries.end());
}

void WaitingQueue::put_in_order(LaneGroup& group, OwnerLane& lane) const {
  QueueEntry first = *lane.jobs.begin();
  lane.owner_points = owner_points(jobs_[first.job], *first.candidate);
  first.priority += std::floor(lane.owner_points);
  lane.place = group.order.emplace(first, &lane).first;
}

void WaitingQueue::file(JobIndex job, bool in) {
  const JobRecord& record = jobs_[job];
  Membership& member = members_[job];
  member.filed = in;
  for (const PartitionCandidate& candidate : record.admitted->candidates) {
    if (candidate.barred != PendingReason::none) continue;
    QueueEntry entry = lane_entry(record, candidate, member);
    entry.job = job;
    const std::uint32_t index = 2 * candidate.line + (member.old ? 1 : 0);
    LaneGroup& group = groups_[index];
    OwnerLane& lane =
        group.lanes[priorities_.ranks_owners() && !record.admitted->priority ? record.owner : nullptr];
    lane.is_ageing = !member.old;

    const bool is_first = lane.jobs.empty() || !(*lane.jobs.begin() < entry);
    if (is_first && !lane.jobs.empty()) group.order.erase(lane.place);
    if (in) {
      lane.jobs.insert(lane.jobs.end(), entry);
    } else {
      lane.jobs.erase(is_first ? lane.jobs.begin() : lane.jobs.find(entry));
    }
    if (is_first && !lane.jobs.empty()) put_in_order(group, lane);
    occupied_groups_.set(index, !group.order.empty());
  }
}

void WaitingQueue::add(JobIndex job, SimTime since) {
  drop_removed();
  if (members_.size() < jobs_.size()) members_.resize(jobs_.size());
  const JobRecord& record = jobs_[job];
  // A priority that was set outright does not age.
  members_[job] = {.since = since,
                   .owner_points = owner_points(record, record.admitted->candidates.front()),
                   .present = true,
                   .old = record.admitted->priority.has_value()};
  ++size_;
  added_.push_back(job);
  if (age_rate_ > 0 && !members_[job].old) young_.emplace(since, job);
}

void WaitingQueue::withdraw(JobIndex job) {
  remove(job);
  drop_removed();
}

void WaitingQueue::remove(JobIndex job) {
  if (!contains(job)) return;
  members_[job].present = false;
  --size_;
  if (members_[job].filed) removed_.push_back(job);
}

void WaitingQueue::drop_removed() {
  for (const JobIndex job : removed_) file(job, false);
  removed_.clear();
}

void WaitingQueue::catch_up() {
  drop_removed();
  for (const JobIndex job : added_) {
    if (members_[job].present && !members_[job].filed) file(job, true);
  }
  added_.clear();
}

void WaitingQueue::advance(SimTime now) {
  now_ = now;
  for (; !young_.empty() && young_.top().first + ageing_.max_age <= now; young_.pop()) {
    const auto [since, job] = young_.top();
    Membership& member = members_[job];
    if (!member.present || member.since != since || member.old) continue;
    if (member.filed) file(job, false);
    member.old = true;
    file(job, true);
  }
}

void WaitingQueue::rank_owners_again() {
  for (const std::uint32_t index : occupied_groups_) {
    LaneGroup& group = groups_[index];
    for (const auto& [first, lane] : std::exchange(group.order, {})) put_in_order(group, *lane);
  }
}

bool WaitingQueue::LaneCursor::operator<(const LaneCursor& other) const {
  return std::tie(at->rank, priority, other.at->order, other.at->candidate) <
         std::tie(other.at->rank, other.priority, at->order, at->candidate);
}

void WaitingQueue::push_cursor(const OwnerLane& lane, LaneJobs::const_iterator at) {
  if (at == lane.jobs.end()) return;
  cursors_.push_back({full_priority(at->priority, lane.owner_points, lane.is_ageing), &lane, at});
  std::push_heap(cursors_.begin(), cursors_.end());
}

void WaitingQueue::begin_walk() {
  catch_up();
  ++walk_;
  cursors_.clear();
  has_every_lane_ = !priorities_.ranks_owners();
  for (const std::uint32_t index : occupied_groups_) {
    const OwnerLane& lane = *groups_[index].order.begin()->second;
    push_cursor(lane, lane.jobs.begin());
  }
}

void WaitingQueue::begin_walk_at(const QueueEntry& first) {
  catch_up();
  ++walk_;
  cursors_.clear();
  has_every_lane_ = true;
  for (const std::uint32_t index : occupied_groups_) {
    for (const auto& placed : groups_[index].order) {
      const OwnerLane& lane = *placed.second;
      const auto is_ahead = [&](QueueEntry entry) {
        entry.priority = full_priority(entry.priority, lane.owner_points, lane.is_ageing);
        return entry < first;
      };
      push_cursor(lane, lane.jobs.lower_bound(FirstWithout<decltype(is_ahead)>{is_ahead}));
    }
  }
}

const QueueEntry* WaitingQueue::next() {
  while (!cursors_.empty()) {
    std::pop_heap(cursors_.begin(), cursors_.end());
    const auto [priority, lane, at] = cursors_.back();
    cursors_.pop_back();
    const std::uint32_t line = at->candidate->line;
    if (skipped_in_[line] == walk_) continue;
    push_cursor(*lane, std::next(at));
    if (!has_every_lane_ && at == lane->jobs.begin()) {
      const auto following = std::next(lane->place);
      if (following != groups_[2 * line + (lane->is_ageing ? 0 : 1)].order.end())
        push_cursor(*following->second, following->second->jobs.begin());
    }
    if (!removed_.empty() && !members_[at->job].present) continue;
    current_ = *at;
    current_.priority = priority;
    return &current_;
  }
  return nullptr;
}

}  // namespace confc::scheduling
