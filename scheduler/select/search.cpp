#include "scheduler/select/search.h"

#include <algorithm>

#include "scheduler/select/filters.h"
#include "scheduler/select/layout/layout.h"
#include "scheduler/select/nodes/choice.h"

namespace confc::scheduling {
namespace {

tl::unexpected<Obstacle> not_found() { return tl::unexpected(Obstacle::none); }

// With more NodeName lines than this, it pays to find out first whether all of them together would do.
constexpr std::size_t many_lines = 16;

// The layers of the job's partition that are in use, the fullest first, and then a new one if it may have
// more.
std::vector<std::uint32_t> layers_to_try(const Occupancy& occupancy, const Demand& demand) {
  std::vector<std::uint32_t> layers = occupancy.layers_by_use(demand.partition);
  std::erase_if(layers, [&](std::uint32_t layer) { return layer >= demand.rules->layers; });
  if (layers.size() < demand.rules->layers) layers.push_back(static_cast<std::uint32_t>(layers.size()));
  return layers;
}

class AllocationSearch {
 public:
  AllocationSearch(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, Moment moment,
                   bool lays_out)
      : site_(site), occupancy_(occupancy), demand_(demand), moment_(moment), lays_out_(lays_out) {}

  Found run(const Bits& pool) const {
    const FeatureRule& features = *demand_.features;
    if (!features.quotas.empty()) return with_quotas(pool);
    return among_alternatives(demand_.goal, pool);
  }

 private:
  // Nodes for each count in the constraint are chosen first, and are then required.
  Found with_quotas(const Bits& pool) const {
    Goal goal = demand_.goal;
    Bits required = goal.required ? *goal.required : Bits(pool.size());
    Bits spoken_for(pool.size());
    for (const FeatureRule::Quota& quota : demand_.features->quotas) {
      const Goal part{quota.count, quota.count, goal.max_nodes, quota.count};
      const Bits nodes =
          demand_.features->quotas_disjoint ? (pool & quota.nodes) - spoken_for : pool & quota.nodes;
      Demand smaller = demand_;
      smaller.min_nodes = quota.count;
      if (smaller.tasks_per_node != 0) smaller.tasks = times(quota.count, smaller.tasks_per_node);
      const Found found =
          AllocationSearch(site_, occupancy_, smaller, moment_, lays_out_).by_lines(part, nodes);
      if (!found) {
        const bool is_busy =
            moment_ == Moment::now &&
            AllocationSearch(site_, occupancy_, smaller, Moment::when_idle, false).by_lines(part, nodes);
        return is_busy ? tl::unexpected(Obstacle::count_busy) : not_found();
      }
      for (const NodeShare& share : found->nodes) spoken_for.set(share.node);
    }
    required |= spoken_for;
    goal.required = &required;
    goal.wanted_nodes = goal.min_nodes = std::max<Count>(goal.min_nodes, required.count());
    goal.cpus = std::max<Count>(goal.cpus, required.count());
    return among_alternatives(goal, pool);
  }

  Found among_alternatives(const Goal& goal, const Bits& pool) const {
    if (demand_.features->alternatives.empty()) return by_lines(goal, pool);
    for (const Bits& alternative : demand_.features->alternatives) {
      if (Found found = by_lines(goal, pool & alternative)) return found;
    }
    return not_found();
  }

  // select/linear and cons_res ignore Weight, so slurmctld tries them on one NodeName line, then two, and so
  // on: nodes that are up before those that are off, and the lowest Weight first.
  Found by_lines(const Goal& goal, const Bits& pool) const {
    const std::size_t lines = site_.by_line.size();
    if (lines == 0 || (lines == 1 && occupancy_.asleep == 0)) return by_node_count(goal, pool);
    if (lines > many_lines && !by_node_count(goal, pool)) return not_found();
    const bool merges = site_.policy.merges_equal_weights && (demand_.sharing != NodeSharing::whole_node ||
                                                              demand_.rules->topology || site_.preempts);
    Bits nodes = goal.required ? *goal.required & pool : Bits(pool.size());
    const Count all = pool.count();
    Count count = nodes.count();
    for (const Bits& powered : {pool - occupancy_.off, pool & occupancy_.off}) {
      for (const SparseBits& more : (merges ? site_.by_weight : site_.by_line).for_pool(powered)) {
        if (!more.intersects(powered)) continue;
        count += more.add_to(nodes, powered);
        if (count == all) return by_node_count(goal, pool);
        if (count < goal.wanted_nodes) continue;
        if (Found found = by_node_count(goal, nodes)) return found;
      }
    }
    return not_found();
  }

  // Of -N 2,4,8 the largest that fits.
  Found by_node_count(const Goal& goal, const Bits& pool) const {
    if (demand_.node_counts.empty()) return by_sharing(goal, pool);
    Found found = not_found();
    for (const Count count : demand_.node_counts) {
      if (!found && count >= goal.min_nodes && count <= std::min<Count>(goal.max_nodes, pool.count()))
        found = by_sharing({count, count, count, goal.cpus, goal.required}, pool);
    }
    return found;
  }

  Found by_sharing(const Goal& goal, const Bits& pool) const {
    if (moment_ == Moment::when_idle) return attempt(goal, pool, {View::Taken::idle});
    if (site_.plugin == SelectPlugin::linear) return by_job_count(goal, with_memory_of_first(pool));

    // Where no job runs there is room, or else the offers say so.
    const bool is_vacant = demand_.sharing == NodeSharing::whole_node && demand_.gres.empty();
    Found found = is_vacant ? attempt(goal, pool, {}) : attempt(goal, with_room(pool), {});
    if (found || demand_.sharing != NodeSharing::shared_cores) return found;

    // Cores of other tiers are shared before those of the job's own partition.
    for (const View::Taken kind : {View::Taken::tier_and_below, View::Taken::tier}) {
      if (site_.has_tiers && !found) found = attempt(goal, pool, {kind});
    }
    for (const std::uint32_t layer : layers_to_try(occupancy_, demand_)) {
      if (!found) found = attempt(goal, pool, {View::Taken::layer, layer});
    }
    return found;
  }

