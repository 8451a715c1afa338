#include "scheduler/queue/backfill/spare_nodes.h"

#include <algorithm>
#include <span>

#include "scheduler/state/counts.h"

namespace confc::scheduling {
namespace {

struct NodeSupply {
  std::int64_t nodes = 0;
  std::int64_t cpus = 0;

  void add(const OfferedNodes& offer, int sign) {
    nodes += sign * std::int64_t{offer.nodes.size()};
    cpus += sign * offer.cpus * offer.nodes.size();
  }
  bool covers(const NodeSupply& other) const { return nodes >= other.nodes && cpus >= other.cpus; }
};

struct OfferedRow {
  std::span<OfferedNodes> offers;
  NodeSupply supply;
  std::uint64_t weight = 0;
};

// Cuts each offer to what is still missing, which may be nothing.
void take_in_order(std::span<OfferedNodes> offers, NodeSupply& missing) {
  for (OfferedNodes& offer : offers) {
    const std::int64_t all_but_one = offer.nodes.size() - 1;
    if (!offer.is_required && NodeSupply{}.covers(missing)) {
      offer.nodes.end = offer.nodes.first;
    } else if (!offer.is_required && NodeSupply{all_but_one, all_but_one * offer.cpus}.covers(missing)) {
      const std::int64_t wanted = std::max(missing.nodes, divide_up(missing.cpus, offer.cpus));
      offer.nodes.end = offer.nodes.first + static_cast<NodeId>(wanted);
    }
    missing.add(offer, -1);
  }
}

std::vector<OfferedRow> rows_of(std::span<OfferedNodes> offers) {
  std::vector<OfferedRow> rows;
  rows.reserve(offers.size());
  for (auto first = offers.begin(), end = first; first != offers.end(); first = end) {
    NodeSupply supply;
    do {
      supply.add(*end++, +1);
    } while (end != offers.end() && end[-1].nodes.end == end->nodes.first && end->weight == first->weight);
    rows.emplace_back() = {{first, end}, supply, first->weight};
  }
  return rows;
}

// The largest rows come first, until one is enough. With at most `spare` nodes left over, all but so many of
// the smallest are taken whole, in any order.
void take_by_rows(std::span<OfferedNodes> offers, NodeSupply& missing, std::int64_t spare) {
  std::vector<OfferedRow> rows = rows_of(offers);
  const auto comes_first = [](const OfferedRow& one, const OfferedRow& other) {
    if (one.weight != other.weight) return one.weight < other.weight;
    return one.supply.cpus != other.supply.cpus ? one.supply.cpus > other.supply.cpus
                                                : one.offers.data() < other.offers.data();
  };
  const auto smallest = rows.end() - std::min(std::ssize(rows), spare + 1);
  if (smallest != rows.begin()) std::ranges::nth_element(rows, smallest, comes_first);
  std::sort(smallest, rows.end(), comes_first);
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (!NodeSupply{}.covers(missing) && row->supply.covers(missing)) {
      auto tightest = row;
      for (auto other = row; other != rows.end() && other->weight == row->weight; ++other) {
        if (other->supply.covers(missing) && other->supply.cpus < tightest->supply.cpus) tightest = other;
      }
      std::iter_swap(row, tightest);
    }
    take_in_order(row->offers, missing);
  }
}

}  // namespace

void take_first_offers(std::vector<OfferedNodes>& offers, std::int64_t nodes, std::int64_t cpus) {
  NodeSupply missing{nodes, cpus};
  take_in_order(offers, missing);
  while (offers.back().nodes.size() == 0) offers.pop_back();
}

void take_best_offers(std::vector<OfferedNodes>& offers, std::int64_t nodes, std::int64_t cpus) {
  NodeSupply missing{nodes, cpus};
  if (offers.size() == 1) return take_in_order(offers, missing);
  NodeSupply all;
  std::int64_t smallest = boundless;
  for (const OfferedNodes& offer : offers) {
    all.add(offer, +1);
    smallest = std::min(smallest, offer.cpus);
  }
  if (!all.covers({nodes + 1, cpus + smallest})) return;

  const auto precedence = [](const OfferedNodes& offer) {
    return std::pair(!offer.is_required, offer.weight);
  };
  if (!std::ranges::is_sorted(offers, {}, precedence)) std::ranges::stable_sort(offers, {}, precedence);
  const auto others = std::ranges::find(offers, false, &OfferedNodes::is_required);
  take_in_order({offers.begin(), others}, missing);
  if (nodes == 1 && cpus <= smallest) {
    take_in_order({others, offers.end()}, missing);
  } else {
    take_by_rows({others, offers.end()}, missing, std::min(all.nodes - nodes, (all.cpus - cpus) / smallest));
  }
  std::erase_if(offers, [](const OfferedNodes& offer) { return offer.nodes.size() == 0; });
}

}  // namespace confc::scheduling
