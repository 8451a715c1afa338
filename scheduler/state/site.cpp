#include "scheduler/state/site.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "compiler/model/topology.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

// For sizes, UNLIMITED means the same as 0.
Count size_or_zero(std::optional<std::uint64_t> value) {
  return bounded(value.value_or(0)) == boundless ? 0 : bounded(value.value_or(0));
}

Count limit_of(const Partition& partition, std::string_view key) {
  const std::uint64_t value = partition.settings.number(key).value_or(unlimited);
  return value >= UINT32_MAX ? boundless : bounded(value);
}

// `prefix` is DefMem or MaxMem. The partition wins over the cluster, and a size per node over one per CPU.
MemorySize memory_rule(const Config& config, const Partition& partition, const std::string& prefix) {
  for (const MemorySize size :
       {MemorySize{size_or_zero(partition.settings.number(prefix + "PerNode")), false},
        MemorySize{size_or_zero(partition.settings.number(prefix + "PerCPU")), true},
        MemorySize{size_or_zero(config.number(prefix + "PerNode")), false},
        MemorySize{size_or_zero(config.number(prefix + "PerCPU")), true}}) {
    if (size.megabytes != 0) return size;
  }
  return {};
}

PartitionRules rules_of(const SiteRules& site, const Partition& partition) {
  const Config& config = *site.cluster.config;
  const EffectiveSettings& settings = partition.settings;

  const auto inherited = [&](std::string_view key) {
    return size_or_zero(settings.number(key).value_or(config.number(key)));
  };
  const std::string_view whole = settings.text("Exclusive");
  const bool exclusive_topo = settings.flag("ExclusiveTopo") || iequals(whole, "TOPO");
  using enum OverSubscribe::Mode;
  const bool layered = partition.over_subscribe.mode == yes || partition.over_subscribe.mode == force;
  return {
      .partition = &partition,
      .nodes = Bits::of(site.node_count(), partition.nodes),
      .tier = partition.priority_tier,
      .unit = partition.resources.unit,
      .counts_memory = partition.resources.memory,
      .least_loaded = partition.least_loaded,
      .exclusive_user = !exclusive_topo && (settings.flag("ExclusiveUser") || iequals(whole, "USER")),
      .exclusive_topo = exclusive_topo,
      .layers = layered ? std::max(partition.over_subscribe.count, 1U) : 1,
      .min_nodes = size_or_zero(settings.number("MinNodes")),
      .max_nodes = limit_of(partition, "MaxNodes"),
      .max_cpus_per_node = limit_of(partition, "MaxCPUsPerNode"),
      .max_cpus_per_socket = limit_of(partition, "MaxCPUsPerSocket"),
      .default_memory = memory_rule(config, partition, "DefMem"),
      .max_memory = memory_rule(config, partition, "MaxMem"),
      .cpus_per_gpu = inherited("DefCpuPerGPU"),
      .memory_per_gpu = inherited("DefMemPerGPU"),
      .needs_root = settings.flag("RootOnly"),
      .needs_reservation = settings.flag("ReqResv"),
      .accepts_jobs = accepts_jobs(partition.state),
      .starts_jobs = starts_jobs(partition.state),
  };
}

void attach_topologies(SiteRules& site) {
  const ClusterTopology& topologies = site.cluster.topology();
  site.has_blocks = std::ranges::count(topologies.all, Topology::Kind::block, &Topology::kind) > 0;
  for (PartitionRules& rules : site.partitions) {
    const Topology& topology = topologies.of(*rules.partition);
    const TopologyModel* model = model_of(topology.kind);
    if (!model) continue;
    const auto [known, is_new] = site.topologies.try_emplace(topology.name);
    if (is_new) known->second = model->make(site, topology);
    rules.topology = known->second.get();
  }
}

