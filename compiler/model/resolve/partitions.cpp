#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/series.h"
#include "compiler/model/host_names.h"
#include "compiler/model/resolve/steps.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

// What a value of Nodes= names.
struct Members {
  NodeRanges nodes;
  std::vector<std::string> undefined;
};

// Reads the Nodes= values of partitions and node sets.
class MemberReader {
 public:
  explicit MemberReader(const Cluster& cluster) : cluster_(cluster) {
    for (const NodeGroup& group : cluster.groups) {
      for (const std::string& feature : group.features) with_feature_[feature].push_back(&group);
    }
    for (NodeId node = 0; node < cluster.nodes.size(); ++node)
      cpus_before_.push_back(cpus_before_.back() + cluster.group_of(node).cpus);
  }

  // Lists read from now on may name the set. It hides a node or another set of its name.
  void offer(const NodeSet& set) {
    sets_[set.name] = &set;
    if (const auto node = cluster_.find_node(set.name)) hidden_.insert(*node);
    known_lists_.clear();
  }

  const NodeRanges& with_feature(std::string_view feature) {
    const auto [known, is_new] = known_features_.try_emplace(std::string(feature));
    if (const auto found = with_feature_.find(feature); is_new && found != with_feature_.end()) {
      std::vector<NodeId> ids;
      for (const NodeGroup* group : found->second)
        ids.insert(ids.end(), group->nodes.begin(), group->nodes.end());
      known->second = NodeRanges::of(ids);
    }
    return known->second;
  }

  // `list` must outlive the reader.
  const Members& read(std::string_view list) {
    const auto [known, is_new] = known_lists_.try_emplace(list);
    if (is_new) known->second = members_of(list);
    return known->second;
  }

  std::uint64_t cpus_of(const NodeRanges& nodes) const {
    std::uint64_t cpus = 0;
    for (const auto& [first, end] : nodes.ranges()) cpus += cpus_before_[end] - cpus_before_[first];
    return cpus;
  }

 private:
  Members members_of(std::string_view list) {
    if (iequals(list, "ALL")) return {NodeRanges({NodeRange{0, static_cast<NodeId>(cluster_.nodes.size())}})};
    std::vector<NodeRange> ranges;
    std::vector<std::string> undefined;
    std::set<const NodeSet*> used;  // Slurm replaces only the first mention of a set
    visit_host_names(
        list, cluster_.release(), [&](const std::string& name, std::size_t count) -> std::size_t {
          if (const auto found = sets_.find(name);
              found != sets_.end() && used.insert(found->second).second) {
            const NodeSet& set = *found->second;
            set.nodes.append_to(ranges);
            undefined.insert(undefined.end(), set.undefined_nodes.begin(), set.undefined_nodes.end());
          } else if (const auto id = cluster_.find_node(name)) {
            const auto hidden = hidden_.upper_bound(*id);
            const NodeId end = std::min(cluster_.series_ends[*id], *id + static_cast<NodeId>(count));
            ranges.push_back({*id, hidden == hidden_.end() ? end : std::min(end, *hidden)});
            return ranges.back().end - *id;
          } else if (cluster_.release() >= Release::v24_11 && name.find('{') != std::string::npos) {
            add_function(name, ranges);
          } else if (is_lone_localhost()) {
            ranges.push_back({0, 1});
          } else {
            undefined.push_back(name);
          }
          return 1;
        });
    // Sets that name sets would otherwise double the undefined names at each level.
    return {NodeRanges(std::move(ranges)), distinct_hosts(std::move(undefined))};
  }

  // When the only node is called localhost, Slurm resolves every node name to it.
  bool is_lone_localhost() const {
    return cluster_.nodes.size() == 1 && cluster_.nodes.front().name == "localhost" &&
           cluster_.config->number("MaxNodeCount") <= 1;
  }

  // feature{ib}, switch{s1}, blockwith{n1} and the like. Slurm skips one that it cannot answer.
  void add_function(std::string_view call, std::vector<NodeRange>& ranges) {
    const std::vector<std::string_view> parts = split(call, "{}");
    if (parts.size() != 2 || !call.ends_with('}')) return;
    if (parts[0] == "feature") return with_feature(parts[1]).append_to(ranges);
    const bool by_node = parts[0].ends_with("with");
    const std::string_view noun = parts[0].substr(0, parts[0].size() - (by_node ? 4 : 0));
    if (noun != "switch" && noun != "block" && noun != "ring" && noun != "torus") return;
    const auto node = cluster_.find_node(parts[1]);
    for (const TopologyUnit& unit : cluster_.topology().all.front().units) {
      if (by_node ? node && unit.level == 0 && unit.nodes.contains(*node) : unit.name == parts[1])
        unit.nodes.append_to(ranges);
    }
  }

  const Cluster& cluster_;
  std::unordered_map<std::string_view, const NodeSet*> sets_;
  std::unordered_map<std::string_view, std::vector<const NodeGroup*>> with_feature_;
  std::set<NodeId> hidden_;                    // by a set of the same name
  std::vector<std::uint64_t> cpus_before_{0};  // by NodeId
  std::map<std::string, NodeRanges> known_features_;
  std::map<std::string_view, Members> known_lists_;
};

