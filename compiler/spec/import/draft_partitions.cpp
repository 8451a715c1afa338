#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/spec/import/draft.h"

namespace confc::spec {
namespace {

// The PartitionName=DEFAULT line, when there is just one and it comes first. Otherwise each partition is
// written with all that applies to it.
const Record* leading_defaults(const Config& config) {
  const Record* defaults = nullptr;
  bool first = true;
  for (const Record& record : config.slurm.records) {
    if (record.scope != Scope::partition) continue;
    if (record.is_default() && !first) return nullptr;
    if (record.is_default()) defaults = &record;
    first = false;
  }
  return defaults;
}

void draft_members(const Cluster& cluster, const SetNames& sets, const Partition& source,
                   PartitionSpec& partition) {
  const std::string list = value_in(partition.settings, "Nodes");
  const std::vector<std::string_view> items = split(list);
  // Slurm's own node sets also take in dynamic nodes, so they stay by name.
  const auto named = [&](const NodeSet& set) { return std::ranges::count(items, set.name) != 0; };
  const bool all = list == "ALL";
  if (list.empty() || source.nodes.empty() || !source.undefined_nodes.empty() ||
      std::ranges::any_of(cluster.node_sets, named)) {
    return;
  }
  if (!all && iequals(list, "ALL")) return;
  take_pairs(partition.settings, {"Nodes"});
  partition.nodes = all ? std::vector<Word>{{list}} : sets.words_for(source.nodes);
}

bool allocates_cores(const Pairs& settings) {
  const std::string parameters = value_in(settings, "SelectTypeParameters");
  const auto by_core = [](std::string_view item) {
    return iequals(item, "CR_Core") || iequals(item, "CR_Core_Memory");
  };
  return value_in(settings, "SelectType").ends_with("cons_tres") &&
         std::ranges::any_of(split(parameters), by_core);
}

void draft_sharing(const Partition& source, PartitionSpec& partition) {
  using Mode = OverSubscribe::Mode;
  const Mode mode = source.over_subscribe.mode;
  const bool special =
      source.settings.find("SelectTypeParameters") != nullptr || source.settings.find("Exclusive") != nullptr;
  const bool inherited = source.settings.find("OverSubscribe") != nullptr &&
                         value_in(partition.settings, "OverSubscribe").empty();
  if (mode == Mode::force || special || inherited) return;
  partition.sharing = mode == Mode::exclusive ? Sharing::exclusive : Sharing::cores;
  if (mode != Mode::yes) take_pairs(partition.settings, {"OverSubscribe"});
}

}  // namespace

void draft_partitions(const Cluster& cluster, const Idioms& idioms, Spec& spec) {
  const Config& config = *cluster.config;
  const auto own_pairs = [&](const Record& record) {
    const Pairs line = line_of(config, record);
    return Pairs(line.begin() + 1, line.end());
  };
  const Record* defaults = leading_defaults(config);
  if (defaults != nullptr)
    spec.partitions.push_back({{.name = {"DEFAULT"}, .settings = own_pairs(*defaults)}});

  const SetNames sets(cluster, spec);
  const bool shares = idioms.contains(Idiom::sharing) && allocates_cores(spec.slurm.settings);
  std::set<const Record*> written;
  std::set<std::string> names;
  for (const Partition& source : cluster.partitions) {
    if (!names.insert(source.name).second) continue;
    written.insert(source.record);
    PartitionSpec partition{{.name = {source.name}, .settings = own_pairs(*source.record)}};
    for (const SpecPair& pair :
         defaults == nullptr ? pairs_of(source.settings.all, config.release) : Pairs()) {
      if (std::ranges::count(partition.settings, pair.key, &SpecPair::key) == 0)
        partition.settings.push_back(pair);
    }
    draft_members(cluster, sets, source, partition);
    if (shares) draft_sharing(source, partition);
    spec.partitions.push_back(std::move(partition));
  }
  // A YAML map cannot hold a name twice, so a repeated PartitionName goes under `lines`.
  for (const Record& record : config.slurm.records) {
    if (record.scope == Scope::partition && !record.is_default() && !written.contains(&record)) {
      spec.slurm.lines.push_back(line_of(config, record));
    }
  }

  if (std::ranges::none_of(spec.partitions,
                           [](const PartitionSpec& each) { return each.sharing.has_value(); }))
    return;
  take_pairs(spec.slurm.settings, {"SelectType"});
  const bool has_flags = value_in(spec.slurm.settings, "SelectTypeParameters").find(',') != std::string::npos;
  if (idioms.contains(Idiom::implied_select_parameters) && !has_flags) {
    take_pairs(spec.slurm.settings, {"SelectTypeParameters"});
  }
}

}  // namespace confc::spec
