#include "scheduler/simulate/node_lists.h"

#include <algorithm>
#include <array>
#include <optional>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::scheduling {

NodeLists::NodeLists(const Cluster& cluster)
    : cluster_(cluster),
      spellings_(cluster.nodes.size()),
      is_by_name_(std::ranges::is_sorted(cluster.nodes, host_less, &Node::name)) {
  // How a pair of names folds shows the stem, and whether the second follows on.
  const auto brackets = [&](NodeId first, NodeId second) {
    const std::string list = fold_hosts(std::array{cluster.nodes[first].name, cluster.nodes[second].name});
    return list.ends_with(']') ? list : "";
  };
  for (auto node = static_cast<NodeId>(spellings_.size()); node-- > 0;) {
    const std::string pair = node + 1 < spellings_.size() ? brackets(node, node + 1) : "";
    const bool goes_on = pair.find('-', pair.find('[')) != std::string::npos;
    spellings_[node] = {std::string_view(cluster.nodes[node].name).substr(0, brackets(node, node).find('[')),
                        goes_on ? spellings_[node + 1].range_end : node + 1};
  }
}

void NodeLists::append(std::string& text, std::span<const HeldNodes> runs) const {
  const auto digits = [&](NodeId node) {
    return std::string_view(cluster_.nodes[node].name).substr(spellings_[node].stem.size());
  };
  // Runs may be out of order, and a range may go on past other nodes, as from n09 over n8 and n9 to n10.
  const auto are_tangled = [&](const HeldNodes& one, const HeldNodes& next) {
    const NodeId last = one.first + one.count - 1;
    return last >= next.first ||
           (spellings_[last].stem == spellings_[next.first].stem &&
            parse_decimal(digits(next.first)) == parse_decimal(digits(last)).value_or(0) + 1);
  };
  if (!is_by_name_ || std::ranges::adjacent_find(runs, are_tangled) != runs.end()) {
    std::vector<NodeId> nodes;
    for (const HeldNodes& run : runs) {
      for (NodeId step = 0; step < run.count; ++step) nodes.push_back(run.first + step);
    }
    text += cluster_.fold(nodes);
    return;
  }
  std::optional<NodeId> previous;
  std::size_t numbers_begin = 0;
  std::size_t names = 0;  // with the last stem
  const auto close_stem = [&] {
    if (names > 1) text.insert(numbers_begin, 1, '[') += ']';
  };
  for (const HeldNodes& run : runs) {
    for (NodeId node = run.first, end = run.first + run.count; node < end;
         node = spellings_[node].range_end) {
      const bool shares_stem = previous && spellings_[*previous].stem == spellings_[node].stem &&
                               !digits(*previous).empty() && !digits(node).empty();
      if (!shares_stem) close_stem();
      if (previous) text += ',';
      if (!shares_stem) {
        numbers_begin = (text += spellings_[node].stem).size();
        names = 0;
      }
      previous = std::min(spellings_[node].range_end, end) - 1;
      names += *previous - node + 1;
      text += digits(node);
      if (*previous > node) (text += '-') += digits(*previous);
    }
  }
  close_stem();
}

}  // namespace confc::scheduling
