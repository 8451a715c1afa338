#include "rollout/observe/mismatch.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

using About = Mismatch::About;

// Notes the differences of one node or partition, or of the settings.
struct Comparer {
  std::vector<Mismatch>& found;
  About about;
  std::string name;

  // A release that does not print a value says nothing about it.
  void text(std::string_view key, std::string_view shown, std::string_view written) const {
    if (shown.empty() || iequals(shown, written)) return;
    found.push_back({about, name, std::string(key), std::string(shown), std::string(written)});
  }

  // Slurm keeps the highest values of a field for itself, and prints them in ways of its own.
  void number(std::string_view key, std::string_view shown, std::uint64_t written,
              std::uint64_t below) const {
    if (written == unlimited || written < below)
      text(key, shown, written == unlimited ? "UNLIMITED" : std::to_string(written));
  }

  void number(std::string_view key, std::optional<std::uint64_t> shown, std::uint64_t written,
              std::uint64_t below) const {
    if (shown) number(key, std::to_string(*shown), written, below);
  }

  void words(std::string_view key, std::string_view shown, std::string_view written) const {
    const auto sorted = [](std::string_view list) {
      std::set<std::string> all;
      for (const std::string_view word : split(list)) all.insert(to_lower(word));
      return all;
    };
    if (sorted(shown) != sorted(written))
      text(key, shown.empty() ? "empty" : shown, written.empty() ? "empty" : written);
  }
};

constexpr std::uint64_t below_16_bits = 0xfffd;
constexpr std::uint64_t below_32_bits = 0xfffffffd;

void compare_settings(const Cluster& cluster, const Snapshot& live, std::vector<Mismatch>& found) {
  const Comparer compare{found, About::setting};
  const Settings& settings = cluster.config->slurm.settings;
  for (const std::string_view key :
       {"BatchStartTimeout", "CompleteWait", "DefMemPerCPU", "DefMemPerNode", "KillWait", "MaxArraySize",
        "MaxMemPerCPU", "MaxMemPerNode", "MaxStepCount", "MessageTimeout", "ReturnToService",
        "SlurmctldTimeout", "SlurmdTimeout", "UnkillableStepTimeout"}) {
    const std::string_view shown = live.settings.value(key).substr(0, live.settings.value(key).find(' '));
    const std::uint64_t written = parse_decimal(settings.text(key)).value_or(0);
    if (written != 0 && parse_decimal(shown)) compare.number(key, shown, written, below_16_bits);
  }
  // Up to some release, a reconfigure quietly keeps the plugin that is loaded.
  for (const std::string_view key : {"AuthType", "SchedulerType", "SelectType"}) {
    const std::string_view written = settings.text(key);
    if (written.find('/') != std::string_view::npos && !written.ends_with("cons_res")) {
      compare.text(key, live.settings.value(key), written);
    }
  }
}

void compare_node(const Cluster& cluster, const Node& node, const LiveNode& live,
                  std::vector<Mismatch>& found) {
  // Such a node takes its hardware from the machine that stands in for it.
  if (live.state.dynamic || live.state.stands_in) return;
  const Comparer compare{found, About::node, node.name};
  const NodeGroup& group = cluster.groups[node.group];
  compare.number("RealMemory", live.real_memory, group.real_memory, below_32_bits);
  compare.number("CPUs", live.cpus, group.cpus, below_16_bits);
  if (group.weight < below_32_bits) compare.number("Weight", live.weight, group.weight, below_32_bits);
  const bool features_move = live.state.cloud || !cluster.config->value("NodeFeaturesPlugins").empty();
  const std::string features = join(group.features);
  if (!features_move && features.find(' ') == std::string::npos && live.features) {
    compare.words("Features", join(*live.features), features);
  }
}

void compare_limits(const Partition& partition, const ScontrolRecord& shown, const Comparer& compare) {
  const EffectiveSettings& settings = partition.settings;
  if (const auto minutes = parse_minutes(shown.field("MaxTime")); minutes && minutes != partition.max_time) {
    compare.text("MaxTime", shown.field("MaxTime"), format_minutes(partition.max_time));
  }
  if (parse_minutes(shown.field("DefaultTime")) != partition.default_time) {
    compare.text("DefaultTime", shown.field("DefaultTime"),
                 partition.default_time ? format_minutes(*partition.default_time) : "NONE");
  }
  const auto compare_number = [&](std::string_view key, std::optional<std::uint64_t> otherwise) {
    const auto written = settings.find(key) == nullptr ? otherwise : settings.number(key);
    if (written && (*written != 0 || otherwise == 0U))
      compare.number(key, shown.field(key), *written, below_16_bits);
  };
  compare_number("MaxNodes", unlimited);
  compare_number("MaxCPUsPerNode", unlimited);
  compare_number("GraceTime", 0);
  for (const std::string_view key :
       {"MinNodes", "DefMemPerCPU", "DefMemPerNode", "MaxMemPerCPU", "MaxMemPerNode"}) {
    compare_number(key, std::nullopt);
  }
  compare.number("PriorityTier", shown.field("PriorityTier"), partition.priority_tier, below_16_bits);
  compare.number("PriorityJobFactor", shown.field("PriorityJobFactor"), partition.priority_job_factor,
                 below_16_bits);
}

