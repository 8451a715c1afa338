#include "compiler/model/cluster.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/series.h"
#include "compiler/model/gres.h"
#include "compiler/model/resolve/steps.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc {

const Setting* EffectiveSettings::find(std::string_view name) const {
  for (const Setting* setting : all) {
    // Rules ask this of every node line, and the length settles most names without a call.
    if (setting->name.size() == name.size() && iequals(setting->name, name)) return setting;
  }
  return nullptr;
}

std::string_view EffectiveSettings::text(std::string_view name) const {
  const Setting* setting = find(name);
  return setting == nullptr ? std::string_view{} : setting->value;
}

std::optional<std::uint64_t> EffectiveSettings::number(std::string_view name) const {
  const Setting* setting = find(name);
  return setting == nullptr ? std::nullopt : parse_number(setting->value);
}

bool EffectiveSettings::flag(std::string_view name) const {
  return parse_boolean(text(name)).value_or(false);
}

struct Cluster::LazyParts {
  std::once_flag gres_once;
  std::once_flag topology_once;
  ClusterGres gres;
  ClusterTopology topology;
};

Cluster::Cluster() : lazy_(std::make_shared<LazyParts>()) {}

const ClusterGres& Cluster::gres() const {
  std::call_once(lazy_->gres_once, [this] { lazy_->gres = resolve_gres(*this); });
  return lazy_->gres;
}

const ClusterTopology& Cluster::topology() const {
  std::call_once(lazy_->topology_once, [this] { lazy_->topology = resolve_topology(*this); });
  return lazy_->topology;
}

void Cluster::forget_gres_lines() {
  if (config.use_count() != 1) return;
  lazy_ = std::make_shared<LazyParts>();
  Config& own = *std::const_pointer_cast<Config>(config);
  std::vector<Record> damaged;
  std::ranges::copy_if(own.gres.records, std::back_inserter(damaged), &Record::damaged);
  own.gres.records = std::move(damaged);
  for (ConfigFile& file : own.files) {
    // The keys of a private file tell which values to hide.
    if (file.scope == Scope::gres && !file.is_private) file.document = {};
  }
}

void Cluster::renumber(const std::vector<NodeId>& order) {
  lazy_ = std::make_shared<LazyParts>();
  std::vector<Node> old = std::exchange(nodes, {});
  std::vector<NodeId> id_of(old.size());
  for (NodeGroup& group : groups) group.nodes.clear();
  for (const NodeId was : order) {
    id_of[was] = node_ids[old[was].name] = static_cast<NodeId>(nodes.size());
    groups[old[was].group].nodes.push_back(id_of[was]);
    nodes.push_back(std::move(old[was]));
  }
  series_ends =
      confc::series_ends(nodes.size(), [&](std::size_t id) -> std::string_view { return nodes[id].name; });
  const auto move_all = [&](NodeRanges& members) {
    std::vector<NodeId> ids = members.ids();
    for (NodeId& id : ids) id = id_of[id];
    members = NodeRanges::of(ids);
  };
  for (NodeSet& set : node_sets) move_all(set.nodes);
  for (Partition& partition : partitions) move_all(partition.nodes);
}

std::optional<NodeId> Cluster::find_node(std::string_view name) const {
  const auto found = node_ids.find(std::string(name));
  return found == node_ids.end() ? std::nullopt : std::optional(found->second);
}

const Partition* Cluster::find_partition(std::string_view name) const {
  const auto found = std::ranges::find(partitions, name, &Partition::name);
  return found == partitions.end() ? nullptr : &*found;
}

const Partition* Cluster::default_partition() const {
  const auto found = std::ranges::find(partitions, true, &Partition::is_default);
  return found == partitions.end() ? nullptr : &*found;
}

std::string Cluster::fold(const std::vector<NodeId>& ids) const {
  if (ids.size() == 1) return nodes[ids.front()].name;
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const NodeId id : ids) names.push_back(nodes[id].name);
  return fold_host_set(std::move(names));
}

std::string Cluster::fold(const NodeRanges& ids) const {
  HostFolder folder;
  std::string_view last;
  for (const auto& [first, end] : ids.ranges()) {
    for (NodeId id = first; id < end; id = series_ends[id]) {
      if (!last.empty() && host_less(nodes[id].name, last)) return fold(ids.ids());
      const NodeId stop = std::min(series_ends[id], end);
      folder.add(nodes[id].name, stop - id);
      last = nodes[stop - 1].name;
    }
  }
  return std::move(folder).list();
}

}  // namespace confc
