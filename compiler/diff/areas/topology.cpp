#include "compiler/model/topology.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/diff/facts.h"
#include "compiler/hostlist/series.h"
#include "compiler/source/text.h"
#include "compiler/source/yaml.h"

namespace confc::diff {
namespace {

struct Network {
  Facts settings;
  Items units;
  std::vector<std::string> blocks;  // neighbours make up the larger blocks, so their order matters
};

// A ring is walked in the order of its nodes; everywhere else they are a set.
Fact members_fact(std::string_view list, bool ordered) {
  if (!ordered) return host_set_fact(list);
  return plain_fact(refold_hosts(list).value_or(std::string(list)));
}

Network written_topology_conf(const Config& config) {
  Network network{.settings = facts_of(config.topology.settings, Scope::topology, config.release)};
  for (const Record& record : config.topology.records) {
    Facts facts = facts_of(record.settings, record.scope, config.release);
    for (const char* key : {"Nodes", "Switches"}) {
      facts[key] = members_fact(record.settings.text(key), record.scope == Scope::ring);
    }
    const char* noun = record.scope == Scope::block  ? "block "
                       : record.scope == Scope::ring ? "ring "
                                                     : "switch ";
    std::string name = noun + record.head.value;
    if (network.units.contains(name)) name += " (repeated)";
    network.units[name] = {std::string(record.head.name), std::move(facts)};
    if (record.scope == Scope::block) network.blocks.push_back(record.head.value);
  }
  return network;
}

// The field that names an entry of a list in topology.yaml, such as `switch: s1`.
const Yaml* naming_field(const Yaml& entry) {
  for (const char* key : {"topology", "switch", "block", "ring", "name"}) {
    const Yaml* field = entry.find(key);
    if (field != nullptr && field->kind == Yaml::Kind::scalar) return field;
  }
  return nullptr;
}

Fact yaml_fact(const Yaml& value, bool in_ring) {
  if (value.key == "nodes" || value.key == "children") return members_fact(value.text, in_ring);
  const std::string lower = to_lower(value.text);
  if (value.key == "cluster_default" && lower == "false") return {};
  return {value.text, lower == "true" || lower == "false" ? lower : value.text};
}

// Each named entry becomes an item, and every other value a fact of the item above it.
void flatten(const Yaml& node, const std::string& owner, const std::string& path, Network& network) {
  Facts& facts = owner.empty() ? network.settings : network.units[owner].facts;
  if (node.kind == Yaml::Kind::scalar) facts[path] = yaml_fact(node, owner.starts_with("ring "));
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    const Yaml& item = node.items[i];
    const Yaml* name = node.kind == Yaml::Kind::list ? naming_field(item) : nullptr;
    if (name == nullptr) {
      const std::string step = node.kind == Yaml::Kind::map ? item.key : std::to_string(i + 1);
      flatten(item, owner, path.empty() ? step : path + "." + step, network);
      continue;
    }
    const std::string unit = name->key + " " + name->text + (owner.empty() ? "" : " of " + owner);
    network.units[unit].key = name->key;
    if (name->key == "block") network.blocks.push_back(name->text);
    for (const Yaml& field : item.items) {
      if (&field != name) flatten(field, unit, field.key, network);
    }
  }
}

Network written_topology_yaml(const Config& config) {
  Network network;
  if (!config.topology_yaml) return network;
  const SourceFile& source = config.files[*config.topology_yaml].source;
  if (const auto document = parse_yaml(source.bytes(), source.path())) {
    flatten(*document, "", "", network);
    if (!document->items.empty()) {
      const Yaml* first = naming_field(document->items.front());
      network.settings["First topology"] = plain_fact(first == nullptr ? "" : first->text);
    }
  } else {
    network.settings["topology.yaml"] = {"(not valid YAML)", source.bytes()};
  }
  return network;
}

void compare_networks(const Network& before, const Network& after, bool in_use, Differences& out) {
  const std::size_t first = out.size();
  const Change about{.area = Change::Area::topology};
  compare_facts(before.settings, after.settings, about, out);
  compare_items(before.units, after.units, about, out);
  compare_order(before.blocks, after.blocks, {.area = about.area, .subject = "Block order"}, out);
  for (std::size_t i = first; i < out.size() && !in_use; ++i) out[i].standing = Standing::unused;
}

}  // namespace

void compare_topology(const Cluster& before, const Cluster& after, Differences& out) {
  const Config& was = *before.config;
  const Config& is = *after.config;
  compare_networks(written_topology_conf(was), written_topology_conf(is),
                   !is.slurm.root || reads_topology_conf(after), out);
  compare_networks(written_topology_yaml(was), written_topology_yaml(is), is.release >= Release::v25_05, out);
}

}  // namespace confc::diff
