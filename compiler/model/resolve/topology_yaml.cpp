#include "compiler/model/resolve/topology_yaml.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/source/yaml.h"

namespace confc {
namespace {

// How one kind of topology is spelt.
struct TopologySpelling {
  Topology::Kind kind;
  std::string_view key;
  std::string_view list_key;
  std::string_view name_key;
  Release since;
};

constexpr std::array<TopologySpelling, 4> topology_spellings{{
    {Topology::Kind::tree, "tree", "switches", "switch", Release::v25_05},
    {Topology::Kind::block, "block", "blocks", "block", Release::v25_05},
    {Topology::Kind::ring, "ring", "rings", "ring", Release::v26_05},
    {Topology::Kind::torus, "torus3d", "toruses", "name", Release::v26_05},
}};

using Extent = std::array<std::uint64_t, 3>;

Extent extent_of(const Yaml* map) {
  Extent extent{};
  for (std::size_t axis = 0; map != nullptr && axis < extent.size(); ++axis) {
    const Yaml* length = map->find(std::string_view("xyz").substr(axis, 1));
    if (length != nullptr)
      extent[axis] = std::min<std::uint64_t>(parse_decimal(length->text).value_or(0), 65535);
  }
  return extent;
}

bool is_yaml_true(const Yaml* node) {
  return node != nullptr && (iequals(node->text, "true") || iequals(node->text, "yes") || node->text == "1");
}

class TopologyYamlReader {
 public:
  TopologyYamlReader(const Config& config, FileId file)
      : source_(config.files[file].source), file_(file), release_(config.release) {
    const std::string& bytes = source_.bytes();
    for (std::size_t at = bytes.find('\n'); at != std::string::npos; at = bytes.find('\n', at + 1)) {
      line_starts_.push_back(at + 1);
    }
  }

  ClusterTopology read() && {
    result_.from_yaml = true;
    const Result<Yaml> root = parse_yaml(source_.bytes(), source_.path());
    if (!root) {
      result_.faults.push_back({span_at(root.error().line, root.error().column), root.error().cause});
      return std::move(result_);
    }
    std::vector<Topology> others;
    for (const Yaml& entry : items_of(&*root, "topology.yaml")) {
      if (!is_map(entry, "a topology")) continue;
      (is_yaml_true(entry.find("cluster_default")) ? result_.all : others).push_back(read_topology(entry));
    }
    std::ranges::move(others, std::back_inserter(result_.all));
    if (result_.all.empty() && result_.faults.empty()) fault(*root, "topology.yaml defines no topology");
    return std::move(result_);
  }

 private:
  // From a place to the end of its line.
  Span span_at(int line, int column) const {
    const std::string& bytes = source_.bytes();
    const std::size_t row = std::min(static_cast<std::size_t>(std::max(line, 1)), line_starts_.size()) - 1;
    const std::size_t begin =
        std::min(line_starts_[row] + static_cast<std::size_t>(std::max(column, 1)) - 1, bytes.size());
    const std::size_t line_end = row + 1 < line_starts_.size() ? line_starts_[row + 1] - 1 : bytes.size();
    return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(std::max(begin, line_end))};
  }

  Span span_of(const Yaml& node) const { return span_at(node.line, node.column); }

  void fault(const Yaml& node, std::string cause, bool fatal = true) {
    result_.faults.push_back({span_of(node), std::move(cause), fatal});
  }

  bool is_map(const Yaml& node, std::string_view what) {
    if (node.kind != Yaml::Kind::map) fault(node, fmt::format("{} must be a map", what));
    return node.kind == Yaml::Kind::map;
  }

  std::span<const Yaml> items_of(const Yaml* node, std::string_view what) {
    if (node == nullptr || node->kind == Yaml::Kind::null) return {};
    if (node->kind == Yaml::Kind::list) return node->items;
    fault(*node, fmt::format("{} must be a list", what));
    return {};
  }

  void expect_keys(const Yaml& map, const std::vector<std::string_view>& known) {
    for (const Yaml& item : map.items) {
      if (std::ranges::find(known, item.key) != known.end()) continue;
      const std::string_view near = nearest(item.key, known);
      fault(item,
            fmt::format("Slurm ignores the key `{}`{}", item.key,
                        near.empty() ? "" : fmt::format(", which is probably `{}`", near)),
            false);
    }
  }

  // Leaves `span` alone when the key is missing.
  std::string text_of(const Yaml& map, std::string_view key, Span& span) {
    const Yaml* node = map.find(key);
    if (node == nullptr) return {};
    span = span_of(*node);
    if (!node->items.empty()) fault(*node, fmt::format("`{}` must be one piece of text", key));
    return node->text;
  }

