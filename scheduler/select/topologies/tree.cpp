#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "scheduler/select/nodes/picker.h"
#include "scheduler/select/topology.h"
#include "scheduler/state/switch_tree.h"

namespace confc::scheduling {
namespace {

// What lies below one switch.
struct Below {
  Count nodes = 0;
  Count cpus = 0;
  Count best_rank = boundless;
  Count required = 0;
  bool is_used = false;
};

// Cuts the runs where leaves end. Of equal leaves in a row, a search takes the first before the others, so
// those beyond the first `most_nodes` stay one run, which counts only for the switches above.
std::vector<NodeRun> runs_by_leaf(const std::vector<NodeRun>& runs, const SwitchTree& tree,
                                  Count most_nodes) {
  std::vector<NodeRun> parts;
  parts.reserve(runs.size());
  for (const NodeRun& run : runs) {
    Count in_whole_leaves = 0;
    for (NodeId node = run.first; node < run.end; node = parts.back().end) {
      NodeRun& part = parts.emplace_back(run);
      part.first = node;
      part.end = std::min(run.end, tree.branch(node).end);
      if (node == run.first || part.end == run.end) continue;
      if (in_whole_leaves > most_nodes + part.size())
        part.end = run.end - (run.end - node) % (part.end - node);
      in_whole_leaves += part.size();
    }
  }
  return parts;
}

// Calls `visit` with the covers that a run from runs_by_leaf() counts for.
template <typename Visit>
void for_covers_of(const NodeRun& run, const SwitchTree& tree, const Visit& visit) {
  const SwitchTree::Branch& branch = tree.branch(run.first);
  for (const std::uint32_t cover : branch.covers) {
    if (run.end <= branch.end || cover != branch.leaf_cover) visit(cover);
  }
}

std::vector<Below> tally_switches(const Picker& picker, const std::vector<NodeRun>& runs,
                                  const SwitchTree& tree) {
  std::vector<Below> covered(tree.covers.size());
  for (const NodeRun& run : runs) {
    for_covers_of(run, tree, [&](std::uint32_t cover) {
      covered[cover].nodes += run.size();
      covered[cover].cpus += run.size() * run.all_cpus;
      covered[cover].best_rank = std::min(covered[cover].best_rank, run.rank);
    });
  }
  if (const Bits* required = picker.goal().required) {
    for (const NodeId node : *required) {
      for (const std::uint32_t cover : tree.branch(node).covers) {
        ++covered[cover].required;
        covered[cover].is_used = true;
      }
    }
  }
  std::vector<Below> below;
  below.reserve(tree.switches.size());
  for (const SwitchTree::Switch& each : tree.switches) below.push_back(covered[each.cover]);
  return below;
}

bool is_below(const SwitchTree& tree, const NodeRun& run, std::uint32_t id) {
  const std::vector<std::uint32_t>& above = tree.branch(run.first).covers;
  return std::find(above.begin(), above.end(), tree.switches[id].cover) != above.end();
}

// Takes what is left below a leaf, and gives the number of nodes that this was.
Count take_leaf(Picker& picker, std::vector<NodeRun>& runs, const SwitchTree& tree, std::uint32_t leaf) {
  Count nodes = 0;
  for (NodeRun& run : runs) {
    if (run.cpus == 0 || !is_below(tree, run, leaf)) continue;
    if (picker.take_all(run)) break;
    nodes += run.size();
    run.cpus = 0;
  }
  return nodes;
}

// A leaf that the job does not use yet, and may.
struct OpenLeaf {
  std::uint32_t id = 0;
  Count distance = 0;  // to all the switches in use, summed
};

// select/cons_tres takes whole leaf switches, as few and as near one another as may be.
class SwitchSearch {
 public:
  SwitchSearch(Picker& picker, const std::vector<NodeRun>& runs, const SwitchTree& tree)
      : picker_(picker),
        policy_(picker.prospect().site.policy),
        tree_(tree),
        below_(tally_switches(picker, runs, tree)),
        top_(top_switch()) {
    if (top_) {
      left_.reserve(runs.size());
      for (const NodeRun& run : runs) {
        if (run.cpus > 0 && is_below(tree, run, *top_)) left_.push_back(run);
      }
    }
  }