std::string hardware_text(const NodeGroup& line) {
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {}", line.cpus, line.boards, line.sockets, line.cores_per_socket,
                  line.threads_per_core, line.real_memory, line.weight, join(line.features, ","));
  for (const std::string_view key :
       {"Gres", "TmpDisk", "CoreSpecCount", "CpuSpecList", "MemSpecLimit", "CpuBind"})
    (text += ' ') += line.settings.text(key);
  return text;
}

// The nodes of each NodeName line, the lowest Weight first.
std::vector<std::vector<NodeId>> nodes_by_line(const SiteRules& site) {
  std::vector<const NodeGroup*> groups;
  for (const NodeGroup& group : site.cluster.groups) groups.push_back(&group);
  std::ranges::stable_sort(groups, {}, &NodeGroup::weight);
  std::vector<std::vector<NodeId>> lines;
  std::map<std::string, std::size_t> first_with;
  for (const NodeGroup* group : groups) {
    const std::size_t at = site.policy.joins_equal_lines
                               ? first_with.try_emplace(hardware_text(*group), lines.size()).first->second
                               : lines.size();
    if (at == lines.size()) lines.emplace_back();
    lines[at].insert(lines[at].end(), group->nodes.begin(), group->nodes.end());
  }
  for (std::vector<NodeId>& nodes : lines) std::ranges::sort(nodes);
  return lines;
}

void order_by_weight(SiteRules& site) {
  std::map<Count, std::vector<NodeId>> weights;
  for (NodeId node = 0; node < site.node_count(); ++node)
    weights[site.hardware.shape_of(node).weight].push_back(node);
  for (const auto& [weight, nodes] : weights) site.by_weight.add(nodes);

  if (site.plugin == SelectPlugin::cons_tres) return;
  for (const std::vector<NodeId>& nodes : nodes_by_line(site)) site.by_line.add(nodes);
}

}  // namespace

std::vector<License> parse_licenses(std::string_view text) {
  std::vector<License> licenses;
  for (const std::string_view item : split(text, ",;")) {
    const std::size_t mark = item.find_first_of(":*");
    const std::optional<std::uint64_t> count = mark == item.npos ? 1 : parse_decimal(item.substr(mark + 1));
    const std::string name(item.substr(0, mark));
    auto known = std::ranges::find(licenses, name, &License::name);
    if (known == licenses.end()) known = licenses.insert(known, {name, 0});
    known->count = count && known->count >= 0 ? std::min(boundless, known->count + bounded(*count)) : -1;
  }
  return licenses;
}

SiteRules::SiteRules(const Cluster& source)
    : cluster(source), policy(policy_of(source.release())), hardware(survey_hardware(source)) {
  const Config& config = *cluster.config;
  plugin = cluster.plugins.select;
  serial_at_end = config.option("SchedulerParameters", "pack_serial_at_end").has_value();
  preempts = cluster.plugins.preempt == PreemptPlugin::partition_prio;
  jobs_reserve_cores = plugin != SelectPlugin::linear &&
                       parse_boolean(config.value("AllowSpecResourcesUsage")).value_or(false);
  reserves_first_cores = config.option("SchedulerParameters", "spec_cores_first").has_value();
  slices_span_gpus = config.option("SelectTypeParameters", "MULTIPLE_SHARING_GRES_PJ").has_value();
  slices_spread = config.option("SelectTypeParameters", "LL_SHARED_GRES").has_value();
  licenses = parse_licenses(config.value("Licenses"));

  partitions_of.resize(node_count());
  for (const Partition& partition : cluster.partitions) {
    for (const NodeId node : partition.nodes) {
      partitions_of[node].push_back(static_cast<std::uint32_t>(partitions.size()));
    }
    partitions.push_back(rules_of(*this, partition));
    has_tiers = has_tiers || partitions.back().tier != partitions.front().tier;
  }
  for (const NodeGroup& group : cluster.groups) {
    for (const std::string& feature : group.features) {
      std::vector<NodeId>& nodes = features[feature];
      nodes.insert(nodes.end(), group.nodes.begin(), group.nodes.end());
    }
  }
  attach_topologies(*this);
  order_by_weight(*this);
}

}  // namespace confc::scheduling
