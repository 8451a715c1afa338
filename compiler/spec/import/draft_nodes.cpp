#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/host_names.h"
#include "compiler/source/text.h"
#include "compiler/spec/import/draft.h"
#include "compiler/spec/import/draft_gpus.h"
#include "compiler/spec/import/names.h"

namespace confc::spec {
namespace {

// These come first in a set or a type.
const std::vector<std::string_view>& hardware_keys() {
  static const std::vector<std::string_view> keys{
      "CPUs",           "Boards",         "SocketsPerBoard", "Sockets",
      "CoresPerSocket", "ThreadsPerCore", "RealMemory",      "Gres"};
  return keys;
}

// Their values are lists with an item for each node.
constexpr std::array<std::string_view, 3> address_keys{"NodeHostname", "NodeAddr", "BcastAddr"};

// NodeName lines that say the same.
struct AlikeNodes {
  const NodeGroup* group = nullptr;
  std::vector<std::string> names;
  std::map<std::string, std::vector<std::string>> addresses;
  Hardware hardware;
  Pairs rest;
};

AlikeNodes run_of(const Cluster& cluster, const NodeGroup& group, std::vector<Gpus> gpus) {
  const std::string& list = group.record->head.value;
  AlikeNodes run{.group = &group,
                 .names = host_names(list, cluster.release()),
                 .rest = pairs_of(group.settings.all, cluster.release())};
  for (const SpecPair& pair : unknown_pairs(cluster.config->slurm, group.record)) run.rest.push_back(pair);
  if (!gpus.empty()) {
    run.hardware.gpus = std::move(gpus);
    const std::string gres = other_gres(value_in(take_pairs(run.rest, {"Gres"}), "Gres"));
    if (!gres.empty()) run.rest.push_back({"Gres", gres});
  }
  run.hardware.settings = take_pairs(run.rest, hardware_keys());
  for (const std::string_view key : address_keys) {
    auto values = expand_hosts(value_in(run.rest, key));
    if (!values || values->size() != run.names.size()) continue;
    take_pairs(run.rest, {key});
    run.addresses[std::string(key)] = std::move(*values);
  }
  return run;
}

// NodeName lines with the same result can be joined into one node set. Empty for a line that must stay alone,
// because a list such as NodeAddr cannot be extended.
std::string likeness_of(const AlikeNodes& run) {
  const auto is_list = [](const SpecPair& pair) {
    return std::ranges::count(address_keys, pair.key) != 0 ||
           (pair.key == "Port" && !parse_decimal(pair.value));
  };
  if (std::ranges::any_of(run.rest, is_list)) return {};
  std::string text =
      fmt::format("{}\n{}\n{}", stem_of(run.names.front()), fingerprint(run.hardware), fingerprint(run.rest));
  for (const auto& entry : run.addresses) text += "\n" + entry.first;
  return text;
}

// Slurm sorts its nodes by name, so lines can be joined wherever they stand. Lines that comments
// tell apart stay apart.
std::vector<AlikeNodes> runs_of(const Cluster& cluster, const SiteComments& comments,
                                std::vector<std::vector<Gpus>> gpus) {
  std::vector<AlikeNodes> runs;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < cluster.groups.size(); ++i) {
    AlikeNodes run = run_of(cluster, cluster.groups[i], std::move(gpus[i]));
    if (run.names.empty()) run.names = {run.group->record->head.value};
    std::string likeness = likeness_of(run);
    const auto label = comments.node_labels.find(run.group->record);
    if (!likeness.empty() && label != comments.node_labels.end()) likeness += "\n" + label->second;
    const auto [like, is_new] = places.try_emplace(likeness);
    if (is_new || like->first.empty()) {
      like->second = runs.size();
      runs.push_back(std::move(run));
      continue;
    }
    AlikeNodes& last = runs[like->second];
    last.names.insert(last.names.end(), run.names.begin(), run.names.end());
    for (const auto& [key, values] : run.addresses) {
      last.addresses[key].insert(last.addresses[key].end(), values.begin(), values.end());
    }
  }
  for (const auto& [likeness, place] : places) {
    if (!likeness.empty() && runs[place].addresses.empty()) std::ranges::sort(runs[place].names, host_less);
  }
  return runs;
}

// Calls the set of gpu[01-08] `gpu` when no other set or node has that name, and otherwise `gpu[01-08]`.
void name_sets(const Cluster& cluster, const std::vector<AlikeNodes>& runs, Spec& spec) {
  UniqueNames names;
  for (const char* word : {"ALL", "DEFAULT"}) names.reserve(word);
  for (const Node& node : cluster.nodes) names.reserve(node.name);
  for (const NodeSet& set : cluster.node_sets) names.reserve(set.name);
  std::map<std::string, int> uses;
  for (const AlikeNodes& run : runs) ++uses[stem_of(run.names.front())];
  std::set<std::string> lists;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::string stem = stem_of(runs[i].names.front());
    const std::string list = fold_hosts(runs[i].names);
    const bool own_name = (runs[i].names.size() == 1 || uses[stem] > 1) && list.size() <= 32;
    if (own_name && lists.insert(list).second) {
      spec.node_sets[i].name.text = list;
    } else {
      spec.node_sets[i].name.text = names.take(stem);
      spec.node_sets[i].nodes.text = list;
    }
  }
}

}  // namespace