  Topology read_topology(const Yaml& entry) {
    Topology topology{.span = span_of(entry)};
    topology.name = text_of(entry, "topology", topology.span);
    if (topology.name.empty())
      fault(entry, "this topology has no name, so no partition can choose it", false);

    const Yaml* flat = entry.find("flat");
    int kinds = is_yaml_true(flat) || (flat != nullptr && flat->kind == Yaml::Kind::map) ? 1 : 0;
    std::vector<std::string_view> known{"topology", "cluster_default", "flat"};
    for (const TopologySpelling& spelling : topology_spellings) {
      if (release_ < spelling.since) continue;
      known.push_back(spelling.key);
      const Yaml* body = entry.find(spelling.key);
      if (body == nullptr || (body->kind == Yaml::Kind::map && body->items.empty())) continue;
      if (++kinds == 1 && is_map(*body, fmt::format("`{}`", spelling.key)))
        read_body(*body, spelling, topology);
    }
    if (kinds == 1) {
      expect_keys(entry, known);
    } else {
      fault(entry, fmt::format("topology `{}` must have exactly one of {}", topology.name,
                               fmt::join(std::span(known).subspan(2), ", ")));
    }
    return topology;
  }

  void read_body(const Yaml& body, const TopologySpelling& spelling, Topology& topology) {
    topology.kind = spelling.kind;
    std::vector<std::string_view> known{spelling.list_key};
    if (spelling.kind == Topology::Kind::block) known.emplace_back("block_sizes");
    expect_keys(body, known);
    if (const Yaml* sizes = body.find("block_sizes"); sizes != nullptr && known.size() > 1) {
      topology.block_sizes_span = span_of(*sizes);
      for (const Yaml& size : items_of(sizes, "`block_sizes`")) {
        topology.block_sizes.push_back(parse_decimal(size.text).value_or(0));
      }
    }
    for (const Yaml& item : items_of(body.find(spelling.list_key), fmt::format("`{}`", spelling.list_key))) {
      if (is_map(item, fmt::format("each of `{}`", spelling.list_key))) {
        topology.units.push_back(read_unit(item, spelling));
      }
    }
  }

  TopologyUnit read_unit(const Yaml& item, const TopologySpelling& spelling) {
    TopologyUnit unit{.span = span_of(item), .node_span = span_of(item), .child_span = span_of(item)};
    const std::size_t faults_before = result_.faults.size();
    unit.name = text_of(item, spelling.name_key, unit.span);
    unit.node_list = text_of(item, "nodes", unit.node_span);
    if (unit.name.empty()) fault(item, fmt::format("this entry has no `{}` to name it", spelling.name_key));

    std::vector<std::string_view> known{spelling.name_key, "nodes"};
    if (spelling.kind == Topology::Kind::tree) {
      known.emplace_back("children");
      unit.child_list = text_of(item, "children", unit.child_span);
    } else if (spelling.kind == Topology::Kind::torus) {
      known.insert(known.end(), {"dims", "regions", "placements"});
      read_torus(item, unit);
    }
    expect_keys(item, known);
    unit.lists_nothing = unit.node_list.empty() && unit.child_list.empty();
    unit.damaged = result_.faults.size() > faults_before;
    return unit;
  }

  // A box of nodes or a job shape, which must lie inside the torus.
  void check_box(const Yaml& box, const Extent& anchor, const Extent& torus, std::string_view nodes) {
    const Extent size = extent_of(box.find("dims"));
    const std::uint64_t cells = size[0] * size[1] * size[2];
    const std::uint64_t listed = nodes.empty() ? cells : count_hosts(nodes).value_or(cells);
    if (cells == 0) {
      fault(box, "`dims` needs x, y and z, each above 0");
    } else if (listed != cells) {
      fault(box, fmt::format("{} do not fill {}", counted(listed, "node"), fmt::join(size, " x ")));
    } else if (anchor[0] + size[0] > torus[0] || anchor[1] + size[1] > torus[1] ||
               anchor[2] + size[2] > torus[2]) {
      fault(box, fmt::format("this does not fit in a torus of {}", fmt::join(torus, " x ")));
    }
  }

  void read_torus(const Yaml& item, TopologyUnit& unit) {
    const Extent torus = extent_of(item.find("dims"));
    check_box(item, {}, torus, unit.node_list);
    if (std::ranges::count(torus, 0) > 0) return;
    const std::span<const Yaml> regions = items_of(item.find("regions"), "`regions`");
    if (!regions.empty() && !unit.node_list.empty())
      fault(item, "a torus takes `nodes` or `regions`, not both");
    for (const Yaml& region : regions) {
      const std::string nodes = text_of(region, "nodes", unit.node_span);
      if (nodes.empty()) fault(region, "this region has no `nodes`");
      check_box(region, extent_of(region.find("anchor")), torus, nodes);
      unit.node_list += (unit.node_list.empty() ? "" : ",") + nodes;
    }
    for (const Yaml& shape : items_of(item.find("placements"), "`placements`"))
      check_box(shape, {}, torus, {});
  }

  const SourceFile& source_;
  FileId file_;
  Release release_;
  std::vector<std::size_t> line_starts_{0};
  ClusterTopology result_;
};

}  // namespace

ClusterTopology read_topology_yaml(const Config& config, FileId file) {
  return TopologyYamlReader(config, file).read();
}

}  // namespace confc