  Setback run() {
    if (!top_) return {missing_switch(), Setback::Retry::never};
    if (!take_better_ranks())
      return {Obstacle::too_little_in_unit, Setback::Retry::without_these, nodes_left()};
    take_leaves();
    if (picker_.is_acceptable()) return {};
    return {picker_.has_ended() ? Obstacle::node_limit : Obstacle::too_little_in_unit,
            Setback::Retry::without_weakest_taken};
  }

 private:
  Obstacle missing_switch() const {
    const bool has_required = picker_.goal().required != nullptr;
    if (policy_.explains_topology_waits)
      return has_required ? Obstacle::impossible : Obstacle::too_little_in_unit;
    return policy_.names_topology_refusal ? Obstacle::impossible : Obstacle::no_unit;
  }

  Bits nodes_left() const {
    Bits nodes(tree_.branch_of.size());
    for (const NodeRun& run : left_) nodes.set_range(run.first, run.end);
    return nodes;
  }

  void take_leaves() {
    for (std::uint32_t id = 0; id < below_.size() && !picker_.has_ended(); ++id) {
      if (tree_.switches[id].level != 0) continue;
      if (below_[id].is_used) {
        discount(id, take_leaf(picker_, left_, tree_, id));
      } else if (below_[id].nodes > 0) {
        open_leaves_.push_back({id});
      }
    }
    // Spines come last in most files, and one that is no parent puts every leaf out of reach.
    for (auto id = static_cast<std::uint32_t>(below_.size()); id-- > 0 && !picker_.has_ended();) {
      if (below_[id].is_used) add_distances(id);
    }
    while (!picker_.has_ended()) {
      const std::optional<std::uint32_t> leaf = next_leaf();
      if (!leaf) return;
      take_leaf(picker_, left_, tree_, *leaf);
      if (picker_.has_ended()) return;
      discount(*leaf, below_[*leaf].nodes);
      below_[*leaf].nodes = 0;
      add_distances(*leaf);
    }
  }

  // The highest switch over the required nodes, or else over the best nodes.
  std::optional<std::uint32_t> top_switch() const {
    const Bits* required = picker_.goal().required;
    std::optional<std::uint32_t> top;
    for (std::uint32_t id = 0; id < below_.size(); ++id) {
      const Below& here = below_[id];
      const int rise = top ? tree_.switches[id].level - tree_.switches[*top].level : 1;
      if (required) {
        if (here.required > 0 && rise > 0) top = id;
      } else if (here.nodes > 0 && picker_.has_enough_nodes(here.nodes) && has_enough_cpus(id) && rise >= 0 &&
                 (!top || here.best_rank <= below_[*top].best_rank)) {
        top = id;
      }
    }
    return required && top && below_[*top].required < required->count() ? std::nullopt : top;
  }

  bool has_enough_cpus(std::uint32_t id) const {
    return !policy_.switch_fit_counts_cpus || below_[id].cpus >= picker_.cpus_missing();
  }

