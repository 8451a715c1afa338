#include "live/configuration.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/read.h"
#include "compiler/model/load.h"
#include "compiler/schema/key.h"
#include "compiler/source/edit.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::live {
namespace {

constexpr std::string_view scheduling_keys =
    "AccountingStorageEnforce AccountingStorageTRES AccountingStorageType AllowSpecResourcesUsage "
    "ClusterName "
    "DefMemPerCPU DefMemPerNode DependencyParameters EnforcePartLimits FairShareDampeningFactor GresTypes "
    "JobRequeue JobSubmitPlugins Licenses MaxArraySize MaxJobCount MaxMemPerCPU MaxMemPerNode "
    "MaxTasksPerNode "
    "MCSParameters MCSPlugin OverTimeLimit PreemptExemptTime PreemptMode PreemptParameters PreemptType "
    "PriorityCalcPeriod PriorityDecayHalfLife PriorityFavorSmall PriorityFlags PriorityMaxAge PriorityType "
    "PriorityUsageResetPeriod PriorityWeightAge PriorityWeightAssoc PriorityWeightFairShare "
    "PriorityWeightJobSize "
    "PriorityWeightPartition PriorityWeightQOS PriorityWeightTRES PrivateData ResumeTimeout ResvOverRun "
    "SchedulerParameters SchedulerType SelectType SelectTypeParameters TopologyParam TopologyPlugin "
    "JobDefaults";

// What `scontrol update` can change of a partition, and what scontrol prints for each when it is not set.
constexpr std::string_view partition_defaults =
    "AllowGroups=ALL AllowAccounts=ALL DenyAccounts= AllowQos=ALL DenyQos= Default=NO QoS=N/A "
    "DefaultTime=NONE "
    "ExclusiveUser=NO ExclusiveTopo=NO Exclusive=NO GraceTime=0 MaxNodes=UNLIMITED MaxTime=UNLIMITED "
    "MinNodes=0 "
    "LLN=NO MaxCPUsPerNode=UNLIMITED MaxCPUsPerSocket=UNLIMITED PriorityJobFactor=1 PriorityTier=1 "
    "RootOnly=NO "
    "ReqResv=NO OverSubscribe=NO OverTimeLimit=NONE PreemptMode= State=UP SelectTypeParameters=NONE "
    "DefMemPerCPU=UNLIMITED DefMemPerNode=UNLIMITED MaxMemPerCPU=UNLIMITED MaxMemPerNode=UNLIMITED "
    "TRESBillingWeights= Topology=";

bool lists_word(std::string_view words, std::string_view word) {
  return std::ranges::any_of(split(words, " "), [&](std::string_view each) { return iequals(each, word); });
}

std::string_view without_comment(std::string_view line) {
  std::size_t at = line.find('#');
  while (at != std::string_view::npos && at > 0 && line[at - 1] == '\\') at = line.find('#', at + 1);
  return line.substr(0, at);
}

// Licenses=api_token:5 looks like a secret, and is none.
bool holds_only_names(std::string_view line) {
  const std::string_view key = trim(line.substr(0, line.find('=')));
  return lists_word("NodeName NodeSet PartitionName Name SwitchName BlockName", key) ||
         (lists_word(scheduling_keys, key) && split(line, " \t").size() == 1);
}

// `scontrol show config` prints units, and words for what is not set.
std::string setting_lines(const LiveSettings& settings, Release release) {
  std::string text;
  for (const std::string_view name : split(scheduling_keys, " ")) {
    std::string_view value = settings.value(name);
    value = value.substr(0, value.find(' '));
    if (value.empty() || value == "UNLIMITED" || iequals(value, "none")) continue;
    const Key* key = find_key(Scope::slurm, name);
    if (key && key->parsed.contains(release)) text += fmt::format("{}={}\n", name, value);
  }
  for (const std::string_view item : split(settings.value("JobDefaults"))) text += fmt::format("{}\n", item);
  return text;
}

// "gpu:a100:4(S:0-1)"
std::string without_brackets(std::string_view text) {
  std::string plain;
  for (std::size_t open = text.find('('); open != std::string_view::npos; open = text.find('(')) {
    plain += text.substr(0, open);
    text.remove_prefix(std::min(text.find(')', open), text.size() - 1) + 1);
  }
  return plain.append(text);
}

std::string node_line(const LiveNode& node) {
  std::string line = fmt::format("NodeName={} CPUs={} ThreadsPerCore={} RealMemory={} Weight={} {}",
                                 node.name, node.cpus.value_or(1), node.threads_per_core.value_or(1),
                                 node.real_memory.value_or(1), node.weight.value_or(1), node.hardware);
  if (!node.gres.empty()) line += " Gres=" + without_brackets(node.gres);
  if (node.features && !node.features->empty()) line += " Features=" + join(*node.features);
  return line + '\n';
}

// The settings in which the controller's partition differs from the declared one, which may be null.
std::string partition_changes(const LivePartition& running, const Partition* declared,
                              const Snapshot& snapshot, const Cluster& cluster) {
  std::string text;
  for (const std::string_view item : split(partition_defaults, " ")) {
    const std::string_view key = item.substr(0, item.find('='));
    const std::string_view unset =
        key == "PreemptMode" ? snapshot.settings.value(key) : item.substr(key.size() + 1);
    const std::string_view value = running.settings.field(key);
    const std::string_view written = declared ? declared->settings.text(key) : "";
    const bool is_no_value =
        value == "NONE" || value == "N/A" || (value == "UNLIMITED" && icontains(key, "Mem"));
    if (value.empty() || is_no_value || iequals(value, written.empty() ? unset : written)) continue;
    text += fmt::format(" {}={}", key, value);
  }
  if (!declared) {
    for (const std::string_view item : split(running.settings.field("JobDefaults")))
      text += fmt::format(" {}", item);
  }
  if (!declared || cluster.fold(declared->nodes) != running.nodes)
    text += fmt::format(" Nodes=\"{}\"", running.nodes);
  return text;
}

// Of two values on a line the later counts, so each change is put at the end of its line and no line moves.
bool lay_over_files(const Snapshot& snapshot, const Cluster& cluster,
                    std::map<std::string, std::string>& files) {
  const Config& config = *cluster.config;
  std::map<FileId, std::vector<Edit>> edits;
  std::string added;
  if (const std::string_view licenses = snapshot.settings.value("Licenses");
      licenses != config.value("Licenses"))
    added += licenses.empty() ? "" : fmt::format("Licenses={}\n", licenses);
  for (const auto& [name, node] : snapshot.nodes) {
    if (!cluster.node_ids.contains(name)) added += node_line(node);
  }
  for (const LivePartition& running : snapshot.partitions) {
    const Partition* declared = cluster.find_partition(running.name);
    std::string changes = partition_changes(running, declared, snapshot, cluster);
    if (!declared) {
      added += fmt::format("PartitionName={}{}\n", running.name, changes);
    } else if (!changes.empty()) {
      const Record& record = *declared->record;
      const Span last = record.settings.all.empty() ? record.head.span() : record.settings.all.back().span();
      edits[last.file].push_back({{last.file, last.end, last.end}, std::move(changes)});
    }
  }
  for (auto& [file, some] : edits) {
    const SourceFile& source = config.files[file].source;
    files[source.path()] = apply_edits(source.bytes(), std::move(some));
  }
  if (!added.empty()) files[join_path(config.folder, "slurm.conf")] += "\n" + added;
  return !edits.empty() || !added.empty();
}

std::optional<SourceFile> snapshot_source(const Snapshot& snapshot, std::string_view name) {
  const auto found = snapshot.files.find(std::string(name));
  return found == snapshot.files.end()
             ? std::nullopt
             : std::optional(SourceFile("the snapshot's " + found->first, found->second));
}

}  // namespace

