#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/select/nodes/picker.h"
#include "scheduler/select/topology.h"
#include "scheduler/state/block_layout.h"

namespace confc::scheduling {
namespace {

// What the nodes with room add up to, in a base block or a group of them.
struct BlockRoom {
  Count nodes = 0;
  Count cpus = 0;
  Count best_rank = boundless;

  void add(const BlockRoom& more) {
    nodes += more.nodes;
    cpus += more.cpus;
    best_rank = std::min(best_rank, more.best_rank);
  }
};

// Fills one group of base blocks with a job or a segment: light nodes first, then the base blocks that are
// already in use, then as few others as may be.
class GroupFill {
 public:
  GroupFill(Picker& picker, const BlockLayout& layout, const BlockLayout::Reach& reach, std::uint32_t first)
      : picker_(picker),
        layout_(layout),
        reach_(reach),
        first_(first),
        blocks_(std::min(reach.group, layout.count() - first)) {}

  // False when they lie in more parts than the job may have.
  bool count_as_used(const Bits& required) {
    if (!reach_.limits_parts()) return true;
    for (const NodeId node : required) use(layout_.block_of[node] - first_);
    return std::ssize(used_parts_) <= reach_.most_parts;
  }

  Setback fill(const std::vector<NodeRun>& runs) {
    const std::optional<Count> worst = worst_rank_needed(runs);
    if (!worst) return {Obstacle::too_little_in_unit};
    for (const NodeRun& run : runs) {
      if (run.cpus == 0 || run.rank > *worst) continue;
      const std::uint32_t at = layout_.block_of[run.first] - first_;
      blocks_[at].nodes += run.size();
      if (run.rank == *worst) {
        blocks_[at].runs.push_back(run);
      } else {
        picker_.take_all(run);
        use(at);
      }
    }
    if (picker_.is_done()) return {};
    if (picker_.has_ended()) return {Obstacle::node_limit, Setback::Retry::without_weakest_taken};
    if (std::ssize(used_parts_) > reach_.most_parts) return {Obstacle::weights};
    take_blocks();
    return picker_.is_acceptable()
               ? Setback{}
               : Setback{Obstacle::too_little_in_unit, Setback::Retry::without_weakest_taken};
  }

  // The nodes of the base blocks that it used.
  Bits used_nodes() const {
    Bits nodes(layout_.nodes.size());
    for (std::uint32_t at = 0; at < blocks_.size(); ++at) {
      if (blocks_[at].is_used) nodes |= layout_.nodes_of(first_ + at, first_ + at + 1);
    }
    return nodes;
  }

 private:
  struct BaseBlock {
    std::vector<NodeRun> runs;
    Count nodes = 0;
    bool is_used = false;
  };

  void use(std::uint32_t at) {
    blocks_[at].is_used = true;
    used_parts_.insert(at / reach_.part);
  }

  std::optional<Count> worst_rank_needed(const std::vector<NodeRun>& runs) const {
    std::map<Count, std::vector<const NodeRun*>> ranks;
    for (const NodeRun& run : runs) {
      if (run.cpus > 0) ranks[run.rank].push_back(&run);
    }
    Supply supply;
    for (const auto& [rank, alike] : ranks) {
      for (const NodeRun* run : alike) supply.add(*run);
      if (picker_.would_suffice(supply) && supply.nodes >= picker_.nodes_wanted()) return rank;
    }
    if (ranks.empty() || !picker_.would_suffice(supply)) return std::nullopt;
    return ranks.rbegin()->first;
  }

  void take_blocks() {
    std::vector<Count> part_nodes(blocks_.size() / reach_.part + 1);
    for (std::uint32_t at = 0; at < blocks_.size(); ++at) {
      if (blocks_[at].is_used) take_block(at);
      if (!blocks_[at].is_used) part_nodes[at / reach_.part] += blocks_[at].nodes;
    }
    while (!picker_.has_ended()) {
      const std::optional<std::uint32_t> next = next_block(part_nodes);
      if (!next || (opens_part(*next) && std::ssize(used_parts_) >= reach_.most_parts)) return;
      use(*next);
      if (!take_block(*next)) return;  // Slurm gives up at the first base block that adds nothing.
    }
  }

  bool take_block(std::uint32_t at) {
    const Count wanted = picker_.nodes_wanted();
    for (const NodeRun& run : blocks_[at].runs) picker_.take_all(run);
    return picker_.nodes_wanted() < wanted;
  }

