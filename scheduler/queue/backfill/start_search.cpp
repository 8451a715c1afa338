#include "scheduler/queue/backfill/start_search.h"

#include <algorithm>
#include <functional>

namespace confc::scheduling {

StartSearch::OpeningPlace StartSearch::KindMemo::useless_before(SimTime duration) const {
  OpeningPlace before;
  for (const UselessOpenings& known : useless) {
    if (known.duration > duration) break;
    before = known.before;
  }
  return before;
}

void StartSearch::KindMemo::note_useless(SimTime duration, OpeningPlace before) {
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
  may_go_on_ = false;
  if (marks_.size() != island.nodes.size()) marks_ = Bits(island.nodes.size());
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

inline void StartSearch::set_offer(NodeId first, std::int64_t cpus) {
  NodeLot& lot = timeline_.lot(first);
  const std::int64_t size = lot.end - first;
  const std::int64_t nodes = size * ((cpus > 0 ? 1 : 0) - (lot.offered_cpus > 0 ? 1 : 0));
  nodes_ += nodes;
  cpus_ += size * (cpus - std::exchange(lot.offered_cpus, cpus));
  if (need_->required && need_->required->test(first)) required_ += nodes;
}

inline bool StartSearch::offer(NodeId first, const NodeAmounts& room, TimeWindow free) {
  NodeLot& lot = timeline_.lot(first);
  if (lot.end - first > 1) {
    timeline_.split(first, need_->eligible->alike_until(first, lot.end));
    if (need_->required) timeline_.split(first, need_->required->alike_until(first, lot.end));
  }
  const std::int64_t cpus = need_->per_node.cpus_in(room);
  if (cpus <= 0 || !need_->eligible->test(first)) return false;
  if (std::exchange(lot.search, search_) != search_) {
    lot.offered_cpus = 0;
    lot.offer_ends = never;
    seen_.push_back(first);
  }
  set_offer(first, cpus);
  choice_matters_ |= lot.reserved_from > free.begin && island_->open.test(first);
  const SimTime ends = free.end == never ? never : free.end - duration_;
  if (std::exchange(lot.offer_ends, ends) != ends && ends != never) expiries_.emplace_back(ends, first);
  return true;
}

// Returns whether the opening offers the job anything.
inline bool StartSearch::visit(Opening& opening) {
  const SimTime time = opening.time;
  const NodeSpan nodes = opening.nodes;
  opening = {time, {nodes.end, nodes.end}, 0, {}, false};
  bool is_useful = false;
  for (NodeId first = nodes.first; first < nodes.end; first = timeline_.lot(first).end, ++work_) {
    const SimTime until = timeline_.free_until(timeline_.lot(first), time);
    if (until <= time) continue;
    const NodeAmounts room = time == now_ ? running_jobs_.room(first) : running_jobs_.room_at(first, time);
    const bool is_idle = room.cpus >= running_jobs_.capacity(first).cpus;
    opening.nodes.first = std::min(opening.nodes.first, first);
    opening.longest = std::max(opening.longest, until - time);
    opening.most = {std::max(opening.most.cpus, room.cpus), std::max(opening.most.memory, room.memory),
                    std::max(opening.most.gpus, room.gpus)};
    opening.has_idle |= is_idle;
    if (until - time > duration_ && need_->per_node.is_met_by(room, is_idle))
      is_useful |= offer(first, room, {time, until});
  }
  return is_useful;
}

inline bool StartSearch::offers_suffice(SimTime time) {
  const auto suffice = [&] {
    return nodes_ >= need_->nodes && cpus_ >= need_->cpus && required_ == need_->required_count;
  };
  if (!suffice()) return false;
  const auto is_over = [&](const auto& expiry) { return expiry.first <= time; };
  if (heaped_ == 0 && expiries_.size() <= seen_.size() && std::ranges::none_of(expiries_, is_over))
    return true;
  while (heaped_ < expiries_.size())
    std::push_heap(expiries_.begin(), expiries_.begin() + static_cast<std::ptrdiff_t>(++heaped_),
                   std::greater());
  for (; !expiries_.empty() && is_over(expiries_.front()); expiries_.pop_back(), --heaped_) {
    std::ranges::pop_heap(expiries_, std::greater());
    const NodeId first = expiries_.back().second;
    if (timeline_.lot(first).offer_ends <= time) set_offer(first, 0);
  }
  return suffice();
}

// Goes forward in time from `first_useful`, keeping count of the nodes that could serve the job from then on.
std::optional<SimTime> StartSearch::walk(OpeningPlace& first_useful, SimTime until, bool has_grown) {
  const NodeNeed need = need_->per_node;
  const SimTime duration = duration_;
  constexpr int most_spares = 12;
  int spares = 0;
  auto [block, at] = first_useful;
  for (; block != NodeTimeline::no_block; block = timeline_.block_after(block, until), at = 0) {
    const std::span<Opening> openings = timeline_.openings(block);
    for (; at < openings.size() && openings[at].time < until; ++at) {
      Opening& opening = openings[at];
      if (opening.longest > duration && need.is_met_by(opening.most, opening.has_idle)) {
        const bool is_first = seen_.empty();
        has_grown |= visit(opening);
        if (is_first) first_useful = {block, at};
      }
      if (!has_grown) continue;
      const bool has_peer = at + 1 < openings.size() && openings[at + 1].time == opening.time;
      if (has_peer && opening.time == now_) continue;
      // Where it matters which nodes are spared, some more that come free at the same time compete.
      if (has_peer && choice_matters_ && (!offers_suffice(opening.time) || spares++ < most_spares)) continue;
      has_grown = false;
      if (!offers_suffice(opening.time)) continue;
      ended_at_ = {block, at};
      if (opening.time > now_) return opening.time;
      fits_now_ = true;
    }
    if (seen_.empty()) first_useful = {block, at};
    if (at < openings.size()) break;
  }
  return std::nullopt;
}

// Whether a new search would come to the place where the last has ended, and with the same offers.
bool StartSearch::goes_on_for(const Need& need, SimTime duration, SimTime until) {
  if (!std::exchange(may_go_on_, false) || need.kind != need_->kind || duration != duration_ ||
      need.required || need.nodes < need_->nodes || need.cpus < need_->cpus)
    return false;
  const SimTime time = timeline_.openings(ended_at_.first)[ended_at_.second].time;
  const auto is_in_question = [&](NodeId first) {
    const NodeLot& lot = timeline_.lot(first);
    return lot.offered_cpus > 0 && lot.reserved_from > time && island_->open.test(first);
  };
  return time < until && (nodes_ < need.nodes || cpus_ < need.cpus) &&
         (!choice_matters_ || std::ranges::any_of(seen_, is_in_question));
}

std::optional<SimTime> StartSearch::earliest_start(const Need& need, SimTime duration, SimTime until) {
  KindMemo& memo = memo_of(need);
  FailedSearch search{duration, until, need.nodes, need.cpus};
  if (std::ranges::any_of(memo.failures,
                          [&](const FailedSearch& failed) { return failed.rules_out(search); }))
    return std::nullopt;
  const bool goes_on = goes_on_for(need, duration, until);
  need_ = &need;
  if (!goes_on) {
    ++search_;
    duration_ = duration;
    nodes_ = cpus_ = required_ = 0;
    fits_now_ = false;
    choice_matters_ = need.required != nullptr;
    seen_.clear();
    expiries_.clear();
    heaped_ = 0;
  }

  const OpeningPlace from = goes_on ? ended_at_ : memo.useless_before(duration);
  OpeningPlace first_useful = from;
  const std::optional<SimTime> start = walk(first_useful, until, goes_on);
  if (!goes_on && first_useful > from) memo.note_useless(duration, first_useful);
  if (start || fits_now_ || need.required) return start;
  // With nothing on offer, the size of the job made no difference.
  if (!goes_on && seen_.empty()) search = {duration, until};
  std::erase_if(memo.failures, [&](const FailedSearch& known) { return search.rules_out(known); });
  memo.failures.push_back(search);
  return std::nullopt;
}

void StartSearch::sort_seen() {
  constexpr std::size_t few = 24;
  if (seen_.size() <= few) return std::sort(seen_.begin(), seen_.end());
  for (const NodeId first : seen_) marks_.set(first);
  NodeId next = island_->span.first;
  for (NodeId& first : seen_) marks_.reset(first = next = marks_.next(next));
}

std::span<const OfferedNodes> StartSearch::take_nodes() {
  std::erase_if(seen_, [&](NodeId first) {
    NodeLot& lot = timeline_.lot(first);
    if (lot.offered_cpus == 0) lot.search = 0;
    return lot.search == 0;
  });
  if (choice_matters_) sort_seen();
  offers_.resize(seen_.size());
  std::ranges::transform(seen_, offers_.begin(), [&](NodeId first) -> OfferedNodes {
    const NodeLot& lot = timeline_.lot(first);
    return {{first, lot.end},
            lot.offered_cpus,
            choice_matters_ ? running_jobs_.weight(first) : 0,
            need_->required && need_->required->test(first)};
  });
  (choice_matters_ ? take_best_offers : take_first_offers)(offers_, need_->nodes, need_->cpus);
  for (const OfferedNodes& offer : offers_) {
    const NodeLot& lot = timeline_.lot(offer.nodes.first);
    if (offer.nodes.end < lot.end) {
      timeline_.split(offer.nodes.first, offer.nodes.end);
      seen_.push_back(offer.nodes.end);
      if (lot.offer_ends != never) expiries_.emplace_back(lot.offer_ends, offer.nodes.end);
    }
    set_offer(offer.nodes.first, 0);
  }
  may_go_on_ = !need_->required;
  return offers_;
}

}  // namespace confc::scheduling