std::string kept_text(std::string_view file) {
  std::string kept;
  bool names_go_on = false;
  for (const std::string_view whole : split_fields(file, '\n')) {
    const std::string_view line = without_comment(whole);
    const bool is_names = names_go_on || holds_only_names(line);
    names_go_on = is_names && trim(line).ends_with('\\');
    kept += is_names ? std::string(line) : hide_passwords(line);
    kept += '\n';
  }
  if (!kept.empty()) kept.pop_back();
  return kept;
}

bool bears_on_scheduling(std::string_view key) {
  return lists_word(scheduling_keys, key) || lists_word("DefCpuPerGPU DefMemPerGPU ResumeRate", key) ||
         key.starts_with("Suspend");
}

void keep_scheduling_settings(LiveSettings& settings) {
  std::erase_if(settings.values, [](const auto& setting) {
    return !lists_word(scheduling_keys, setting.first) || setting.second.empty() ||
           setting.second == "(null)";
  });
}

void add_licenses(LiveSettings& settings, std::string_view text) {
  std::vector<std::string> all;
  bool has_remote = false;
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with("LicenseName=")) continue;
    const ScontrolRecord record(line);
    has_remote |= record.field("Remote") == "yes";
    all.push_back(fmt::format("{}:{}", record.name(), record.field("Total")));
  }
  if (has_remote) settings.values["licenses"] = join(all);
}