void draft_nodes(const Cluster& cluster, const SiteComments& comments, const Idioms& idioms, Spec& spec) {
  std::vector<std::vector<Gpus>> gpus(cluster.groups.size());
  if (idioms.contains(Idiom::gpus)) gpus = draft_gpus(cluster, spec);
  const std::vector<AlikeNodes> runs = runs_of(cluster, comments, std::move(gpus));
  std::vector<SetOrigin> origins;
  for (const AlikeNodes& run : runs) {
    origins.push_back({stem_of(run.names.front()), run.group});
    NodeSetSpec set{.hardware = run.hardware};
    set.hardware.settings.insert(set.hardware.settings.end(), run.rest.begin(), run.rest.end());
    for (const auto& [key, values] : run.addresses)
      set.hardware.settings.push_back({key, fold_hosts(values)});
    spec.node_sets.push_back(std::move(set));
  }
  name_sets(cluster, runs, spec);
  draft_node_types(origins, idioms, spec);
}

SetNames::SetNames(const Cluster& cluster, const Spec& spec) : cluster_(cluster) {
  std::vector<bool> is_taken(cluster.nodes.size());  // a node that is defined twice is in the later set
  for (std::size_t place = spec.node_sets.size(); place-- > 0;) {
    const NodeSetSpec& set = spec.node_sets[place];
    const auto names = expand_hosts(set.nodes.text.empty() ? set.name.text : set.nodes.text)
                           .value_or(std::vector<std::string>());
    std::vector<NodeId> nodes;
    for (const std::string& name : names) {
      const auto node = cluster.find_node(name);
      if (!node || is_taken[*node]) continue;
      is_taken[*node] = true;
      nodes.push_back(*node);
    }
    // A set called `n[1-4]` is left unnamed here, so that it folds with n[5-8] into n[1-8].
    if (set.nodes.text.empty() || nodes.empty() || nodes.size() != names.size()) continue;
    by_first_node_[std::ranges::min(nodes)] = {place, set.name.text, NodeRanges::of(nodes)};
  }
}

std::vector<Word> SetNames::words_for(const NodeRanges& nodes) const {
  std::map<std::size_t, const NamedSet*> whole;
  for (const auto& [first, end] : nodes.ranges()) {
    for (auto set = by_first_node_.lower_bound(first); set != by_first_node_.end() && set->first < end;
         ++set) {
      if (nodes.contains(set->second.nodes)) whole[set->second.place] = &set->second;
    }
  }
  std::vector<Word> words;
  std::vector<NodeRange> named;
  for (const auto& [place, set] : whole) {
    words.push_back({set->name});
    set->nodes.append_to(named);
  }
  if (const NodeRanges rest = nodes - NodeRanges(std::move(named)); !rest.empty())
    words.push_back({cluster_.fold(rest)});
  return words;
}

}  // namespace confc::spec
