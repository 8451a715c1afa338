#include "scheduler/queue/waiting_queue.h"

#include <algorithm>
#include <array>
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

bool has_set_priority(const JobRecord& record) { return record.admitted && record.admitted->priority; }

}  // namespace

WaitingQueue::WaitingQueue(const Scheduler& scheduler, const JobTable& jobs, const Priorities& priorities,
                           LaneKind lanes)
    : jobs_(jobs),
      priorities_(priorities),
      lane_kind_(std::max(lanes, priorities.ranks_owners() ? LaneKind::owner : LaneKind::line)),
      ageing_(priorities.ageing()),
      age_rate_(ageing_.weight / static_cast<double>(ageing_.max_age)),
      precedence_(scheduler),
      groups_(2 * std::size_t{scheduler.line_count()} * precedence_.class_count()),
      occupied_groups_(groups_.size()),
      skipped_in_(scheduler.line_count()) {}

// Slurm's priorities are whole numbers from 1 up, so jobs that differ by less stay in the order of
// submission. The owner's points are taken for that rounding as they were when the job came.
QueueEntry WaitingQueue::lane_entry(const JobRecord& record, const PartitionCandidate& candidate,
                                    const Membership& member) const {
  constexpr double first_under_basic = 0xffff0000;
  constexpr std::uint64_t year = 365 * 1440;  // stands for no time limit
  QueueEntry entry{.rank = candidate.rank,
                   .order = record.order,
                   .candidate = &candidate,
                   .minutes = static_cast<std::uint32_t>(
                       std::min({candidate.time_limit, std::uint64_t{record.time_min}, year})),
                   .is_task = record.is_task};
  if (has_set_priority(record)) {
    entry.priority = *record.admitted->priority - (priorities_.is_multifactor() ? 0 : first_under_basic);
    return entry;
  }
  double fixed = std::floor(priorities_.of_job(*record.owner, candidate) + member.owner_points) - record.nice;
  if (priorities_.is_multifactor() && age_rate_ == 0 && !priorities_.ranks_owners())
    fixed = std::max(fixed, 1.0);
  entry.priority = fixed - std::floor(member.owner_points);
  if (member.phase == AgePhase::growing) entry.priority -= age_rate_ * static_cast<double>(member.since);
  if (member.phase == AgePhase::full) entry.priority += ageing_.weight;
  return entry;
}

double WaitingQueue::owner_points(const JobRecord& record, const PartitionCandidate& candidate) const {
  return has_set_priority(record) ? 0 : priorities_.of_owner(*record.owner, candidate);
}

double WaitingQueue::full_priority(double in_lane, double owner_points, bool is_ageing) const {
  return in_lane + std::floor(owner_points) +
         (is_ageing ? age_rate_ * static_cast<double>(calculated_at_) : 0);
}

QueueEntry WaitingQueue::entry_for(const JobOwner& owner, std::int64_t nice,
                                   const PartitionCandidate& candidate) const {
  const JobRecord record{.owner = &owner, .order = ~0U, .nice = static_cast<std::int32_t>(nice)};
  const double points = owner_points(record, candidate);
  QueueEntry entry = lane_entry(record, candidate, {.owner_points = points});
  entry.priority = full_priority(entry.priority, points, false);
  entry.rank = rank_of(candidate);
  return entry;
}

void WaitingQueue::entries_of(JobIndex job, std::vector<QueueEntry>& entries) const {
  const JobRecord& record = jobs_[job];
  const Membership& member = members_[job];
  entries.clear();
  for (const PartitionCandidate& candidate : record.admitted->candidates) {
    if (candidate.barred != PendingReason::none) continue;
    QueueEntry& entry = entries.emplace_back(lane_entry(record, candidate, member));
    entry.priority =
        full_priority(entry.priority, owner_points(record, candidate), member.phase == AgePhase::growing);
    entry.rank = precedence_.rank(class_of(job), candidate.rank);
    entry.job = job;
  }
  if (entries.size() > 1) std::sort(entries.begin(), entries.end());
}

