#include "scheduler/select/nodes/shortlist.h"

#include <algorithm>
#include <set>
#include <utility>

#include "scheduler/select/nodes/tightest_span.h"

namespace confc::scheduling {
namespace {

// A shortlist pays only with more nodes than this, and while it looks at fewer models or weights than this.
constexpr std::size_t few_nodes = 64;
constexpr std::size_t many_kinds = 16;
// The strategy skips nodes that are too small to be the last that -N allows, so it is given some to spare.
constexpr Count spare_nodes = 32;

OfferingNeighbours tightest_of_lowest_weight(Picker& picker, const Bits& pool) {
  const NodeTiers& weights = picker.prospect().site.by_weight;
  if (weights.size() == 1) return tightest_span(picker, pool, 0);
  std::size_t tries = 0;
  for (const SparseBits& nodes : weights.for_pool(pool)) {
    if (!nodes.intersects(pool)) continue;
    const auto tier = static_cast<std::size_t>(&nodes - weights.all().data());
    const OfferingNeighbours span = tightest_span(picker, pool & nodes, tier);
    if (span.supply.nodes > 0 || ++tries == many_kinds) return span;
  }
  return {};
}

// Among the nodes of the lowest Weight, finds the neighbours that pick_neighbours() would. Of those it gives
// the tightest node that is enough alone, or else as many as the job needs.
std::vector<NodeRun> from_tightest_run(Picker& picker, const Bits& pool) {
  const OfferingNeighbours span = tightest_of_lowest_weight(picker, pool);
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

// Adds the `count` least loaded of some nodes of one model, and the last few, which LLN also looks at.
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
    Bits roomy = nodes;
    index.keep_at_least(cores, roomy);
    for (const NodeId node : roomy) {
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
  for (const NodeModel& model : hardware.models) {
    if (!model.nodes.intersects(pool)) continue;
    const NodeShape& shape = hardware.shapes[model.shape];
    sizes.insert(shape.cpus);
    add_least_loaded(picker.prospect(), pool & model.nodes, shape.cores(), count, chosen);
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
  if (demand.rules->least_loaded) return site.hardware.models.size() < many_kinds;
  return !demand.topology && !site.serial_at_end && !demand.asked->contiguous;
}

Shortlist shortlist(Picker& picker, const Bits& pool) {
  return picker.prospect().demand.rules->least_loaded ? least_loaded(picker, pool)
                                                      : Shortlist{from_tightest_run(picker, pool)};
}

}  // namespace confc::scheduling