  bool opens_part(std::uint32_t at) const {
    return reach_.limits_parts() && !used_parts_.contains(at / reach_.part);
  }

  // Less is better: the smallest that holds the rest of the job, or else the largest.
  Count misfit(Count nodes) const { return nodes >= picker_.nodes_wanted() ? nodes : boundless - nodes; }

  // Of equal ones, the last.
  std::optional<std::uint32_t> next_block(const std::vector<Count>& part_nodes) const {
    const auto merit = [&](std::uint32_t at) {
      return std::tuple(opens_part(at), reach_.limits_parts() ? misfit(part_nodes[at / reach_.part]) : 0,
                        misfit(blocks_[at].nodes));
    };
    std::optional<std::uint32_t> best;
    for (std::uint32_t at = 0; at < blocks_.size(); ++at) {
      if (!blocks_[at].is_used && (!best || merit(at) <= merit(*best))) best = at;
    }
    return best;
  }

  Picker& picker_;
  const BlockLayout& layout_;
  BlockLayout::Reach reach_;
  std::uint32_t first_;
  std::vector<BaseBlock> blocks_;
  std::set<std::uint32_t> used_parts_;
};

// How --segment divides a job. Without it the job is one segment.
struct Segments {
  Segments(const Demand& demand, const Policy& policy, Count job_nodes) {
    const Count asked = demand.asked->segment;
    are_asked = asked != 0 && !(policy.ignores_large_segment && asked > job_nodes);
    size = are_asked ? asked : job_nodes;
    count = job_nodes / size;
    divide_evenly = job_nodes % size == 0;
  }

  bool are_asked = false;
  Count size = 1;
  Count count = 1;
  bool divide_evenly = true;
};

// Puts each segment in the tightest group of base blocks that holds it.
class BlockSearch {
 public:
  BlockSearch(Picker& picker, const BlockLayout& layout)
      : picker_(picker),
        layout_(layout),
        policy_(picker.prospect().site.policy),
        asked_(*picker.prospect().demand.asked),
        job_(picker.goal()),
        segments_(picker.prospect().demand, policy_, job_.min_nodes),
        reach_(layout.reach_of(segments_.size)),
        rooms_(layout.count()),
        left_(layout.nodes.size()) {}

  Setback run(const std::vector<NodeRun>& runs) {
    if (const Obstacle obstacle = objection(); obstacle != Obstacle::none)
      return {obstacle, Setback::Retry::never};
    // With several segments, -w lists the nodes to choose from.
    note_room(job_.required && segments_.count > 1 ? picker_.survey(*job_.required) : runs);
    for (Count done = 0; done < segments_.count; ++done) {
      Setback setback = place_segment();
      if (setback.obstacle == Obstacle::none) continue;
      if (home_.size() > 0) return {Obstacle::no_unit_for_segment, Setback::Retry::without_these, home_};
      return setback;
    }
    return {};
  }

 private:
  Obstacle objection() const {
    const Obstacle never = policy_.names_topology_refusal ? Obstacle::impossible : Obstacle::no_unit;
    if (policy_.blocks_refuse_arbitrary && asked_.distribution.nodes == Distribution::Pattern::arbitrary)
      return Obstacle::unsupported;
    if (!segments_.divide_evenly) return never;
    if (segments_.are_asked && segments_.size > layout_.base_size && !policy_.segments_span_blocks)
      return never;
    if (!job_.required) return Obstacle::none;
    if (!layout_.nodes.contains(*job_.required))
      return policy_.explains_topology_waits ? Obstacle::required_apart : never;
    const bool names_all = policy_.segments_span_blocks && job_.required->count() >= job_.min_nodes;
    return segments_.count > 1 && !names_all ? never : Obstacle::none;
  }

  void note_room(const std::vector<NodeRun>& runs) {
    for (const NodeRun& run : runs) {
      const std::uint32_t block = layout_.block_of[run.first];
      if (block == BlockLayout::no_block) continue;
      left_.set_range(run.first, run.end);
      rooms_[block].add({run.size(), run.size() * run.all_cpus, run.rank});
    }
  }

  // A job on blocks gets the fewest nodes of its range.
  void aim_at_segment() {
    const Count wanted = job_.wanted_nodes / (policy_.segments_span_blocks ? segments_.count : 1);
    picker_.aim_at_part({.min_nodes = segments_.size,
                         .wanted_nodes = segments_.size + std::max<Count>(wanted - job_.min_nodes, 0),
                         .max_nodes = job_.max_nodes / segments_.count,
                         .cpus = job_.cpus / segments_.count},
                        !segments_.are_asked);
  }

