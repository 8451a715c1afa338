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
  friend bool operator<(const FirstWithout& bound, const QueueEntry& entry) { return !bound.holds(entry); }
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
    if (!candidate.is_queued()) continue;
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
    if (!candidate.is_queued()) continue;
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
  if (members_.size() < jobs_.size()) {
    members_.resize(jobs_.size());
    present_.resize(jobs_.size());
  }
  const JobRecord& record = jobs_[job];
  members_[job] = {.since = since, .owner_points = owner_points(record, record.admitted->candidates.front())};
  present_[job] = true;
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
  present_[job] = false;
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
    if (present_[job] && !members_[job].filed) file(job, true);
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
    if (present_[job] && members_[job].phase == AgePhase::none) change_phase(job);
  }
  for (; !young_.empty() && young_.top().first + ageing_.max_age <= time; young_.pop()) {
    const auto [since, job] = young_.top();
    const Membership& member = members_[job];
    if (present_[job] && member.since == since && member.phase == AgePhase::growing) change_phase(job);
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

inline void WaitingQueue::rank_cursor(LaneCursor& cursor, const LaneHome& home, const QueueEntry& entry,
                                      double in_lane) const {
  cursor.priority = full_priority(in_lane, cursor.owner_points, home.is_ageing);
  cursor.rank = precedence_.rank(home.precedence, entry.rank);
}

inline WaitingQueue::LaneCursor& WaitingQueue::add_cursor(const LaneGroup::LaneHead& head,
                                                          LaneJobs::const_iterator at) {
  LaneCursor& cursor = cursors_.emplace_back();
  cursor.owner_points = head.owner_points;
  cursor.lane = head.lane;
  cursor.at = at;
  return cursor;
}

void WaitingQueue::push_head(const LaneGroup::LaneHead& head, const LaneHome& home) {
  // Its turn comes soon, and with many owners none of this is in the CPU's cache.
  for (const void* soon :
       std::array<const void*, 4>{head.lane, head.stored, head.first.candidate, &jobs_[head.first.job]})
    __builtin_prefetch(soon);
  LaneCursor& cursor = add_cursor(head, head.begin);
  cursor.leads_others = true;
  rank_cursor(cursor, home, head.first, head.own_points);
  merge_.add(LaneMerge::LaneTurn::of(cursor.rank, cursor.priority, head.first, cursors_.size() - 1));
}

void WaitingQueue::reset_walk() {
  catch_up();
  ++walk_;
  cursors_.clear();
  merge_.clear();
  last_.reset();
}

void WaitingQueue::begin_walk() {
  reset_walk();
  for (const std::uint32_t index : occupied_groups_) {
    const LaneGroup::LaneHead& head = groups_[index].heads().front();
    push_head(head, head.lane->home);
  }
}

void WaitingQueue::begin_walk_at(const QueueEntry& first) {
  reset_walk();
  for (const std::uint32_t index : occupied_groups_) {
    for (const LaneGroup::LaneHead& head : groups_[index].heads()) {
      const LaneHome& home = head.lane->home;
      const auto is_ahead = [&](QueueEntry entry) {
        entry.priority = full_priority(entry.priority, head.owner_points, home.is_ageing);
        entry.rank = precedence_.rank(home.precedence, entry.rank);
        return entry < first;
      };
      const auto at = head.lane->jobs.lower_bound(FirstWithout<decltype(is_ahead)>{is_ahead});
      if (at == head.lane->jobs.end()) continue;
      LaneCursor& cursor = add_cursor(head, at);
      rank_cursor(cursor, home, *at, at->priority);
      merge_.add(LaneMerge::LaneTurn::of(cursor.rank, cursor.priority, *at, cursors_.size() - 1));
    }
  }
}

// Moves on to the next entry of all, and returns whether there is one. What follows an entry joins the walk
// only now, since most walks end at their first.
inline bool WaitingQueue::move_on() {
  if (last_ && skipped_in_[cursors_[*last_].lane->home.line] != walk_) {
    const OwnerLane& lane = *cursors_[*last_].lane;
    if (std::exchange(cursors_[*last_].leads_others, false)) {
      for (const LaneGroup::LaneHead& head : groups_[lane.home.group].heads_after(lane))
        push_head(head, lane.home);
    }
    LaneCursor& cursor = cursors_[*last_];
    if (lane.skipped_in != walk_ && ++cursor.at != lane.jobs.end()) {
      const QueueEntry& entry = *cursor.at;
      rank_cursor(cursor, lane.home, entry, entry.priority);
      if (merge_.empty()) return true;
      const auto turn = LaneMerge::LaneTurn::of(cursor.rank, cursor.priority, entry, *last_);
      if (turn < merge_.first()) return true;
      __builtin_prefetch(entry.candidate);
      __builtin_prefetch(&jobs_[entry.job]);
      last_ = merge_.first().cursor;
      merge_.replace_first(turn);
      return true;
    }
  }
  last_.reset();
  if (merge_.empty()) return false;
  last_ = merge_.first().cursor;
  merge_.drop_first();
  return true;
}

const QueueEntry* WaitingQueue::next() {
  while (move_on()) {
    const LaneCursor& cursor = cursors_[*last_];
    const QueueEntry& entry = *cursor.at;
    if (skipped_in_[cursor.lane->home.line] == walk_ || !present_[entry.job]) continue;
    if (!merge_.empty()) __builtin_prefetch(merge_.first().candidate->charge);
    current_ = {cursor.priority, cursor.rank,   entry.order,  entry.candidate,
                entry.job,       entry.minutes, entry.is_task};
    return &current_;
  }
  return nullptr;
}

}  // namespace confc::scheduling
