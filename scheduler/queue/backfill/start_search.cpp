#include "scheduler/queue/backfill/start_search.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace confc::scheduling {
namespace {

std::span<const OpeningPlace> next_batch(std::span<const OpeningPlace> places, std::int32_t limit) {
  places = places.first(std::min<std::size_t>(places.size(), 64));
  if (places.back().after < limit) return places;
  return {places.begin(), std::ranges::lower_bound(places, limit, {}, &OpeningPlace::after)};
}

// A bit for each. Most are too short, in no pattern that the processor could learn, so this has no branch.
std::uint64_t longer_than(std::int32_t duration, std::span<const OpeningPlace> batch) {
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (std::size_t at = batch.size(); at-- > 0;)
    bits += bits + (static_cast<std::uint32_t>(duration - batch[at].length) >> 31U);
  return bits;
}

}  // namespace

std::size_t StartSearch::KindMemo::useless_before(SimTime duration) const {
  std::size_t before = 0;
  for (const UselessOpenings& known : useless) {
    if (known.duration > duration) break;
    before = known.before;
  }
  return before;
}

void StartSearch::KindMemo::note_useless(SimTime duration, std::size_t before) {
  const auto first =
      std::ranges::find_if(useless, [&](const auto& known) { return known.duration >= duration; });
  const auto last =
      std::find_if(first, useless.end(), [&](const auto& known) { return known.before > before; });
  if (first == last) {
    useless.insert(first, {duration, before});
  } else {
    *first = {duration, before};
    useless.erase(first + 1, last);
  }
}

void StartSearch::begin_pass(const Island& island, SimTime now) {
  island_ = &island;
  now_ = now;
  ++pass_;
  last_offers_.resize(std::max<std::size_t>(last_offers_.size(), island.span.size()));
}

StartSearch::KindMemo& StartSearch::memo_of(const Need& need) {
  if (need.kind >= memos_.size()) memos_.resize(need.kind + 1);
  KindMemo& memo = memos_[need.kind];
  if (std::exchange(memo.pass, pass_) != pass_) {
    memo.useless.clear();
    memo.failures.clear();
  }
  return memo;
}

// What a shared node has offered since its last reservation, if anything.
inline OfferedNodes* StartSearch::earlier_offer(const Opening& opening) {
  const NodeId first = island_->span.first;
  for (; indexed_ < offers_.size(); ++indexed_)
    last_offers_[offers_[indexed_].nodes.first - first] = indexed_;
  const std::uint32_t last = last_offers_[opening.nodes.first - first];
  const bool is_its_own = last < offers_.size() && offers_[last].nodes == opening.nodes &&
                          timeline_.at(offers_[last].place).until == opening.until;
  return is_its_own ? &offers_[last] : nullptr;
}

// Returns whether the opening offers the job anything.
inline bool StartSearch::visit(std::size_t place) {
  const Opening& opening = timeline_.at(place);
  if (!need_.per_node.is_met_by(opening.room, opening.is_idle)) return false;
  if (opening.until - opening.time <= duration_) {
    timeline_.correct_length(place);
    return false;
  }
  const NodeId first = opening.nodes.first;
  const auto cpus = static_cast<std::int32_t>(need_.per_node.cpus_in(opening.room));
  if (cpus <= 0 || (need_.is_choosy && !need_.eligible->test(first))) return false;
  choice_matters_ |= opening.was_open & opening.is_first;

  if (OfferedNodes* earlier = opening.is_further ? earlier_offer(opening) : nullptr) {
    offered_.cpus += cpus - std::exchange(earlier->cpus, cpus);
    earlier->place = static_cast<std::uint32_t>(place);
    return true;
  }
  first_end_ = std::min(first_end_, opening.until);
  OfferedNodes& offer = offers_.emplace_back();
  offer.nodes = opening.nodes;
  offer.cpus = cpus;
  offer.place = static_cast<std::uint32_t>(place);
  count(offer);
  return true;
}

inline void StartSearch::count(const OfferedNodes& offer) {
  offered_.add(NodeSupply::of(offer), +1);
  if (need_.required && need_.required->test(offer.nodes.first)) required_ += offer.nodes.size();
}

