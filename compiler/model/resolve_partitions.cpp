#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/model/host_names.h"
#include "compiler/model/resolve_steps.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

void sort_ids(std::vector<NodeId>& ids) {
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

// Reads a Nodes= value, in which a name may also be one of `sets`.
void add_members(const Cluster& cluster, std::string_view list, const std::vector<NodeSet>& sets,
                 std::vector<NodeId>& ids, std::vector<std::string>& undefined) {
  if (iequals(list, "ALL")) {
    ids.resize(cluster.nodes.size());
    std::iota(ids.begin(), ids.end(), 0);
    return;
  }
  for (std::string& name : host_names(list, cluster.release())) {
    if (const auto id = cluster.find_node(name)) {
      ids.push_back(*id);
    } else if (const auto set = std::ranges::find(sets, name, &NodeSet::name); set != sets.end()) {
      ids.insert(ids.end(), set->nodes.begin(), set->nodes.end());
    } else {
      undefined.push_back(std::move(name));
    }
  }
  sort_ids(ids);
}

NodeSet node_set_of(const Cluster& cluster, const Record& record) {
  NodeSet set{.name = record.head.value, .record = &record};
  add_members(cluster, record.settings.text("Nodes"), {}, set.nodes, set.undefined_nodes);
  if (const Setting* feature = record.settings.find("Feature")) {
    for (const NodeGroup& group : cluster.groups) {
      if (std::ranges::count(group.features, feature->value) == 0) continue;
      set.nodes.insert(set.nodes.end(), group.nodes.begin(), group.nodes.end());
    }
    sort_ids(set.nodes);
  }
  return set;
}

OverSubscribe over_subscribe_of(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view mode = text.substr(0, colon);
  const std::uint64_t count =
      colon == std::string_view::npos ? 4 : parse_decimal(text.substr(colon + 1)).value_or(4);
  const auto jobs = static_cast<std::uint32_t>(std::min<std::uint64_t>(count, 0x7FFF));
  if (iequals(mode, "EXCLUSIVE")) return {OverSubscribe::Mode::exclusive, 1};
  if (iequals(mode, "FORCE")) return {OverSubscribe::Mode::force, std::max(jobs, 1U)};
  if (iequals(mode, "YES") && jobs > 1) return {OverSubscribe::Mode::yes, jobs};
  return {};
}

Partition partition_of(const Cluster& cluster, EffectiveRecord line) {
  Partition partition{
      .name = line.record->head.value, .record = line.record, .settings = std::move(line.settings)};
  const EffectiveSettings& settings = partition.settings;
  add_members(cluster, settings.text("Nodes"), cluster.node_sets, partition.nodes, partition.undefined_nodes);
  for (const NodeId id : partition.nodes) partition.total_cpus += cluster.group_of(id).cpus;
  if (const std::string_view state = settings.text("State"); !state.empty())
    partition.state = to_upper(state);
  partition.max_time = parse_minutes(settings.text("MaxTime")).value_or(unlimited);
  partition.default_time = parse_minutes(settings.text("DefaultTime"));
  partition.over_subscribe = over_subscribe_of(settings.text("OverSubscribe"));
  return partition;
}

}  // namespace

void resolve_partitions(Cluster& cluster) {
  const Section& slurm = cluster.config->slurm;
  for (const Record& record : slurm.records) {
    if (record.scope == Scope::node_set) cluster.node_sets.push_back(node_set_of(cluster, record));
  }
  for (EffectiveRecord& line : effective_records(slurm, Scope::partition)) {
    cluster.partitions.push_back(partition_of(cluster, std::move(line)));
  }
  const auto last_claim =
      std::find_if(cluster.partitions.rbegin(), cluster.partitions.rend(),
                   [](const Partition& partition) { return partition.settings.flag("Default"); });
  if (last_claim != cluster.partitions.rend()) last_claim->is_default = true;
}

}  // namespace confc
