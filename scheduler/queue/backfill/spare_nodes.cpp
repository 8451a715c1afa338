#include "scheduler/queue/backfill/spare_nodes.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "scheduler/state/counts.h"

// A pass chooses among a few dozen offers many times over, and which come first is anybody's guess. So these
// loops avoid branches, which the processor would get wrong every other time.
namespace confc::scheduling {

void SpareNodes::take_in_order(std::span<const OfferedNodes> offers) {
  for (OfferedNodes offer : offers) {
    if (NodeSupply{}.covers(missing_)) return;
    const std::int64_t all_but_one = offer.nodes.size() - 1;
    if (NodeSupply{all_but_one, all_but_one * offer.cpus}.covers(missing_)) {
      const std::int64_t wanted =
          std::max(missing_.nodes, divide_up(missing_.cpus, std::int64_t{offer.cpus}));
      offer.nodes.end = offer.nodes.first + static_cast<NodeId>(wanted);
    }
    missing_.add(NodeSupply::of(offer), -1);
    taken_.push_back(offer);
  }
}

std::span<const OfferedNodes> SpareNodes::take_first(std::span<const OfferedNodes> offers, const Need& need) {
  missing_ = {need.nodes, need.cpus};
  taken_.clear();
  take_in_order(offers);
  return taken_;
}

// An offer's place is the number of marks before its own.
void SpareNodes::sort_by_node(std::span<const OfferedNodes> offers, NodeSpan all) {
  const std::size_t words = all.size() / 64 + 1;
  if (offers.size() * 16 < words) {
    sorted_.assign(offers.begin(), offers.end());
    std::ranges::sort(sorted_, {}, [](const OfferedNodes& offer) { return offer.nodes.first; });
    return;
  }
  marks_.assign(words, 0);
  marks_before_.resize(words);
  const auto word_of = [&](const OfferedNodes& offer) { return (offer.nodes.first - all.first) / 64; };
  const auto bit_of = [&](const OfferedNodes& offer) {
    return std::uint64_t{1} << (offer.nodes.first - all.first) % 64;
  };
  for (const OfferedNodes& offer : offers) marks_[word_of(offer)] |= bit_of(offer);
  std::uint32_t count = 0;
  for (std::size_t word = 0; word < words; ++word) {
    marks_before_[word] = count;
    count += std::popcount(marks_[word]);
  }
  sorted_.resize(count);
  for (const OfferedNodes& offer : offers)
    sorted_[marks_before_[word_of(offer)] + std::popcount(marks_[word_of(offer)] & (bit_of(offer) - 1))] =
        offer;
}

// The largest row, and of equal ones the first, has the highest number in the ranking.
void SpareNodes::find_rows(std::span<const OfferedNodes> offers) {
  if (rows_.size() < offers.size()) rows_.resize(offers.size());
  std::size_t count = 0;
  NodeId end = ~NodeId{0};
  OfferedRow row;
  for (std::uint32_t at = 0; at < offers.size(); ++at) {
    const std::int64_t goes_on = std::exchange(end, offers[at].nodes.end) == offers[at].nodes.first ? -1 : 0;
    const NodeSupply own = NodeSupply::of(offers[at]);
    count += 1 + goes_on;
    row = {at - static_cast<std::uint32_t>((at - row.first) & goes_on),
           at + 1,
           {own.nodes + (row.supply.nodes & goes_on), own.cpus + (row.supply.cpus & goes_on)}};
    rows_[count - 1] = row;
  }
  ranking_.resize(count);
  for (std::uint32_t at = 0; at < count; ++at)
    ranking_[at] = std::min<std::uint64_t>(rows_[at].supply.cpus, ~0U) << 32U | ~at;
}

void SpareNodes::take_row(std::span<const OfferedNodes> offers, std::uint64_t rank) {
  take_in_order(offers.subspan(row_of(rank).first, row_of(rank).end - row_of(rank).first));
}

// A wide job takes nearly every row. With so many nodes to spare, only so many of the smallest rows can be
// left, and the others need no order.
void SpareNodes::take_sure_rows(std::span<const OfferedNodes> offers) {
  NodeSupply all;
  std::int64_t least = boundless;
  for (const OfferedNodes& offer : offers) {
    all.add(NodeSupply::of(offer), +1);
    least = std::min<std::int64_t>(least, offer.cpus);
  }
  const std::int64_t spare = std::min(all.nodes - missing_.nodes, (all.cpus - missing_.cpus) / least);
  if (spare + 1 >= std::ssize(ranking_)) return;
  const auto sure = ranking_.begin() + std::max<std::int64_t>(spare + 1, 0);
  std::ranges::nth_element(ranking_, sure);
  for (const std::uint64_t rank : std::span(sure, ranking_.end())) take_row(offers, rank);
  ranking_.erase(sure, ranking_.end());
}

// Of the rows that are enough, the first of the smallest. `largest` is one.
std::uint64_t SpareNodes::tightest_row(std::uint64_t largest) const {
  constexpr std::uint64_t by_index = ~0U;
  std::uint64_t tightest = largest ^ by_index;
  for (const std::uint64_t rank : ranking_)
    tightest = std::min(tightest, row_of(rank).supply.covers(missing_) ? rank ^ by_index : tightest);
  return tightest ^ by_index;
}

// Of offers with one Weight. The largest rows come first, until one is enough.
void SpareNodes::take_by_rows(std::span<const OfferedNodes> offers) {
  find_rows(offers);
  constexpr std::size_t few = 12;
  if (ranking_.size() > 2 * few) take_sure_rows(offers);
  // Most jobs take only a few rows, for which it is quicker to search than to sort.
  for (std::size_t turn = 0; !ranking_.empty(); ++turn) {
    if (turn == few) std::ranges::sort(ranking_);
    std::size_t at = ranking_.size() - 1;
    std::uint64_t largest = ranking_[at];
    for (std::size_t other = 0; turn < few && other < ranking_.size(); ++other) {
      at = ranking_[other] > largest ? other : at;
      largest = std::max(largest, ranking_[other]);
    }
    if (row_of(largest).supply.covers(missing_)) return take_row(offers, tightest_row(largest));
    take_row(offers, largest);
    ranking_[at] = ranking_.back();
    ranking_.pop_back();
  }
}

std::span<const OfferedNodes> SpareNodes::take_best(std::span<const OfferedNodes> offers, const Need& need,
                                                    const Island& island) {
  if (offers.size() == 1) return take_first(offers, need);
  missing_ = {need.nodes, need.cpus};
  taken_.clear();
  sort_by_node(offers, island.span);
  if (need.required) {
    const auto is_required = [&](const OfferedNodes& offer) {
      return need.required->test(offer.nodes.first);
    };
    std::ranges::copy_if(sorted_, std::back_inserter(taken_), is_required);
    for (const OfferedNodes& offer : taken_) missing_.add(NodeSupply::of(offer), -1);
    std::erase_if(sorted_, is_required);
  }
  const auto weight = [&](const OfferedNodes& offer) { return running_jobs_.weight(offer.nodes.first); };
  if (island.has_weights) std::ranges::stable_sort(sorted_, {}, weight);
  const bool needs_one = need.nodes == 1 && std::ranges::all_of(offers, [&](const OfferedNodes& offer) {
                           return offer.cpus >= need.cpus;
                         });
  for (auto first = sorted_.begin(), end = first; first != sorted_.end() && !NodeSupply{}.covers(missing_);
       first = end) {
    end = island.has_weights ? std::ranges::upper_bound(first, sorted_.end(), weight(*first), {}, weight)
                             : sorted_.end();
    needs_one ? take_in_order({first, end}) : take_by_rows({first, end});
  }
  return taken_;
}

}  // namespace confc::scheduling