// Drops the offers that are too short for a start at that time.
void StartSearch::drop_expired(SimTime time) {
  std::erase_if(offers_, [&](const OfferedNodes& offer) {
    return timeline_.at(offer.place).until <= time + duration_;
  });
  offered_ = {};
  required_ = 0;
  first_end_ = never;
  indexed_ = 0;
  for (const OfferedNodes& offer : offers_) {
    count(offer);
    first_end_ = std::min(first_end_, timeline_.at(offer.place).until);
  }
}

// Returns whether that has moved the later places.
bool StartSearch::split_for_need(std::size_t place) {
  const std::size_t before = timeline_.places().size();
  if (timeline_.at(place).nodes.size() == 1) return false;
  timeline_.split_by(place, *need_.eligible);
  if (need_.required) timeline_.split_by(place, *need_.required);
  return timeline_.places().size() != before;
}

// Visits the places from `at` on whose `after` is below the limit, and returns where it has stopped.
std::size_t StartSearch::visit_before(std::size_t at, std::int32_t limit) {
  const std::int32_t duration = OpeningPlace::seconds(duration_);
  for (auto places = timeline_.places(); at < places.size() && places[at].after < limit;
       places = timeline_.places()) {
    const std::size_t first = at;
    const std::span batch = next_batch(places.subspan(at), limit);
    at += batch.size();
    for (std::uint64_t left = longer_than(duration, batch); left != 0; left &= left - 1) {
      const std::size_t place = first + std::countr_zero(left);
      const std::int32_t after = timeline_.places()[place].after;
      if (after >= limit) return place;
      if (need_.is_choosy && split_for_need(place)) std::tie(at, left) = std::pair(place + 1, 1);
      ++work_;
      if (!visit(place)) continue;
      first_useful_ = std::min(first_useful_, place);
      if (!counts_suffice()) continue;
      if (first_end_ <= now_ + after + duration_) drop_expired(now_ + after);
      if (!counts_suffice()) continue;
      fits_now_ |= after == 0;
      if (after == 0) continue;
      start_ = now_ + after;
      if (!choice_matters_) return place;
      // Where it matters which nodes are spared, all that come free at that time compete.
      limit = after + 1;
    }
  }
  return at;
}

// Goes forward in time, keeping count of the nodes that could serve the job from then on.
std::size_t StartSearch::walk(std::size_t at, SimTime until) {
  while (true) {
    at = visit_before(at, OpeningPlace::seconds(std::min(until, timeline_.read_until()) - now_));
    if (start_ != never || timeline_.read_until() >= until) return at;
    timeline_.read_on(until);
  }
}

SimTime StartSearch::earliest_start(const Need& need, SimTime duration, SimTime until) {
  KindMemo& memo = memo_of(need);
  FailedSearch search{duration, until, need.nodes, need.cpus};
  if (std::ranges::any_of(memo.failures,
                          [&](const FailedSearch& failed) { return failed.rules_out(search); }))
    return never;
  indexed_ = 0;
  need_ = need;
  duration_ = duration;
  offered_ = {};
  required_ = 0;
  fits_now_ = false;
  choice_matters_ = need.required != nullptr;
  offers_.clear();
  first_end_ = never;
  first_useful_ = nowhere;
  start_ = never;

  const std::size_t from = memo.useless_before(duration);
  const std::size_t end = walk(from, until);
  if (const std::size_t first = std::min(first_useful_, end); first > from)
    memo.note_useless(duration, first);
  if (start_ != never || fits_now_ || need.required) return start_;
  // With nothing on offer, the size of the job made no difference.
  if (first_useful_ == nowhere) search = {duration, until};
  std::erase_if(memo.failures, [&](const FailedSearch& known) { return search.rules_out(known); });
  memo.failures.push_back(search);
  return never;
}

std::span<const OfferedNodes> StartSearch::take_nodes() {
  return choice_matters_ ? spare_nodes_.take_best(offers_, need_, *island_)
                         : spare_nodes_.take_first(offers_, need_);
}

}  // namespace confc::scheduling