void fill_node_set(NodeSet& set, Release release, MemberReader& reader) {
  const Settings& settings = set.record->settings;
  std::vector<NodeRange> ranges;
  // 22.05.0 to 22.05.8 take ALL for a name here.
  if (release == Release::v22_05 && iequals(settings.text("Nodes"), "ALL")) {
    set.undefined_nodes.emplace_back(settings.text("Nodes"));
  } else {
    const Members& members = reader.read(settings.text("Nodes"));
    members.nodes.append_to(ranges);
    set.undefined_nodes = members.undefined;
  }
  reader.with_feature(settings.text("Feature")).append_to(ranges);
  set.nodes = NodeRanges(std::move(ranges));
}

OverSubscribe over_subscribe_of(const EffectiveSettings& settings, Release release) {
  const std::string_view exclusive = settings.text("Exclusive");
  if (iequals(exclusive, "NODE") || iequals(exclusive, "TOPO")) return {OverSubscribe::Mode::exclusive, 1};
  const std::string text = to_upper(settings.text("OverSubscribe"));
  if (text == "EXCLUSIVE" || (text.empty() && release >= Release::v26_05 && settings.flag("ExclusiveTopo"))) {
    return istarts_with(exclusive, "NO") ? OverSubscribe{} : OverSubscribe{OverSubscribe::Mode::exclusive, 1};
  }
  const std::size_t colon = text.find(':');
  const std::string_view mode = std::string_view(text).substr(0, colon);
  const long count = colon == std::string::npos ? 4 : std::strtol(text.c_str() + colon + 1, nullptr, 10);
  const auto jobs = static_cast<std::uint32_t>(std::clamp(count, 0L, 0x7FFFL));
  if (mode == "FORCE" && jobs > 0) return {OverSubscribe::Mode::force, jobs};
  if (mode == "YES" && jobs > 1) return {OverSubscribe::Mode::yes, jobs};
  return {};
}

std::uint16_t partition_priority(const EffectiveSettings& settings, std::string_view key) {
  const std::uint64_t value = settings.number("Priority").value_or(settings.number(key).value_or(1));
  return static_cast<std::uint16_t>(std::min<std::uint64_t>(value, 0xFFFF));
}

PreemptAction partition_preempt_action(const Cluster& cluster, const EffectiveSettings& settings) {
  const Setting* own = settings.find("PreemptMode");
  const auto mode = own != nullptr ? parse_preempt_mode(own->value, cluster.release()) : std::nullopt;
  return mode.value_or(cluster.flags.preempt).action;
}

// A partition's SelectTypeParameters counts only where the cluster allocates cores or sockets.
ConsumableResources partition_resources(const Cluster& cluster, const EffectiveSettings& settings) {
  const ConsumableResources general = cluster.flags.select.resources;
  if (general.unit == ConsumableUnit::cpu) return general;
  return parse_consumable_resources(settings.text("SelectTypeParameters")).value_or(general);
}

Partition partition_of(const Cluster& cluster, EffectiveRecord line, MemberReader& reader) {
  Partition partition{
      .name = line.record->head.value, .record = line.record, .settings = std::move(line.settings)};
  const EffectiveSettings& settings = partition.settings;
  const Members& members = reader.read(settings.text("Nodes"));
  partition.nodes = members.nodes;
  partition.undefined_nodes = members.undefined;
  partition.total_cpus = reader.cpus_of(partition.nodes);
  partition.state = parse_partition_state(settings.text("State")).value_or(PartitionState::up);
  if (const Setting* time = settings.find("MaxTime"))
    partition.max_time = parse_minutes(time->value).value_or(unlimited);
  if (const Setting* time = settings.find("DefaultTime")) partition.default_time = parse_minutes(time->value);
  if (partition.default_time > partition.max_time) partition.default_time.reset();
  partition.over_subscribe = over_subscribe_of(settings, cluster.release());
  partition.priority_tier = partition_priority(settings, "PriorityTier");
  partition.priority_job_factor = partition_priority(settings, "PriorityJobFactor");
  partition.preempt_action = partition_preempt_action(cluster, settings);
  partition.resources = partition_resources(cluster, settings);
  partition.least_loaded = settings.flag("LLN") || cluster.flags.select.least_loaded;
  return partition;
}

}  // namespace

void resolve_partitions(Cluster& cluster) {
  const Section& slurm = cluster.config->slurm;
  for (const Record& record : slurm.records) {
    if (record.scope == Scope::node_set) cluster.node_sets.push_back({record.head.value, &record});
  }
  // Backwards, because a set may name later sets, and the first of a name is the one that counts.
  MemberReader reader(cluster);
  for (auto set = cluster.node_sets.rbegin(); set != cluster.node_sets.rend(); ++set) {
    fill_node_set(*set, cluster.release(), reader);
    reader.offer(*set);
  }
  for (EffectiveRecord& line : effective_records(slurm, Scope::partition)) {
    cluster.partitions.push_back(partition_of(cluster, std::move(line), reader));
  }
  const auto last_claim =
      std::find_if(cluster.partitions.rbegin(), cluster.partitions.rend(),
                   [](const Partition& partition) { return partition.settings.flag("Default"); });
  if (last_claim != cluster.partitions.rend()) last_claim->is_default = true;
}

}  // namespace confc