void compare_access(const Partition& partition, const ScontrolRecord& shown, const Comparer& compare) {
  const EffectiveSettings& settings = partition.settings;
  compare.text("Default", shown.field("Default"), partition.is_default ? "YES" : "NO");
  for (const std::string_view key : {"Hidden", "RootOnly", "ReqResv", "LLN"}) {
    compare.text(key, shown.field(key), settings.flag(key) ? "YES" : "NO");
  }
  for (const std::string_view key : {"AllowGroups", "AllowAccounts", "AllowQos", "DenyAccounts", "DenyQos"}) {
    const std::string_view written = settings.text(key);
    if (shown.field(key).empty() || written.find(' ') != std::string_view::npos) continue;
    compare.words(key, shown.field(key), written.empty() && key.starts_with("Allow") ? "ALL" : written);
  }
  // A QOS that Slurm could not find is shown as none.
  if (shown.field("QoS") != "N/A") {
    compare.text("QOS", shown.field("QoS"), settings.text("QOS").empty() ? "N/A" : settings.text("QOS"));
  }
}

void compare_sharing(const Cluster& cluster, const Partition& partition, const ScontrolRecord& shown,
                     const Comparer& compare) {
  using Mode = OverSubscribe::Mode;
  const auto [mode, count] = partition.over_subscribe;
  // Later releases spread this over two keys, and a count below 2 is printed as another mode.
  if (cluster.release() > Release::v25_05 || (mode == Mode::yes && count < 2) || count == 0) return;
  const std::string written = mode == Mode::exclusive ? "EXCLUSIVE"
                              : mode == Mode::no
                                  ? "NO"
                                  : fmt::format("{}:{}", mode == Mode::yes ? "YES" : "FORCE", count);
  compare.text("OverSubscribe", shown.field("OverSubscribe"), written);
}

void compare_members(const Cluster& cluster, const Partition& partition, const ScontrolRecord& shown,
                     const Comparer& compare) {
  const std::string_view listed = shown.field("Nodes");
  const bool by_feature = !cluster.node_sets.empty() && !cluster.config->value("NodeFeaturesPlugins").empty();
  if (iequals(listed, "ALL") || by_feature) return;
  // Dynamic nodes come and go without a word in the files.
  std::vector<NodeId> members;
  for (const std::string& name : names_in(listed)) {
    if (const auto node = cluster.find_node(name)) members.push_back(*node);
  }
  std::ranges::sort(members);
  if (std::ranges::equal(members, partition.nodes)) return;
  compare.text("Nodes", listed.empty() ? "empty" : listed,
               partition.nodes.empty() ? "empty" : cluster.fold(partition.nodes));
}

}  // namespace

std::vector<Mismatch> live_changes(const Cluster& cluster, const Snapshot& live) {
  std::vector<Mismatch> found;
  compare_settings(cluster, live, found);
  for (const Node& node : cluster.nodes) {
    if (const LiveNode* shown = live.node(node.name)) compare_node(cluster, node, *shown, found);
  }
  for (const Partition& partition : cluster.partitions) {
    const LivePartition* shown = live.partition(partition.name);
    if (shown == nullptr) {
      found.push_back({.about = About::partition, .name = partition.name, .written = partition.name});
      continue;
    }
    const Comparer compare{found, About::partition, partition.name};
    compare.text("State", shown->state(), to_string(partition.state));
    compare_limits(partition, shown->settings, compare);
    compare_access(partition, shown->settings, compare);
    compare_sharing(cluster, partition, shown->settings, compare);
    compare_members(cluster, partition, shown->settings, compare);
  }
  for (const LivePartition& shown : live.partitions) {
    if (cluster.find_partition(shown.name) == nullptr) {
      found.push_back({.about = About::partition, .name = shown.name, .shown = shown.name});
    }
  }
  return found;
}

std::vector<Mismatch> undone_changes(const Cluster& before, const Cluster& after, const Snapshot& live) {
  std::set<std::tuple<About, std::string, std::string>> changed;
  for (const Mismatch& each : live_changes(before, live)) changed.emplace(each.about, each.name, each.key);
  std::vector<Mismatch> undone = live_changes(after, live);
  std::erase_if(undone,
                [&](const Mismatch& each) { return !changed.contains({each.about, each.name, each.key}); });
  return undone;
}

std::vector<std::string> live_mismatches(const Cluster& cluster, const Snapshot& live) {
  std::vector<Mismatch> found = live_changes(cluster, live);
  std::erase_if(found, [](const Mismatch& each) {
    return each.key == "State" || (each.key.empty() && each.written.empty());
  });
  return describe_mismatches(found);
}

std::vector<std::string> describe_mismatches(std::span<const Mismatch> mismatches) {
  Tally nodes;
  std::vector<std::string> lines;
  for (const Mismatch& each : mismatches) {
    const std::string text = printable(fmt::format("{} is {}, not {}", each.key, each.shown, each.written));
    if (each.about == About::node) {
      nodes.add(each.name, text);
    } else if (each.about == About::setting) {
      lines.push_back(text);
    } else if (each.key.empty()) {
      lines.push_back(fmt::format("partition {} {}", printable(each.name),
                                  each.shown.empty() ? "does not exist" : "exists, but is not in the files"));
    } else {
      lines.push_back(fmt::format("partition {}: {}", printable(each.name), text));
    }
  }
  std::ranges::copy(nodes.lines(), std::back_inserter(lines));
  return lines;
}

}  // namespace confc::rollout