  // Finds the worst rank that the job needs, takes all the nodes of better ones, and leaves those of that
  // rank.
  bool take_better_ranks() {
    std::map<Count, std::vector<const NodeRun*>> ranks;
    for (const NodeRun& run : left_) ranks[run.rank].push_back(&run);
    Supply supply;
    Count worst = 0;
    for (const auto& [rank, runs] : ranks) {
      for (const NodeRun* run : runs) supply.add(*run);
      worst = rank;
      const bool has_all_wanted = !policy_.nearest_fitting_switch || supply.nodes >= picker_.nodes_wanted();
      if (picker_.would_suffice(supply) && has_all_wanted) break;
    }
    if (!picker_.would_suffice(supply)) return false;

    std::vector<Below> covered(tree_.covers.size());
    for (NodeRun& run : left_) {
      if (run.rank <= worst) {
        for_covers_of(run, tree_, [&](std::uint32_t cover) {
          covered[cover].nodes += run.size();
          covered[cover].is_used = covered[cover].is_used || run.rank < worst;
        });
      }
      if (run.rank < worst) picker_.take_all(run);
      if (run.rank != worst) run.cpus = 0;
    }
    for (std::uint32_t id = 0; id < below_.size(); ++id) {
      const Below& cover = covered[tree_.switches[id].cover];
      below_[id].nodes = below_[id].required + cover.nodes;
      below_[id].is_used = below_[id].is_used || cover.is_used;
    }
    return true;
  }

  void discount(std::uint32_t id, Count nodes) {
    while (policy_.nearest_fitting_switch) {
      below_[id].nodes -= std::min(nodes, below_[id].nodes);
      if (tree_.switches[id].parent == id) break;
      id = tree_.switches[id].parent;
    }
  }

  void add_distances(std::uint32_t from) {
    for (OpenLeaf& leaf : open_leaves_) leaf.distance += tree_.hops(from, leaf.id);
    std::erase_if(open_leaves_, [&](const OpenLeaf& leaf) {
      return leaf.distance >= boundless || below_[leaf.id].nodes == 0;
    });
  }

  bool fits(std::uint32_t id) const {
    return below_[id].nodes >= picker_.nodes_wanted() && has_enough_cpus(id);
  }

  // Climbs from two leaves to where the job fits below either, or to siblings.
  std::pair<std::uint32_t, std::uint32_t> rivals(std::uint32_t a, std::uint32_t b) const {
    const auto parent = [&](std::uint32_t id) { return tree_.switches[id].parent; };
    while (!fits(a) && !fits(b) && parent(a) != parent(b) && (parent(a) != a || parent(b) != b)) {
      a = parent(a);
      b = parent(b);
    }
    return {a, b};
  }

  // Less is better: one that fits, and then the smallest; of those that do not, the largest.
  std::tuple<bool, Count, int> merit(std::uint32_t id) const {
    return {!fits(id), fits(id) ? below_[id].nodes : -below_[id].nodes, tree_.switches[id].level};
  }

  std::optional<std::uint32_t> next_leaf() const {
    const OpenLeaf* best = nullptr;
    for (const OpenLeaf& leaf : open_leaves_) {
      if (best && leaf.distance > best->distance) continue;
      if (best) {
        const auto [mine, theirs] = rivals(leaf.id, best->id);
        const bool wins_if_nearer =
            policy_.nearest_fitting_switch ? fits(mine) : merit(mine) <= merit(theirs);
        if (leaf.distance < best->distance ? !wins_if_nearer : merit(mine) >= merit(theirs)) continue;
      }
      best = &leaf;
    }
    return best ? std::optional(best->id) : std::nullopt;
  }