  Setback place_segment() {
    aim_at_segment();
    if (job_.required && segments_.count == 1) return place_around(*job_.required);
    const std::optional<std::uint32_t> first = tightest_group();
    if (!first)
      return {segments_.count > 1 ? Obstacle::no_unit_for_segment : Obstacle::no_unit, Setback::Retry::never};
    if (consolidates() && home_.size() == 0) settle_around(*first);

    const Bits group = layout_.nodes_of(*first, *first + reach_.group);
    const std::size_t earlier = picker_.taken().size();
    GroupFill fill(picker_, layout_, reach_, *first);
    Setback setback = fill.fill(picker_.survey(left_ & group));
    if (segments_.count == 1) return setback;

    for (std::size_t at = earlier; at < picker_.taken().size(); ++at) left_.reset(picker_.taken()[at].node);
    if (asked_.spread_segments) left_ -= fill.used_nodes();
    std::fill(rooms_.begin() + *first, rooms_.begin() + end_of(*first, reach_.group), BlockRoom{});
    note_room(picker_.survey(left_ & group));
    return setback;
  }

  Setback place_around(const Bits& required) {
    for (const NodeId node : required) {
      if (!picker_.take(node)) return {Obstacle::required_busy, Setback::Retry::never};
      picker_.review();
    }
    const std::uint32_t first = layout_.block_of[required.next(0)] / reach_.group * reach_.group;
    const Bits group = layout_.nodes_of(first, first + reach_.group);
    if (!group.contains(required)) return {Obstacle::required_apart, Setback::Retry::never};
    GroupFill fill(picker_, layout_, reach_, first);
    if (!fill.count_as_used(required))
      return {policy_.names_topology_refusal ? Obstacle::impossible : Obstacle::no_unit,
              Setback::Retry::never};
    if (picker_.is_done()) return {};
    if (picker_.has_ended()) return {Obstacle::node_limit, Setback::Retry::never};
    return fill.fill(picker_.survey(left_ & group));
  }

  std::uint32_t end_of(std::uint32_t first, std::uint32_t blocks) const {
    return std::min(first + blocks, layout_.count());
  }

  BlockRoom room_in(std::uint32_t first, std::uint32_t blocks) const {
    BlockRoom room;
    for (std::uint32_t block = first; block < end_of(first, blocks); ++block) room.add(rooms_[block]);
    return room;
  }

  // The nodes in as many of the group's emptiest parts as the job may use.
  Count nodes_in_reach(std::uint32_t first) const {
    std::vector<Count> parts;
    for (std::uint32_t block = first; block < end_of(first, reach_.group); block += reach_.part)
      parts.push_back(room_in(block, reach_.part).nodes);
    std::ranges::sort(parts, std::greater());
    parts.resize(std::min(std::ssize(parts), reach_.most_parts));
    return std::accumulate(parts.begin(), parts.end(), Count{0});
  }

  // The one with the lightest node, then with the fewest nodes, then the last.
  std::optional<std::uint32_t> tightest_group() const {
    std::optional<std::uint32_t> best;
    std::pair<Count, Count> best_merit;
    for (std::uint32_t first = 0; first < layout_.count(); first += reach_.group) {
      const BlockRoom room = room_in(first, reach_.group);
      const Count nodes = reach_.limits_parts() ? nodes_in_reach(first) : room.nodes;
      if (room.nodes == 0 || !picker_.has_enough_nodes(nodes) || room.cpus < picker_.cpus_missing()) continue;
      if (consolidates() && home_.size() == 0 && !has_room_around(first)) continue;
      const std::pair merit(room.best_rank, policy_.block_fit_counts_all ? room.nodes : nodes);
      if (best && merit > best_merit) continue;
      best = first;
      best_merit = merit;
    }
    return best;
  }

  bool consolidates() const { return segments_.are_asked && asked_.consolidate_segments; }

  // With --consolidate-segments, how many base blocks make the group that holds all the segments.
  std::uint32_t home_size() const {
    const Count each = asked_.spread_segments
                           ? divide_up(segments_.size, layout_.base_size) * layout_.base_size
                           : segments_.size;
    return layout_.reach_of(each * segments_.count).group;
  }

