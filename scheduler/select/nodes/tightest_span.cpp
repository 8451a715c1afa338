#include "scheduler/select/nodes/tightest_span.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "scheduler/select/nodes/strategies.h"

namespace confc::scheduling {

// What the searches for one demand found in each district. Where neighbours are unlike or partly used, a job
// then looks only at the districts that have changed since the last job of its kind.
struct SpanMemo {
  struct District {
    std::uint64_t changes = 0;
    std::array<std::uint64_t, Occupancy::district_size / 64> pool{};
    bool is_known = false;
    std::vector<OfferingNeighbours> spans;  // the first, the last, and those between that can be the best
  };

  const Demand* demand = nullptr;        // a copy of it may differ, and gets a memo of its own
  std::tuple<Count, Count, Count> goal;  // in CPUs and nodes
  Count long_searches = 0;
  std::map<std::size_t, std::vector<District>> by_tier;
};

namespace {

// A memo costs memory, so a demand gets one only after this many searches of at least this many steps.
constexpr Count searches_worth_a_memo = 3;
constexpr Count long_search_steps = 256;

// `next` begins where `span` ends.
void extend_span(OfferingNeighbours& span, const OfferingNeighbours& next) {
  span.end = next.end;
  span.supply.nodes += next.supply.nodes;
  span.supply.cpus += next.supply.cpus;
  if (next.tightest_cpus >= span.tightest_cpus) return;
  span.tightest = next.tightest;
  span.tightest_cpus = next.tightest_cpus;
}

// Drops the spans that is_better_group() would refuse, whatever came before the district. The first and the
// last stay, since they may go on in the next district.
void drop_hopeless_spans(const Picker& picker, std::vector<OfferingNeighbours>& spans) {
  Count least = 0;         // the best so far has at least these CPUs
  Count most = boundless;  // unless this is boundless, it is enough and has at most these
  const auto is_hopeless = [&](const Supply& supply) {
    if (picker.would_suffice(supply)) {
      if (supply.cpus >= most) return true;
      least = std::max(picker.cpus_missing(), std::min(least, supply.cpus));
      most = supply.cpus;
    } else {
      if (supply.cpus <= least) return true;
      least = supply.cpus;
      most = boundless;
    }
    return false;
  };
  std::size_t kept = 0;
  for (std::size_t at = 0; at < spans.size(); ++at) {
    if (at == 0 || at + 1 == spans.size() || !is_hopeless(spans[at].supply)) spans[kept++] = spans[at];
  }
  spans.resize(kept);
  spans.shrink_to_fit();
}

class SpanSearch {
 public:
  SpanSearch(Picker& picker, const Bits& pool) : picker_(picker), pool_(pool), offers_(picker.prospect()) {}

  Count steps() const { return steps_; }

  OfferingNeighbours over_all_nodes() {
    scan(0, pool_.size(), [this](const OfferingNeighbours& span) { return weigh(span); });
    return best_;
  }

  OfferingNeighbours over_districts(std::vector<SpanMemo::District>& districts) {
    constexpr NodeId size = Occupancy::district_size;
    districts.resize(picker_.prospect().occupancy.changes.size());
    bool is_settled = false;
    const auto add = [&](const OfferingNeighbours& part) {
      return is_settled = is_settled || add_part(part);
    };
    for (NodeId node = pool_.next(0); node < pool_.size() && !is_settled; node = pool_.next(node)) {
      const NodeId first = node - node % size;
      const NodeId end = std::min(first + size, pool_.size());
      if (const auto* spans = recall(districts[node / size], first, end)) {
        std::ranges::for_each(*spans, add);
        node = end;
      } else {
        node = scan(node, end, add);
      }
    }
    weigh(open_);
    return best_;
  }

