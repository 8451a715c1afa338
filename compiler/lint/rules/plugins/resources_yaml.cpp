#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/yaml_file.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::array amount_fields{YamlField{"name"}, YamlField{"value", YamlField::Kind::number}};
constexpr std::array layer_fields{
    YamlField{"nodes", YamlField::Kind::hosts, {}, true},
    YamlField{"count", YamlField::Kind::number, {}, true},
    YamlField{"base", YamlField::Kind::maps, amount_fields, false, Release::v25_11}};
constexpr std::array resource_fields{
    YamlField{.name = "resource", .required = true}, YamlField{"mode", YamlField::Kind::words, {}, true},
    YamlField{"layers", YamlField::Kind::maps, layer_fields, true},
    YamlField{.name = "topology", .since = Release::v25_11},
    YamlField{"variables", YamlField::Kind::maps, amount_fields, false, Release::v25_11}};

class ResourceChecker {
 public:
  ResourceChecker(const Context& context, YamlFile& file) : context_(context), file_(file), lookup_(context) {
    for (const std::string_view license : split(context.config.value("Licenses"), ",;"))
      licenses_.emplace(license.substr(0, license.find_first_of(":=")));
  }

  void check(const Yaml& resource) {
    const std::string name = yaml_words(resource, "resource");
    const std::string mode = to_upper(yaml_words(resource, "mode"));
    const bool has_third = context_.release >= Release::v25_11;
    if (mode != "MODE_1" && mode != "MODE_2" && (mode != "MODE_3" || !has_third)) {
      return file_.error(*resource.find("mode"),
                         fmt::format("`{}` is not a mode of this release", mode.substr(0, 80)),
                         "Write MODE_1 or MODE_2, or from 25.11 MODE_3.");
    }
    if (licenses_.contains(name)) {
      file_.error(resource, fmt::format("`{}` is also one of the `Licenses` of slurm.conf", name),
                  "Rename one of the two.");
    } else if (modes_.emplace(name, mode).first->second != mode) {
      file_.error(resource, fmt::format("`{}` is defined above with another mode", name),
                  "Rename one of the two.");
    }
    std::vector<std::vector<NodeId>> layers;
    for (const Yaml& layer : yaml_items(resource, "layers")) check_layer(name, layer, layers);
    if (mode == "MODE_3" && layers.size() == yaml_items(resource, "layers").size())
      check_tree(resource, layers);
    if (const Yaml* topology = resource.find("topology"); topology != nullptr && has_third)
      check_topology(*topology, mode);
  }

 private:
  void check_layer(const std::string& name, const Yaml& layer, std::vector<std::vector<NodeId>>& layers) {
    const std::string list = yaml_words(layer, "nodes");
    if (!lists_.emplace(name, list).second)
      return file_.error(layer, "another layer of this resource has the same nodes", "Join the two.");
    std::uint64_t used = 0;
    for (const Yaml& amount : yaml_items(layer, "base"))
      used += std::min<std::uint64_t>(parse_decimal(yaml_words(amount, "value")).value_or(0), UINT32_MAX);
    if (const auto count = parse_decimal(yaml_words(layer, "count"));
        count && used > *count && context_.release >= Release::v25_11) {
      file_.error(*layer.find("base"),
                  fmt::format("`base` adds up to {}, and `count` is only {}", used, *count),
                  "Raise `count`, which includes the base.");
    }
    auto nodes = lookup_.find(list);
    if (!nodes) return;
    if (nodes->undefined.empty()) return layers.push_back(std::move(nodes->defined));
    file_.error(*layer.find("nodes"),
                fmt::format("slurm.conf does not define {}", name_list(nodes->undefined)),
                "Correct the names.");
  }

  void check_tree(const Yaml& resource, const std::vector<std::vector<NodeId>>& layers) {
    std::map<NodeId, std::size_t> depths;
    std::size_t widest = 0;
    for (const std::vector<NodeId>& layer : layers) {
      widest = std::max(widest, layer.size());
      for (const NodeId node : layer) ++depths[node];
    }
    const auto differs = [&](const auto& depth) { return depth.second != depths.begin()->second; };
    if (widest < depths.size()) {
      file_.error(resource, "under MODE_3 one layer must hold the nodes of all the others",
                  "Add a top layer.");
    } else if (std::ranges::any_of(depths, differs)) {
      file_.warning(resource, "under MODE_3 every node must be in the same number of layers",
                    "Give each branch the same levels.");
    }
  }

  void check_topology(const Yaml& topology, std::string_view mode) {
    if (mode != "MODE_3") return file_.warning(topology, "`topology` counts only under MODE_3", "Delete it.");
    const ClusterTopology& network = context_.cluster.topology();
    if (!nodes_are_known(context_) || !context_.config.slurm.root || !network.faults.empty() ||
        std::ranges::count(network.all, topology.text, &Topology::name) > 0)
      return;
    file_.error(topology, fmt::format("there is no topology `{}`", topology.text.substr(0, 80)),
                "Name a block topology of topology.yaml.");
  }

  const Context& context_;
  YamlFile& file_;
  NodeLookup lookup_;
  std::set<std::string> licenses_;
  std::map<std::string, std::string> modes_;
  std::set<std::pair<std::string, std::string>> lists_;
};

void check_resources_yaml(const Context& context, Report& report) {
  const auto id = plugin_file_id(context.config, "resources.yaml");
  if (!id) return;
  YamlFile file(context, *id, report);
  const auto root = file.read({"resources.yaml", YamlField::Kind::maps, resource_fields});
  if (!root) return;
  ResourceChecker checker(context, file);
  for (const Yaml& resource : root->items) checker.check(resource);
}

}  // namespace

extern const Rule resources_yaml_rule{
    .name = "resources-yaml",
    .summary = "resources.yaml does not describe hierarchical resources that slurmctld can build.",
    .explanation =
        "It is a list of resources, each with a name, a mode and layers. A layer has a count, and nodes of "
        "slurm.conf. Under MODE_3 the layers form one tree, whose branches are equally deep.",
    .bad =
        "NodeName=n[1-4]\n--- resources.yaml\n"
        "- resource: power\n  mode: MODE_1\n  layers:\n    - {nodes: \"n[1-8]\", count: 2000}\n",
    .good =
        "NodeName=n[1-4]\n--- resources.yaml\n"
        "- resource: power\n  mode: MODE_1\n  layers:\n    - {nodes: \"n[1-4]\", count: 2000}\n",
    .check = check_resources_yaml,
};

}  // namespace confc::lint
