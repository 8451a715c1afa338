#include "scheduler/core/shortlist.h"

#include <algorithm>
#include <utility>

namespace confc::core {
namespace {

// A shortlist pays only with more nodes than this, and under LLN only with fewer shapes than this.
constexpr std::size_t few_nodes = 64;
constexpr std::size_t many_shapes = 16;

// No run can beat the first that has exactly the CPUs needed.
std::vector<Stretch> up_to_exact_run(Picker& picker, const Bits& pool) {
  std::vector<Stretch> stretches;
  Count run_cpus = 0;
  for (NodeId node = pool.next(0); node < pool.size();) {
    const Stretch stretch = picker.stretch_at(pool, node);
    node = pool.next(stretch.end);
    if (stretch.cpus == 0) continue;
    if (!stretches.empty() && stretches.back().end != stretch.first) {
      if (run_cpus == picker.cpus_missing()) break;
      run_cpus = 0;
    }
    run_cpus += stretch.size() * stretch.cpus;
    stretches.push_back(stretch);
  }
  return stretches;
}

// Adds the `count` least loaded of some nodes of one shape, and the last few, which LLN also looks at.
void add_least_loaded(const Prospect& prospect, Bits nodes, Count cores, Count count, Bits& chosen) {
  const Ladder& ladder = prospect.occupancy.by_cores;
  Count tail = count + 1;
  for (NodeId end = nodes.size(); end > 0 && tail > 0; --end) {
    if (!nodes.test(end - 1) || cpus_offered(prospect, end - 1) == 0) continue;
    chosen.set(end - 1);
    --tail;
  }
  for (Count seen = 0; cores > 0; --cores) {
    if (ladder.count_at_least(cores) == seen) continue;
    seen = ladder.count_at_least(cores);
    for (const NodeId node : nodes& ladder.at_least(cores)) {
      nodes.reset(node);
      if (cpus_offered(prospect, node) == 0) continue;
      chosen.set(node);
      if (--count == 0) return;
    }
  }
}

std::vector<Stretch> least_loaded(Picker& picker, const Bits& pool) {
  const Hardware& hardware = picker.prospect().site.hardware;
  const Count count =
      std::min(picker.nodes_allowed(), std::max(picker.nodes_wanted(), picker.cpus_missing()));
  Bits chosen(pool.size());
  for (std::uint32_t shape = 0; shape < hardware.shapes.size(); ++shape) {
    Bits nodes = pool;
    for (const Segment& segment : hardware.segments) {
      if (segment.shape != shape) nodes.set_range(segment.first, segment.end, false);
    }
    if (nodes.any())
      add_least_loaded(picker.prospect(), std::move(nodes), hardware.shapes[shape].cores(), count, chosen);
  }
  return picker.survey(chosen);
}

}  // namespace

bool has_shortlist(const Prospect& prospect, const Goal& goal) {
  const Site& site = prospect.site;
  const Demand& demand = prospect.demand;
  const bool is_plain = site.plugin == SelectPlugin::cons_tres &&
                        prospect.view.kind == View::Kind::every_job && demand.gres.empty() &&
                        !goal.required && !demand.asked->spread && prospect.occupancy.asleep == 0;
  if (!is_plain || site.node_count() <= few_nodes) return false;
  if (demand.rules->least_loaded) return site.hardware.shapes.size() < many_shapes;
  return site.by_weight.size() == 1 && goal.min_nodes == 1 && !demand.rules->tree && !site.serial_at_end;
}

std::vector<Stretch> shortlist(Picker& picker, const Bits& pool) {
  return picker.prospect().demand.rules->least_loaded ? least_loaded(picker, pool)
                                                      : up_to_exact_run(picker, pool);
}

}  // namespace confc::core