 private:
  // Gives `take` each span up to `stop`, until it returns true. Idle nodes that are alike carry it on through
  // whole districts, and it tells where it ended. On a large, busy cluster this loop is most of what a job
  // costs.
  template <typename Take>
  NodeId scan(NodeId node, NodeId stop, const Take& take, bool may_carry_on = true) {
    const Count needed = picker_.cpus_missing();
    const Bits& idle = picker_.prospect().occupancy.idle;
    OfferingNeighbours span;
    for (NodeId end = 0; node < stop; node = end, ++steps_) {
      end = node + 1;
      if (!pool_.test(node)) {
        end = std::min(pool_.next(node), stop);
        continue;
      }
      Count cpus = 0;
      if (idle.test(node)) {
        const NodeRun run = picker_.run_at(pool_, node);
        end = std::min(run.end,
                       may_carry_on ? std::max(stop, run.end - run.end % Occupancy::district_size) : stop);
        cpus = run.cpus;
      } else {
        cpus = offers_.cpus_of(node);
      }
      if (cpus == 0) continue;
      if (node != span.end) {
        if (span.supply.nodes > 0 && take(span)) return stop;
        span = {.first = node};
      }
      span.end = end;
      span.supply.add({node, end, cpus});
      if (cpus >= needed && cpus < span.tightest_cpus) {
        span.tightest = node;
        span.tightest_cpus = cpus;
      }
    }
    if (span.supply.nodes > 0) take(span);
    return node;
  }

  // Null for a district that has changed since the last search, as it may well do again before the next.
  const std::vector<OfferingNeighbours>* recall(SpanMemo::District& district, NodeId first, NodeId end) {
    const Occupancy& occupancy = picker_.prospect().occupancy;
    const std::uint64_t changes = occupancy.changes[first / Occupancy::district_size];
    const std::span pool(pool_.words() + first / 64, (end - first + 63) / 64);
    if (district.changes != changes || !std::equal(pool.begin(), pool.end(), district.pool.begin())) {
      district.changes = changes;
      std::ranges::copy(pool, district.pool.begin());
      district.is_known = false;
      return nullptr;
    }
    if (district.is_known) return &district.spans;
    // What such a node offers can depend on the jobs of others.
    if (occupancy.layered.count(first, end) > 0) return nullptr;
    district.spans.clear();
    const auto keep = [&](const OfferingNeighbours& span) {
      district.spans.push_back(span);
      return false;
    };
    scan(first, end, keep, false);
    drop_hopeless_spans(picker_, district.spans);
    district.is_known = true;
    return &district.spans;
  }

  // Both tell whether no later span can displace the best.
  bool add_part(const OfferingNeighbours& part) {
    if (open_.supply.nodes > 0 && part.first == open_.end) {
      extend_span(open_, part);
      return false;
    }
    return weigh(std::exchange(open_, part));
  }

  bool weigh(const OfferingNeighbours& span) {
    if (span.supply.nodes > 0 && is_better_group(picker_, span.supply, best_.supply)) best_ = span;
    return best_.supply.cpus == picker_.cpus_missing() && picker_.has_enough_nodes(1);
  }

  Picker& picker_;
  const Bits& pool_;
  OfferMemo offers_;
  OfferingNeighbours best_;
  OfferingNeighbours open_;  // the next district may add to it
  Count steps_ = 0;
};

}  // namespace

OfferingNeighbours tightest_span(Picker& picker, const Bits& pool, std::size_t tier) {
  const Demand& demand = picker.prospect().demand;
  const std::tuple goal{picker.goal().cpus, picker.goal().min_nodes, picker.goal().wanted_nodes};
  std::shared_ptr<SpanMemo>& memo = demand.span_memo;
  if (memo && (memo->demand != &demand || memo->goal != goal)) memo.reset();

  SpanSearch search(picker, pool);
  if (memo && memo->long_searches >= searches_worth_a_memo) return search.over_districts(memo->by_tier[tier]);
  const OfferingNeighbours best = search.over_all_nodes();
  // Under CR_Socket or a limit on CPUs, what a node offers can depend on the jobs of other nodes.
  if (search.steps() >= long_search_steps && !demand.rules->limits_cpus() &&
      demand.rules->unit != ConsumableUnit::socket) {
    if (!memo) memo = std::make_shared<SpanMemo>(SpanMemo{.demand = &demand, .goal = goal});
    ++memo->long_searches;
  }
  return best;
}

}  // namespace confc::scheduling
