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
    if (!offer.is_required && NodeSupply{all_but_one, all_but_one * offer.cpus}.covers(missing)) {
      const std::int64_t wanted =
          std::max({missing.nodes, divide_up(missing.cpus, offer.cpus), std::int64_t{0}});
      offer.nodes.end = offer.nodes.first + static_cast<NodeId>(wanted);
    }
    missing.add(offer, -1);
  }
}

std::vector<OfferedRow> rows_of(std::span<OfferedNodes> offers) {
  std::vector<OfferedRow> rows;
  rows.reserve(offers.size());
  for (OfferedNodes& offer : offers) {
    const OfferedNodes* last = rows.empty() ? nullptr : &rows.back().offers.back();
    if (!last || last->nodes.end != offer.nodes.first || last->weight != offer.weight)
      rows.push_back({{&offer, 0}, {}, offer.weight});
    rows.back().offers = {rows.back().offers.data(), &offer + 1};
    rows.back().supply.add(offer, +1);
  }
  return rows;
}

void take_by_rows(std::span<OfferedNodes> offers, NodeSupply& missing) {
  std::vector<OfferedRow> rows = rows_of(offers);
  std::ranges::sort(rows, [](const OfferedRow& one, const OfferedRow& other) {
    if (one.weight != other.weight) return one.weight < other.weight;
    return one.supply.cpus != other.supply.cpus ? one.supply.cpus > other.supply.cpus
                                                : one.offers.data() < other.offers.data();
  });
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

  std::ranges::sort(offers, [](const OfferedNodes& one, const OfferedNodes& other) {
    if (one.is_required != other.is_required) return one.is_required;
    return one.weight != other.weight ? one.weight < other.weight : one.nodes.first < other.nodes.first;
  });
  const auto others = std::ranges::find(offers, false, &OfferedNodes::is_required);
  take_in_order({offers.begin(), others}, missing);
  if (nodes == 1 && cpus <= smallest) {
    take_in_order({others, offers.end()}, missing);
  } else {
    take_by_rows({others, offers.end()}, missing);
  }
  std::erase_if(offers, [](const OfferedNodes& offer) { return offer.nodes.size() == 0; });
}

}  // namespace confc::scheduling