void WaitingQueue::file(JobIndex job, bool in) {
  const JobRecord& record = jobs_[job];
  Membership& member = members_[job];
  member.filed = in;
  const bool is_ageing = member.phase == AgePhase::growing;
  const std::uint32_t of_class = class_of(job);
  const JobOwner* owner = priorities_.ranks_owners() && !has_set_priority(record) ? record.owner : nullptr;
  for (const PartitionCandidate& candidate : record.admitted->candidates) {
    if (candidate.barred != PendingReason::none) continue;
    QueueEntry entry = lane_entry(record, candidate, member);
    entry.job = job;
    const void* key = lane_kind_ == LaneKind::owner ? record.owner : nullptr;
    if (lane_kind_ == LaneKind::request || (key && has_set_priority(record))) key = &candidate;
    const std::uint32_t index =
        2 * (candidate.line * precedence_.class_count() + of_class) + (is_ageing ? 0 : 1);
    LaneGroup& group = groups_[index];
    if (in) {
      group.insert(key, entry, owner, owner_points(record, candidate),
                   {index, candidate.line, of_class, is_ageing});
      ++by_minutes_[entry.minutes];
    } else {
      group.erase(key, entry);
      if (const auto same = by_minutes_.find(entry.minutes); --same->second == 0) by_minutes_.erase(same);
    }
    occupied_groups_.set(index, !group.heads().empty());
  }
}

// A priority that was set outright does not age.
WaitingQueue::AgePhase WaitingQueue::phase_of(JobIndex job) const {
  if (!ages() || age(job) == 0 || has_set_priority(jobs_[job])) return AgePhase::none;
  return age(job) < ageing_.max_age ? AgePhase::growing : AgePhase::full;
}

void WaitingQueue::note_phase(JobIndex job) {
  Membership& member = members_[job];
  member.phase = phase_of(job);
  if (member.phase == AgePhase::growing) young_.emplace(member.since, job);
  if (ages() && member.since != never && age(job) == 0) ageless_.push_back(job);
}

void WaitingQueue::add(JobIndex job, SimTime since) {
  drop_removed();
  if (members_.size() < jobs_.size()) members_.resize(jobs_.size());
  const JobRecord& record = jobs_[job];
  members_[job] = {.since = since,
                   .owner_points = owner_points(record, record.admitted->candidates.front()),
                   .present = true};
  note_phase(job);
  ++size_;
  precedence_.count_waiting(class_of(job), +1);
  added_.push_back(job);
}

void WaitingQueue::let_age(JobIndex job, SimTime since) {
  members_[job].since = since;
  ageless_.push_back(job);
}

void WaitingQueue::withdraw(JobIndex job) {
  remove(job);
  drop_removed();
}

void WaitingQueue::remove(JobIndex job) {
  if (!contains(job)) return;
  members_[job].present = false;
  --size_;
  precedence_.count_waiting(class_of(job), -1);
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
  precedence_.refresh();
}

void WaitingQueue::change_phase(JobIndex job) {
  const bool was_filed = members_[job].filed;
  if (was_filed) file(job, false);
  note_phase(job);
  if (was_filed) file(job, true);
}

void WaitingQueue::calculate_ages(SimTime time) {
  calculated_at_ = time;
  for (const JobIndex job : std::exchange(ageless_, {})) {
    if (members_[job].present && members_[job].phase == AgePhase::none) change_phase(job);
  }
  for (; !young_.empty() && young_.top().first + ageing_.max_age <= time; young_.pop()) {
    const auto [since, job] = young_.top();
    const Membership& member = members_[job];
    if (member.present && member.since == since && member.phase == AgePhase::growing) change_phase(job);
  }
}

void WaitingQueue::rank_owners_again() {
  if (!priorities_.ranks_owners()) return;
  for (const std::uint32_t index : occupied_groups_) {
    groups_[index].rank_again([&](const JobOwner& owner, const PartitionCandidate& candidate) {
      return priorities_.of_owner(owner, candidate);
    });
  }
}

bool WaitingQueue::LaneCursor::operator<(const LaneCursor& other) const {
  if (rank != other.rank) return rank < other.rank;
  if (priority != other.priority) return priority < other.priority;
  return order != other.order ? order > other.order : at->candidate > other.at->candidate;
}