  bool has_room_around(std::uint32_t block) const {
    return room_in(block / home_size() * home_size(), home_size()).nodes >= job_.min_nodes;
  }

  void settle_around(std::uint32_t block) {
    const std::uint32_t first = block / home_size() * home_size();
    home_ = layout_.nodes_of(first, first + home_size());
    std::fill(rooms_.begin(), rooms_.begin() + first, BlockRoom{});
    std::fill(rooms_.begin() + end_of(first, home_size()), rooms_.end(), BlockRoom{});
  }

  Picker& picker_;
  const BlockLayout& layout_;
  const Policy& policy_;
  const Resources& asked_;
  Goal job_;
  Segments segments_;
  BlockLayout::Reach reach_;
  std::vector<BlockRoom> rooms_;  // by base block
  Bits left_;
  Bits home_;  // of size 0 until --consolidate-segments has settled on a group
};

// topology/block
class BlockTopology : public NodeTopology {
 public:
  BlockTopology(const Policy& policy, BlockLayout layout) : policy_(policy), layout_(std::move(layout)) {}

  const Bits* ruled_nodes() const override { return &layout_.nodes; }
  NodeId end_of_peers(NodeId first) const override { return layout_.peers_end[first]; }

  Setback pick(Picker& picker, const std::vector<NodeRun>& runs) const override {
    return BlockSearch(picker, layout_).run(runs);
  }

  Bits with_peers(const Bits& nodes) const override {
    Bits all = nodes;
    std::vector<bool> is_added(layout_.count());
    for (NodeId node = nodes.next(0); node < nodes.size(); node = nodes.next(layout_.peers_end[node])) {
      const std::uint32_t block = layout_.block_of[node];
      if (block == BlockLayout::no_block || is_added[block]) continue;
      is_added[block] = true;
      for (const NodeId peer : layout_.blocks[block]) all.set(peer);
    }
    return all;
  }

  std::string obstacle(const Demand& demand) const override {
    const Segments segments(demand, policy_, demand.goal.min_nodes);
    const BlockLayout::Reach reach = layout_.reach_of(segments.size);
    const auto block_of = [&](Count blocks) { return counted(blocks * layout_.base_size, "node"); };
    std::string place = fmt::format("within one block of {}", block_of(reach.group));
    if (reach.group > 1 && reach.limits_parts()) {
      place = fmt::format("within {} of {}", counted(reach.most_parts, "block"), block_of(reach.part));
      if (reach.group < layout_.count())
        place += fmt::format(" that lie in one of {}", block_of(reach.group));
    }
    if (segments.count < 2) return place;
    return fmt::format("as {} segments of {}, each {}{}", segments.count, counted(segments.size, "node"),
                       place, demand.asked->spread_segments ? " that has no other" : "");
  }

  std::string objection(const Demand& demand) const override {
    const Goal& goal = demand.goal;
    const Segments segments(demand, policy_, goal.min_nodes);
    if (!segments.divide_evenly)
      return fmt::format("--segment={} does not divide {}", segments.size, counted(goal.min_nodes, "node"));
    if (segments.are_asked && segments.size > layout_.base_size && !policy_.segments_span_blocks) {
      return fmt::format("--segment={} is more than a base block of {}, which needs Slurm 25.11",
                         segments.size, counted(layout_.base_size, "node"));
    }
    if (policy_.blocks_refuse_arbitrary &&
        demand.asked->distribution.nodes == Distribution::Pattern::arbitrary)
      return "-m arbitrary does not go with a block topology";
    if (!goal.required) return {};
    if (!layout_.nodes.contains(*goal.required)) return "-w names a node that is in no block";
    if (segments.count > 1 && !policy_.segments_span_blocks) return "-w does not go with several segments";
    if (segments.count > 1 && goal.required->count() < goal.min_nodes)
      return "with several segments, -w must name all the job's nodes";
    return {};
  }

 private:
  const Policy& policy_;
  BlockLayout layout_;
};

std::unique_ptr<NodeTopology> make_blocks(const SiteRules& site, const Topology& topology) {
  if (site.plugin != SelectPlugin::cons_tres || topology.units.empty()) return nullptr;
  return std::make_unique<BlockTopology>(site.policy, index_blocks(topology, site.node_count()));
}

}  // namespace

extern const TopologyModel block_topology{.kind = Topology::Kind::block, .make = make_blocks};

}  // namespace confc::scheduling
