#include "scheduler/select/nodes/shortlist.h"

#include <algorithm>
#include <set>
#include <utility>

#include "scheduler/select/nodes/strategies.h"

namespace confc::scheduling {
namespace {

// A shortlist pays only with more nodes than this, and with fewer shapes or weights than this.
constexpr std::size_t few_nodes = 64;
constexpr std::size_t many_kinds = 16;
// The strategy skips nodes that are too small to be the last that -N allows, so it is given some to spare.
constexpr Count spare_nodes = 32;

// Neighbouring nodes that each offer something.
struct OfferingNeighbours {
  NodeId first = 0;
  NodeId end = 0;
  Supply supply;
  NodeId tightest = 0;  // of the nodes that would do alone
  Count tightest_cpus = boundless;
};

// The neighbours that pick_neighbours() begins with; none if no node has room. On a large, busy cluster this
// loop is most of what a job costs.
OfferingNeighbours tightest_span(Picker& picker, const Bits& pool) {
  const Count needed = picker.cpus_missing();
  const Bits& idle = picker.prospect().occupancy.idle;
  OfferMemo memo(picker.prospect());
  OfferingNeighbours best;
  OfferingNeighbours span;
  const auto close_span = [&] {
    if (span.supply.nodes > 0 && is_better_group(picker, span.supply, best.supply)) best = span;
  };
  for (NodeId node = 0, end = 0; node < pool.size(); node = end) {
    end = node + 1;
    if (!pool.test(node)) {
      end = pool.next(node);
      continue;
    }
    Count cpus = 0;
    if (idle.test(node)) {
      const NodeRun run = picker.run_at(pool, node);
      end = run.end;
      cpus = run.cpus;
    } else {
      cpus = memo.cpus_of(node);
    }
    if (cpus == 0) continue;
    if (node != span.end) {
      close_span();
      if (best.supply.cpus == needed && picker.has_enough_nodes(1)) return best;  // None can displace it.
      span = {.first = node};
    }
    span.end = end;
    span.supply.add({node, end, cpus});
    if (cpus >= needed && cpus < span.tightest_cpus) {
      span.tightest = node;
      span.tightest_cpus = cpus;
    }
  }
  close_span();
  return best;
}

// Among the nodes of the lowest Weight, finds the neighbours that pick_neighbours() would. Of those it gives
// the tightest node that is enough alone, or else as many as the job needs.
std::vector<NodeRun> from_tightest_run(Picker& picker, const Bits& pool) {
  OfferingNeighbours span;
  for (const Bits& nodes : picker.prospect().site.by_weight) {
    if (span.supply.nodes == 0) span = tightest_span(picker, pool & nodes);
  }
  if (!picker.would_suffice(span.supply)) return {};
  if (picker.nodes_wanted() <= 1 && span.tightest_cpus != boundless)
    return {picker.run_at(pool, span.tightest)};
  std::vector<NodeRun> runs;
  Supply supply;
  Count spares = 0;
  for (NodeId node = span.first; node < span.end && spares < spare_nodes; node = runs.back().end) {
    supply.add(runs.emplace_back(picker.run_at(pool, node)));
    if (supply.nodes >= picker.nodes_wanted() && supply.cpus >= picker.cpus_missing()) ++spares;
  }
  return runs;
}

// Adds the `count` least loaded of some nodes of one shape, and the last few, which LLN also looks at.
void add_least_loaded(const Prospect& prospect, Bits nodes, Count cores, Count count, Bits& chosen) {
  const CapacityIndex& index = prospect.occupancy.by_cores;
  Count tail = count + 1;
  for (NodeId end = nodes.size(); end > 0 && tail > 0; --end) {
    if (!nodes.test(end - 1) || cpus_offered(prospect, end - 1) == 0) continue;
    chosen.set(end - 1);
    --tail;
  }
  for (Count seen = 0; cores > 0; --cores) {
    if (index.count_at_least(cores) == seen) continue;
    seen = index.count_at_least(cores);
    for (const NodeId node : nodes& index.at_least(cores)) {
      nodes.reset(node);
      if (cpus_offered(prospect, node) == 0) continue;
      chosen.set(node);
      if (--count == 0) return;
    }
  }
}

Shortlist least_loaded(Picker& picker, const Bits& pool) {
  const NodeHardware& hardware = picker.prospect().site.hardware;
  const Count count =
      std::min(picker.nodes_allowed(), std::max(picker.nodes_wanted(), picker.cpus_missing()));
  Bits chosen(pool.size());
  std::set<Count> sizes;
  for (std::uint32_t shape = 0; shape < hardware.shapes.size(); ++shape) {
    Bits nodes = pool;
    for (const Segment& segment : hardware.segments) {
      if (segment.shape != shape) nodes.set_range(segment.first, segment.end, false);
    }
    if (nodes.none()) continue;
    sizes.insert(hardware.shapes[shape].cpus);
    add_least_loaded(picker.prospect(), std::move(nodes), hardware.shapes[shape].cores(), count, chosen);
  }
  // After its first node LLN may settle for any with as many unused CPUs, however large and loaded.
  return {picker.survey(chosen), sizes.size() > 1 ? 1 : boundless};
}

}  // namespace

bool has_shortlist(const Prospect& prospect, const Goal& goal) {
  const SiteRules& site = prospect.site;
  const Demand& demand = prospect.demand;
  const bool is_plain = site.plugin == SelectPlugin::cons_tres &&
                        prospect.view.kind == View::Taken::every_job && demand.gres.empty() &&
                        !goal.required && !demand.asked->spread && prospect.occupancy.asleep == 0 &&
                        !prospect.occupancy.has_preferences();
  if (!is_plain || site.node_count() <= few_nodes) return false;
  if (demand.topology && demand.topology->ruled_nodes()) return false;
  if (demand.rules->least_loaded) return site.hardware.shapes.size() < many_kinds;
  return site.by_weight.size() < many_kinds && !demand.topology && !site.serial_at_end &&
         !demand.asked->contiguous;
}

Shortlist shortlist(Picker& picker, const Bits& pool) {
  return picker.prospect().demand.rules->least_loaded ? least_loaded(picker, pool)
                                                      : Shortlist{from_tightest_run(picker, pool)};
}

}  // namespace confc::scheduling