WaitingQueue::LaneCursor WaitingQueue::cursor_at(OwnerLane& lane, double owner_points,
                                                 LaneJobs::const_iterator at) const {
  return {full_priority(at->priority, owner_points, lane.home.is_ageing),
          owner_points,
          &lane,
          at,
          precedence_.rank(lane.home.precedence, at->rank),
          at->order};
}

void WaitingQueue::push_cursor(OwnerLane& lane, double owner_points, LaneJobs::const_iterator at) {
  if (at == lane.jobs.end()) return;
  cursors_.push_back(cursor_at(lane, owner_points, at));
  std::push_heap(cursors_.begin(), cursors_.end());
}

void WaitingQueue::push_head(const LaneGroup::LaneHead& head, const LaneHome& home) {
  // Its turn comes soon, and with many owners none of this is in the CPU's cache.
  for (const void* soon : std::array<const void*, 5>{head.lane, &*head.begin, head.first.candidate,
                                                     &jobs_[head.first.job], &members_[head.first.job]})
    __builtin_prefetch(soon);
  cursors_.push_back({full_priority(head.own_points, head.owner_points, home.is_ageing), head.owner_points,
                      head.lane, head.begin, precedence_.rank(home.precedence, head.first.rank),
                      head.first.order});
  std::push_heap(cursors_.begin(), cursors_.end());
}

void WaitingQueue::begin_walk() {
  catch_up();
  ++walk_;
  cursors_.clear();
  last_ = {};
  has_every_lane_ = lane_kind_ == LaneKind::line;
  for (const std::uint32_t index : occupied_groups_) {
    const LaneGroup::LaneHead& head = groups_[index].heads().front();
    push_head(head, head.lane->home);
  }
}

void WaitingQueue::begin_walk_at(const QueueEntry& first) {
  catch_up();
  ++walk_;
  cursors_.clear();
  last_ = {};
  has_every_lane_ = true;
  for (const std::uint32_t index : occupied_groups_) {
    for (const LaneGroup::LaneHead& head : groups_[index].heads()) {
      const auto is_ahead = [&](QueueEntry entry) {
        entry.priority = full_priority(entry.priority, head.owner_points, head.lane->home.is_ageing);
        entry.rank = precedence_.rank(head.lane->home.precedence, entry.rank);
        return entry < first;
      };
      push_cursor(*head.lane, head.owner_points,
                  head.lane->jobs.lower_bound(FirstWithout<decltype(is_ahead)>{is_ahead}));
    }
  }
}

// What follows an entry joins the walk only when that goes on, since most walks end at their first. Returns
// whether the next of all is in the same lane, as it mostly is, and is now `last_`.
bool WaitingQueue::follow_last() {
  OwnerLane& lane = *last_.lane;
  if (skipped_in_[lane.home.line] == walk_) return false;
  if (!has_every_lane_ && last_.at == lane.jobs.begin()) {
    for (const LaneGroup::LaneHead& head : groups_[lane.home.group].heads_after(lane))
      push_head(head, lane.home);
  }
  if (lane.skipped_in == walk_ || ++last_.at == lane.jobs.end()) return false;
  last_ = cursor_at(lane, last_.owner_points, last_.at);
  if (cursors_.empty() || cursors_.front() < last_) return true;
  cursors_.push_back(last_);
  std::push_heap(cursors_.begin(), cursors_.end());
  return false;
}

const QueueEntry* WaitingQueue::next() {
  while (true) {
    if (!last_.lane || !follow_last()) {
      last_.lane = nullptr;
      if (cursors_.empty()) return nullptr;
      std::pop_heap(cursors_.begin(), cursors_.end());
      last_ = cursors_.back();
      cursors_.pop_back();
    }
    if (skipped_in_[last_.lane->home.line] == walk_ ||
        (!removed_.empty() && !members_[last_.at->job].present))
      continue;
    current_ = *last_.at;
    current_.priority = last_.priority;
    current_.rank = last_.rank;
    return &current_;
  }
}

}  // namespace confc::scheduling