  Picker& picker_;
  const Policy& policy_;
  const SwitchTree& tree_;
  std::vector<Below> below_;
  std::optional<std::uint32_t> top_;
  std::vector<NodeRun> left_;
  std::vector<OpenLeaf> open_leaves_;
};

// The leaves of the lowest switch that is enough, as select/linear and select/cons_res do.
void pick_below_lowest_switch(Picker& picker, const std::vector<NodeRun>& runs, const SwitchTree& tree) {
  const std::vector<Below> below = tally_switches(picker, runs, tree);
  const Count required = picker.goal().required ? picker.goal().required->count() : 0;
  const auto height = [&](std::uint32_t id) { return std::pair(tree.switches[id].level, below[id].nodes); };
  std::optional<std::uint32_t> top;
  for (std::uint32_t id = 0; id < below.size(); ++id) {
    const bool suffices =
        below[id].required == required && picker.would_suffice({below[id].nodes, below[id].cpus});
    if (suffices && (!top || height(id) < height(*top))) top = id;
  }
  if (!top) return;

  std::vector<NodeRun> left = runs;
  std::erase_if(left, [&](const NodeRun& run) { return !is_below(tree, run, *top); });
  std::vector<std::uint32_t> leaves;
  for (std::uint32_t id = 0; id < below.size(); ++id) {
    if (tree.switches[id].level == 0 && below[id].nodes > 0) leaves.push_back(id);
  }
  // Leaves with required nodes come first. Then select/linear uses up the small ones, and cons_res the large.
  const Count sign = picker.prospect().site.plugin == SelectPlugin::linear ? 1 : -1;
  std::ranges::stable_sort(
      leaves, {}, [&](std::uint32_t id) { return below[id].is_used ? -boundless : sign * below[id].cpus; });
  for (const std::uint32_t leaf : leaves) {
    if (!picker.has_ended()) take_leaf(picker, left, tree, leaf);
  }
}

// topology/tree
class TreeTopology : public NodeTopology {
 public:
  TreeTopology(SwitchTree tree, bool is_optional) : tree_(std::move(tree)), is_optional_(is_optional) {}

  bool guides(const Demand& demand) const override {
    return !demand.asked->contiguous && (!is_optional_ || demand.asked->switches != 0);
  }

  NodeId end_of_peers(NodeId first) const override { return tree_.branch(first).end; }

  NodeId end_of_like_places(NodeId first) const override { return tree_.branch(first).row_end; }

  Setback pick(Picker& picker, const std::vector<NodeRun>& runs) const override {
    if (picker.prospect().site.plugin == SelectPlugin::cons_tres) {
      // Each node that it takes brings at least one CPU.
      const Count most_nodes =
          std::min(picker.nodes_allowed(), std::max(picker.nodes_wanted(), picker.cpus_missing()));
      return SwitchSearch(picker, runs_by_leaf(runs, tree_, most_nodes), tree_).run();
    }
    pick_below_lowest_switch(picker, runs_by_leaf(runs, tree_, boundless), tree_);
    return {};
  }

  Bits with_peers(const Bits& nodes) const override {
    const Bits leaves = leaves_of(nodes);
    Bits all = nodes;
    for (NodeId node = 0; node < nodes.size(); node = end_of_peers(node)) {
      for (const std::uint32_t cover : tree_.branch(node).covers) {
        if (std::ranges::any_of(tree_.covers[cover].leaves,
                                [&](std::uint32_t id) { return leaves.test(id); }))
          all.set_range(node, end_of_peers(node));
      }
    }
    return all;
  }

  std::size_t leaves_over(const Bits& nodes) const override { return leaves_of(nodes).count(); }

  std::string obstacle(const Demand& /*demand*/) const override { return "below one switch"; }

 private:
  Bits leaves_of(const Bits& nodes) const {
    Bits leaves(tree_.switches.size());
    for (NodeId node = nodes.next(0); node < nodes.size(); node = nodes.next(end_of_peers(node))) {
      for (const std::uint32_t cover : tree_.branch(node).covers) {
        for (const std::uint32_t id : tree_.covers[cover].leaves) leaves.set(id);
      }
    }
    return leaves;
  }

  SwitchTree tree_;
  bool is_optional_;  // TopoOptional
};

std::unique_ptr<NodeTopology> make_tree(const SiteRules& site, const Topology& topology) {
  const bool is_ignored = site.plugin == SelectPlugin::linear && !site.policy.linear_follows_tree;
  if (is_ignored || topology.units.empty()) return nullptr;
  return std::make_unique<TreeTopology>(
      index_switches(topology, site.node_count()),
      site.cluster.config->option("TopologyParam", "TopoOptional").has_value());
}

}  // namespace

extern const TopologyModel tree_topology{.kind = Topology::Kind::tree, .make = make_tree};

}  // namespace confc::scheduling