  Bits with_room(Bits pool) const {
    filter_nodes(FilterStage::room, {site_, occupancy_, demand_, {}}, pool);
    return pool;
  }

  // select/linear takes --mem=0 to mean the RealMemory of the first node in the pool, and skips smaller
  // nodes.
  Bits with_memory_of_first(Bits pool) const {
    if (!demand_.rules->counts_memory || demand_.memory.megabytes != 0 || pool.none()) return pool;
    site_.hardware.memory.drop_below(site_.hardware.shape_of(pool.next(0)).real_memory, pool);
    return pool;
  }

  // select/linear prefers the nodes with the fewest jobs, and among shared ones exactly those of another job.
  Found by_job_count(const Goal& goal, const Bits& pool) const {
    Bits nodes = pool - occupancy_.running;
    Found found = attempt(goal, nodes, {});
    const std::uint32_t most = demand_.sharing == NodeSharing::shared_cores ? demand_.rules->layers : 1;
    for (std::uint32_t jobs = 1; !found && jobs < most && nodes != pool; ++jobs) {
      for (const NodeId node : pool - nodes) {
        if (occupancy_.load(node).tenancies.size() <= jobs) nodes.set(node);
      }
      if (const LinearTenant* tenant = oldest_tenant(goal, nodes)) {
        const Bits theirs = Bits::of(pool.size(), tenant->nodes);
        found = attempt({goal.wanted_nodes, goal.wanted_nodes, goal.wanted_nodes, 1, &theirs}, theirs, {});
      }
      if (!found) found = attempt(goal, nodes, {});
    }
    return found;
  }

  const LinearTenant* oldest_tenant(const Goal& goal, const Bits& pool) const {
    const Prospect prospect{site_, occupancy_, demand_, {}};
    const auto has_room = [&](NodeId node) { return pool.test(node) && cpus_offered(prospect, node) > 0; };
    const LinearTenant* oldest = nullptr;
    for (const NodeId first : pool) {
      for (const LinearTenant& tenant : occupancy_.linear_tenants(first)) {
        if ((oldest && oldest->order < tenant.order) || std::ssize(tenant.nodes) != goal.wanted_nodes ||
            tenant.cpus < goal.cpus)
          continue;
        if (goal.required && !Bits::of(pool.size(), tenant.nodes).contains(*goal.required)) continue;
        if (std::ranges::all_of(tenant.nodes, has_room)) oldest = &tenant;
      }
    }
    return oldest;
  }

  bool has_too_many_leaves(const std::vector<Pick>& picks) const {
    if (demand_.most_leaves == 0 || moment_ != Moment::now) return false;
    Bits nodes(site_.node_count());
    for (const Pick& pick : picks) nodes.set(pick.node);
    return bounded(demand_.topology->leaves_over(nodes)) > demand_.most_leaves;
  }

  Found attempt(Goal goal, const Bits& pool, View view) const {
    const Prospect prospect{site_, occupancy_, demand_, view};
    NodeChoice choice = choose_nodes(prospect, goal, pool);
    // With --switches, a range of nodes shrinks until it fits.
    while (choice && has_too_many_leaves(*choice)) {
      goal.wanted_nodes = std::min(goal.wanted_nodes, std::ssize(*choice)) - 1;
      if (goal.wanted_nodes < goal.min_nodes) return not_found();
      choice = choose_nodes(prospect, goal, pool);
    }
    if (!choice) return tl::unexpected(choice.error());
    if (lays_out_) {
      std::optional<Allocation> allocation = lay_out(prospect, goal, *choice);
      return allocation ? Found(std::move(*allocation)) : tl::unexpected(Obstacle::layout);
    }
    Allocation outline;
    for (const Pick& pick : *choice) outline.nodes.push_back({.node = pick.node});
    return outline;
  }

  const SiteRules& site_;
  const Occupancy& occupancy_;
  const Demand& demand_;
  Moment moment_;
  bool lays_out_;
};

}  // namespace

View last_view(const SiteRules& site, const Occupancy& occupancy, const Demand& demand) {
  if (demand.sharing != NodeSharing::shared_cores || site.plugin == SelectPlugin::linear) return {};
  const std::vector<std::uint32_t> layers = layers_to_try(occupancy, demand);
  return {View::Taken::layer, layers.back()};
}

Found find_allocation(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, Bits pool,
                      Moment moment) {
  const AllocationSearch search(site, occupancy, demand, moment, true);
  if (moment == Moment::now) filter_nodes(FilterStage::company, {site, occupancy, demand, {}}, pool);
  return search.run(pool);
}

bool could_choose(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, const Bits& pool) {
  return count_chosen(site, occupancy, demand, pool) > 0;
}

Count count_chosen(const SiteRules& site, const Occupancy& occupancy, const Demand& demand,
                   const Bits& pool) {
  const Found found = AllocationSearch(site, occupancy, demand, Moment::when_idle, false).run(pool);
  return found ? std::ssize(found->nodes) : 0;
}

Obstacle obstacle_on_idle(const SiteRules& site, const Occupancy& occupancy, const Demand& demand,
                          const Bits& pool) {
  if (!demand.topology) return Obstacle::none;
  const Found found = AllocationSearch(site, occupancy, demand, Moment::when_idle, false).run(pool);
  return found ? Obstacle::none : found.error();
}

}  // namespace confc::scheduling