std::string topology_file(std::string_view text) {
  std::string file;
  std::vector<std::string> sizes;
  for (const std::string_view line : split(text, "\n")) {
    const ScontrolRecord record(line);
    const std::string size(record.field("BlockSize"));
    if (!size.empty() && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
    if (!line.starts_with("SwitchName=") && !line.starts_with("BlockName=")) continue;
    const std::string_view below = record.field("Switches").empty() ? "Nodes" : "Switches";
    file += fmt::format("{} {}={}\n", line.substr(0, line.find(' ')), below, record.field(below));
  }
  return sizes.empty() ? file : fmt::format("{}BlockSizes={}\n", file, join(sizes));
}

Release release_of(const Snapshot& snapshot) {
  const std::string_view version = std::string_view(snapshot.settings.version).substr(0, 5);
  return parse_release(version).value_or(version < to_string(oldest_release) ? oldest_release
                                                                             : newest_release);
}

// A node whose features or weight were updated gets a group of its own.
void lay_over_nodes(const Snapshot& snapshot, Cluster& cluster) {
  for (const auto& [name, running] : snapshot.nodes) {
    const std::optional<NodeId> id = cluster.find_node(name);
    if (!id) continue;
    NodeGroup& group = cluster.groups[cluster.nodes[*id].group];
    const std::vector<std::string>& features = running.features ? *running.features : group.features;
    if (std::ranges::is_permutation(features, group.features) &&
        running.weight.value_or(group.weight) == group.weight)
      continue;
    if (group.nodes.size() > 1) {
      std::vector<NodeId> others = std::exchange(group.nodes, {*id});
      NodeGroup own = group;
      std::erase(others, *id);
      group.nodes = std::move(others);
      own.features = features;
      cluster.nodes[*id].group = static_cast<std::uint32_t>(cluster.groups.size());
      cluster.groups.push_back(std::move(own));
    } else {
      group.features = features;
    }
    NodeGroup& own = cluster.groups[cluster.nodes[*id].group];
    own.weight = running.weight.value_or(own.weight);
  }
}

Result<Cluster> running_cluster(const Snapshot& snapshot) {
  LoadOptions options{.release = release_of(snapshot)};
  if (!snapshot.config_dir.empty()) options.config_dir = snapshot.config_dir;
  const std::string path = join_path(options.config_dir, "slurm.conf");
  std::map<std::string, std::string> files;
  // The accounts may be large, and are read only once.
  for (const auto& [name, text] : snapshot.files) {
    if (name != accounting::accounts_file_name) files.emplace(join_path(options.config_dir, name), text);
  }
  files.emplace(path, setting_lines(snapshot.settings, options.release));
  const auto load = [&] { return load_config(MemoryFileSystem(files), path, options).map(resolve); };
  Result<Cluster> cluster = load();
  if (cluster && lay_over_files(snapshot, *cluster, files)) cluster = load();
  if (!cluster) return cluster;
  lay_over_nodes(snapshot, *cluster);
  return put_in_place_of(snapshot, *cluster).map([&] { return in_controller_order(std::move(*cluster)); });
}

Cluster in_place_of(const Snapshot& snapshot, Cluster cluster) {
  // confc has just written those texts itself.
  static_cast<void>(put_in_place_of(snapshot, cluster));
  return cluster;
}

Result<void> put_in_place_of(const Snapshot& snapshot, Cluster& cluster) {
  using namespace accounting;
  if (auto source = cluster.accounting ? std::nullopt : snapshot_source(snapshot, accounts_file_name)) {
    AccountsFile file = accounting::read_accounts(std::move(*source));
    // What PrivateData leaves of the tree may lack its parents.
    const bool is_whole = !snapshot.hides("accounts") && !snapshot.hides("users");
    if (const auto read = require_no_mistakes(file.source, file.mistakes); !read && is_whole)
      return fail(read.error());
    cluster.accounting = std::make_shared<Accounting>(std::move(file.accounting));
  }
  if (auto source = snapshot_source(snapshot, reservations_file_name)) {
    ReservationsFile file = accounting::read_reservations(std::move(*source));
    if (const auto read = require_no_mistakes(file.source, file.mistakes); !read) return fail(read.error());
    Reservations& all = file.reservations;
    if (const auto& declared = cluster.reservations) {
      std::erase_if(all.all, [&](const Reservation& running) { return declared->find(running.name); });
      all.all.insert(all.all.end(), declared->all.begin(), declared->all.end());
      all.sort();
    }
    cluster.reservations = std::make_shared<Reservations>(std::move(all));
  }
  return {};
}

}  // namespace confc::live
