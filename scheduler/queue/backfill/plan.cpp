#include "scheduler/queue/backfill/plan.h"

#include <algorithm>

#include "scheduler/accounting/cluster_policy.h"

namespace confc::scheduling {

ReservationPlan::ReservationPlan(const Scheduler& scheduler, const RunningJobs& running_jobs,
                                 const BackfillSettings& settings)
    : scheduler_(scheduler), running_jobs_(running_jobs), settings_(settings) {}

void ReservationPlan::begin(const Island& island, SimTime now, bool avoids_reservations) {
  island_ = &island;
  now_ = now;
  avoids_reservations_ = avoids_reservations;
  has_timeline_ = false;
  put_off_.clear();
  first_put_off_ = never;
  reserved_from_.resize(island.nodes.size(), never);
  for (const auto& [nodes, from] : reserved_) std::fill_n(&reserved_from_[nodes.first], nodes.size(), never);
  reserved_.clear();
  levels_.clear();
}

void ReservationPlan::begin_timeline() {
  has_timeline_ = true;
  std::vector<ClosedWindow> closed;
  for (const ReservationRules& reservation : scheduler_.policy().reservations.all()) {
    const TimeWindow window = reservation.times.at(now_);
    if (avoids_reservations_ && window.begin < never && reservation.has_whole_nodes() &&
        reservation.nodes.intersects(island_->nodes))
      closed.push_back({&reservation.nodes, window});
  }
  timeline_.begin(*island_, {now_, now_ + settings_.window}, std::move(closed));
  search_.begin_pass(*island_, now_);
}

void ReservationPlan::add_to_level(SimTime from, std::int64_t nodes, std::int64_t cpus) {
  auto level = std::ranges::lower_bound(levels_, from, {}, &ReservedLevel::from);
  if (level == levels_.end() || level->from != from) level = levels_.insert(level, {from});
  level->nodes += nodes;
  level->cpus += cpus;
}

void ReservationPlan::note_reserved(NodeSpan nodes, SimTime from) {
  NodeSupply open;
  bool is_sooner = false;
  for (NodeId node = nodes.first; node < nodes.end; ++node) {
    if (from >= reserved_from_[node]) continue;
    is_sooner = true;
    const SimTime earlier = std::exchange(reserved_from_[node], from);
    if (!island_->open.test(node)) continue;
    open.add({1, running_jobs_.free_cpus(node)}, +1);
    if (earlier != never) add_to_level(earlier, -1, -running_jobs_.free_cpus(node));
  }
  if (is_sooner) reserved_.push_back({nodes, from});
  if (open.nodes > 0) add_to_level(from, open.nodes, open.cpus);
}

void ReservationPlan::book(std::span<const OfferedNodes> taken, TimeWindow window) {
  const bool preempts = running_jobs_.preemption().any();
  for (const OfferedNodes& offer : taken) {
    const Opening& opening = timeline_.at(offer.place);
    if (opening.is_first && (opening.was_open || preempts)) note_reserved(offer.nodes, window.begin);
  }
  timeline_.reserve(taken, window);
}

// `first_ahead` is the soonest that one of the jobs ahead could start, of those that are still put off.
bool ReservationPlan::place(std::size_t job, SimTime horizon, SimTime& first_ahead,
                            const RoomQuestion& question) {
  PutOffJob& own = put_off_[job];
  std::size_t batch = 1;
  for (SimTime start = 0; (start = search_.earliest_start(*own.need, own.duration, horizon)) != never;) {
    if (const SimTime needed = horizon_for(start + own.duration); first_ahead < needed) {
      // The first few of those mostly take its nodes already.
      first_ahead = place_some(job, needed, std::exchange(batch, 2 * batch), question);
      if (!leaves_room(question)) return false;
      continue;
    }
    const SimTime slot = settings_.resolution;
    const TimeWindow window{start / slot * slot, next_multiple(start + own.duration, slot)};
    book(search_.take_nodes(), window);
    own.not_before = never;
    return true;
  }
  own.not_before = horizon > now_ + settings_.window ? never : horizon;
  return false;
}

// Takes the first `count` jobs up to the horizon until `most` have been placed, and returns the soonest that
// one of them could still start.
SimTime ReservationPlan::place_some(std::size_t count, SimTime horizon, std::size_t most,
                                    const RoomQuestion& question) {
  SimTime first = never;
  for (std::size_t job = 0; job < count; ++job) {
    if (most > 0 && put_off_[job].not_before < horizon) {
      most -= place(job, horizon, first, question) ? 1 : 0;
      if (!leaves_room(question)) most = 0;
    }
    first = std::min(first, put_off_[job].not_before);
  }
  return first;
}

void ReservationPlan::work_out(const RoomQuestion& question) {
  const SimTime horizon = horizon_for(question.end);
  if (first_put_off_ < horizon) first_put_off_ = place_some(put_off_.size(), horizon, SIZE_MAX, question);
}

bool ReservationPlan::add(const Need& need, SimTime duration, const RoomQuestion& question) {
  if (!has_timeline_) begin_timeline();
  put_off_.push_back({&need, duration});
  const bool is_placed = place(put_off_.size() - 1, horizon_for(question.end), first_put_off_, question);
  first_put_off_ = std::min(first_put_off_, put_off_.back().not_before);
  if (put_off_.back().not_before == never) put_off_.pop_back();
  if (first_put_off_ == never) put_off_.clear();
  return is_placed;
}

void ReservationPlan::job_started(const RunningJob& running) {
  if (!has_timeline_) return;
  running_jobs_.for_each_span(running, [&](NodeSpan nodes, const NodeAmounts& held) {
    for (NodeId node = nodes.first; node < nodes.end; ++node) {
      if (reserved_from_[node] != never)
        add_to_level(reserved_from_[node], island_->open.test(node) ? 0 : -1, -held.cpus);
    }
    timeline_.occupy(nodes, running.expected_end);
  });
}

void ReservationPlan::drop_reserved(Bits& nodes, SimTime end) const {
  for (const ReservedSpan& reserved : reserved_) {
    if (reserved.from <= end) nodes.set_range(reserved.nodes.first, reserved.nodes.end, false);
  }
}

SimTime ReservationPlan::first_reservation_on(const Bits& nodes) const {
  SimTime first = never;
  for (const ReservedSpan& reserved : reserved_) {
    if (reserved.from < first && nodes.count(reserved.nodes.first, reserved.nodes.end) > 0)
      first = reserved.from;
  }
  return first;
}

}  // namespace confc::scheduling
