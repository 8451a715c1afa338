#include <bit>
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/host_names.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool check_block_sizes(const Topology& topology, Report& report) {
  for (const std::uint64_t size : topology.block_sizes) {
    const std::uint64_t base = topology.block_sizes.front();
    if (size > 0 && size % base == 0 && std::has_single_bit(size / base) && size / base < 1U << 16) continue;
    report.error(topology.block_sizes_span, readers_of(Scope::topology),
                 size == 0 ? "a block size must be a number above 0"
                           : fmt::format("the block size {} is not {} times a power of two", size, base),
                 "Write sizes such as `4,8,32`.");
    return false;
  }
  return true;
}

void check_blocks(const Context& context, const Topology& topology, Report& report) {
  const Stops stops = readers_of(Scope::topology);
  const bool nodes_known = nodes_are_known(context);
  std::uint64_t base = topology.block_sizes.empty() ? 0 : topology.block_sizes.front();
  for (const TopologyUnit& block : topology.units) {
    if (block.damaged || !count_hosts(host_list_as_read(block.node_list, context.release))) return;
    if (block.lists_nothing && context.release < Release::v25_05) {
      report
          .error(block.span, stops, fmt::format("block `{}` has no Nodes", block.name),
                 "List its nodes, or remove it.")
          .accepted_by(ReleaseSet::since(Release::v25_05));
      return;
    }
    if (!nodes_known) continue;
    const std::size_t size = block.nodes.size();
    if (base == 0) base = size;
    if (size == base || (size > base && context.release > Release::v23_11)) continue;
    const std::string message =
        fmt::format("block `{}` has {}, and the base size is {}", block.name, counted(size, "node"), base);
    if (context.release < Release::v25_05) {
      report
          .error(block.node_span, stops, message,
                 "Give all blocks that many defined nodes, or set a smaller base in BlockSizes.")
          .accepted_by(ReleaseSet::since(size > base ? Release::v24_05 : Release::v25_05));
      return;
    }
    if (!has_dynamic_nodes(context))
      report.note(block.node_span, message, "Jobs of the base size will not fit in it.");
  }
  if (base == 0 && nodes_known && context.release > Release::v23_11) {
    report.error(topology.units.front().span, stops,
                 "no block has a defined node, so the base size is unknown",
                 "List nodes, or set the block sizes.");
  }
}

void check_block_size(const Context& context, Report& report) {
  constexpr std::size_t largest_ring = 16;
  for (const Topology& topology : context.cluster.topology().all) {
    if (topology.kind == Topology::Kind::block && check_block_sizes(topology, report) &&
        !topology.units.empty()) {
      check_blocks(context, topology, report);
    }
    for (const TopologyUnit& ring : topology.units) {
      if (topology.kind != Topology::Kind::ring || ring.nodes.size() <= largest_ring) continue;
      report.error(ring.node_span, readers_of(Scope::topology),
                   fmt::format("ring `{}` has {} nodes, and Slurm takes {}", ring.name, ring.nodes.size(),
                               largest_ring),
                   "Split the ring.");
    }
  }
}

}  // namespace

extern const Rule block_size_rule{
    .name = "block-size",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A block or ring has a size that Slurm does not take.",
    .explanation =
        "The first of BlockSizes, or else the first block, sets the base size. Each further size must be the "
        "base times a power of two. In 23.11 every block must have exactly the base size, and up to 24.11 at "
        "least that. A ring holds at most 16 nodes.",
    .bad =
        "TopologyPlugin=topology/block\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "BlockName=a Nodes=n[1-2]\n"
        "BlockName=b Nodes=n[3-4]\n"
        "BlockSizes=2,3\n",
    .good =
        "TopologyPlugin=topology/block\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "BlockName=a Nodes=n[1-2]\n"
        "BlockName=b Nodes=n[3-4]\n"
        "BlockSizes=2,4\n",
    .check = check_block_size,
};

}  // namespace confc::lint
