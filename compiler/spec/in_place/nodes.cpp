#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/host_names.h"
#include "compiler/spec/in_place/steps.h"

// NodeName lines: first which nodes share a line, then what each line says.
namespace confc::spec {
namespace {

using NodeIds = std::vector<NodeId>;

// These may hold one item for each node of their line.
constexpr std::array<std::string_view, 4> listed_keys{"NodeAddr", "NodeHostname", "BcastAddr", "Port"};
// Slurm derives those that are left out from the others.
constexpr std::array<std::string_view, 6> processor_keys{
    "CPUs", "Boards", "Sockets", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore"};

bool is_one_of(std::span<const std::string_view> keys, std::string_view name) {
  return std::ranges::find(keys, name) != keys.end();
}

// In the order of their line, which lists such as NodeAddr follow.
NodeIds written_nodes(const Cluster& cluster, const NodeGroup& group) {
  NodeIds nodes;
  for (const std::string& name : host_names(group.record->head.value, cluster.release())) {
    const auto node = cluster.find_node(name);
    if (node && &cluster.group_of(*node) == &group) nodes.push_back(*node);
  }
  return nodes;
}

// The nodes of the wanted cluster, by their ids there.
class WantedNodes {
 public:
  explicit WantedNodes(const Cluster& want) : want_(want), listed_(want.nodes.size()) {
    std::map<std::string, std::size_t> kinds;
    for (const NodeGroup& group : want.groups) {
      std::set<std::string> meanings;
      for (const Want& pair : pairs_of(group.settings.all)) {
        const bool listed = is_one_of(listed_keys, pair.name);
        if (listed) deal(group, pair);
        meanings.insert(pair.name + '=' + (listed ? "" : meaning_of(Scope::node, pair, want.release())));
      }
      std::string signature;
      for (const std::string& meaning : meanings) signature += meaning + '\n';
      kinds_.push_back(kinds.try_emplace(signature, kinds.size()).first->second);
    }
  }

  // Equal for nodes that can share a line.
  std::size_t kind(NodeId node) const { return kinds_[want_.nodes[node].group]; }

  std::string names(const NodeIds& nodes) const {
    std::vector<std::string> all;
    for (const NodeId node : nodes) all.push_back(want_.nodes[node].name);
    return fold_hosts(all);
  }

  // What a line of these nodes must say.
  std::vector<Want> pairs(const NodeIds& nodes) const {
    std::vector<Want> all = pairs_of(want_.group_of(nodes.front()).settings.all);
    for (Want& pair : all) {
      if (!is_one_of(listed_keys, pair.name)) continue;
      std::vector<std::string> items;
      for (const NodeId node : nodes) {
        if (const auto item = listed_[node].find(pair.name); item != listed_[node].end())
          items.push_back(item->second);
      }
      const bool one = items.size() == 1 ||
                       (pair.name == "Port" && std::ranges::count(items, items.front()) == std::ssize(items));
      pair.value = one ? items.front() : fold_hosts(items);
    }
    return all;
  }

 private:
  void deal(const NodeGroup& group, const Want& pair) {
    const auto items = expand_hosts(*pair.value).value_or(std::vector<std::string>{});
    const NodeIds nodes = written_nodes(want_, group);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      listed_[nodes[i]][pair.name] = items.size() >= nodes.size() ? items[i] : *pair.value;
    }
  }

  const Cluster& want_;
  std::vector<std::size_t> kinds_;  // by group
  std::vector<std::map<std::string, std::string>> listed_;
};

// The subjects of the changes that concern each line of `have`.
std::vector<std::set<std::string_view>> subjects_by_group(const Gap& gap) {
  std::vector<std::set<std::string_view>> subjects(gap.have.groups.size());
  for (const diff::Change& change : gap.changes) {
    if (change.area == diff::Change::Area::partition) continue;
    for (const std::string& name : change.nodes) {
      if (const auto node = gap.have.find_node(name))
        subjects[gap.have.nodes[*node].group].insert(change.subject);
    }
  }
  return subjects;
}

// The wanted nodes that belong at each line of `have`. A new node goes where the one before it is.
std::vector<NodeIds> nodes_by_line(const Gap& gap) {
  std::vector<NodeIds> lines(std::max<std::size_t>(gap.have.groups.size(), 1));
  std::unordered_map<NodeId, NodeIds> followers;
  std::optional<NodeId> previous;
  for (const NodeGroup& group : gap.want.groups) {
    for (const NodeId node : written_nodes(gap.want, group)) {
      if (gap.have.find_node(gap.want.nodes[node].name)) {
        previous = node;
      } else {
        (previous ? followers[*previous] : lines.front()).push_back(node);
      }
    }
  }
  for (std::size_t line = 0; line < gap.have.groups.size(); ++line) {
    for (const NodeId had : written_nodes(gap.have, gap.have.groups[line])) {
      const auto node = gap.want.find_node(gap.have.nodes[had].name);
      if (!node) continue;
      lines[line].push_back(*node);
      if (const auto next = followers.find(*node); next != followers.end()) {
        lines[line].insert(lines[line].end(), next->second.begin(), next->second.end());
      }
    }
  }
  return lines;
}

std::vector<NodeIds> runs_of_one_kind(const NodeIds& nodes, const WantedNodes& wanted) {
  std::vector<NodeIds> runs;
  for (const NodeId node : nodes) {
    if (runs.empty() || wanted.kind(runs.back().back()) != wanted.kind(node)) runs.emplace_back();
    runs.back().push_back(node);
  }
  return runs;
}

std::string node_line(const WantedNodes& wanted, const NodeIds& nodes, std::vector<Want> pairs) {
  pairs.insert(pairs.begin(), {"NodeName", wanted.names(nodes)});
  return spell_line(pairs);
}

// Splits a NodeName line whose nodes now differ. The largest group of like nodes stays on it, and the others
// get new lines before and after.
void split_line(const Gap& gap, std::size_t line, const std::vector<NodeIds>& runs, const WantedNodes& wanted,
                Editor& editor) {
  const NodeGroup& group = gap.have.groups[line];
  const auto keeper = std::ranges::max_element(runs, {}, [&](const NodeIds& run) {
    return std::ranges::count_if(run, [&](NodeId node) {
      const auto had = gap.have.find_node(gap.want.nodes[node].name);
      return had && gap.have.nodes[*had].group == line;
    });
  });
  for (auto run = runs.begin(); run != runs.end(); ++run) {
    std::vector<Want> pairs = wanted.pairs(*run);
    if (run == keeper) {
      editor.replace(group.record->head, wanted.names(*run));
      for (const Want& pair : pairs) {
        if (is_one_of(listed_keys, pair.name) && group.record->settings.find(pair.name) != nullptr) {
          editor.set(*group.record, pair);
        }
      }
      continue;
    }
    drop_inherited(pairs, {group.record, &group.settings}, gap.want.release());
    const std::string text = node_line(wanted, *run, pairs);
    run < keeper ? editor.insert_before(group.record->span, text)
                 : editor.insert_after(group.record->span, text);
  }
}

// Writes the wanted CPU layout with the keys that the line already uses, such as SocketsPerBoard for Sockets.
void respell_processors(std::vector<Want>& pairs, const NodeGroup& have, const NodeGroup& want) {
  if (have.settings.find("SocketsPerBoard") != nullptr && want.settings.find("SocketsPerBoard") == nullptr) {
    std::erase_if(pairs, [](const Want& pair) { return pair.name == "Sockets"; });
  }
  const bool per_board =
      want.settings.find("SocketsPerBoard") != nullptr || have.settings.find("SocketsPerBoard") != nullptr;
  const std::array values{want.cpus,
                          want.boards,
                          per_board ? 0 : want.sockets,
                          want.sockets / std::max(want.boards, 1U),
                          want.cores_per_socket,
                          want.threads_per_core};
  for (std::size_t i = 0; i < processor_keys.size(); ++i) {
    const std::string_view name = processor_keys.at(i);
    if (values.at(i) == 0 || have.settings.find(name) == nullptr || want.settings.find(name) != nullptr)
      continue;
    pairs.push_back({std::string(name), std::to_string(values.at(i))});
  }
}

}  // namespace

void regroup_nodes(const Gap& gap, Editor& editor) {
  const WantedNodes wanted(gap.want);
  const std::vector<NodeIds> lines = nodes_by_line(gap);
  if (gap.have.groups.empty()) {
    for (const NodeIds& run : runs_of_one_kind(lines.front(), wanted)) {
      editor.append(*gap.have.config->slurm.root, node_line(wanted, run, wanted.pairs(run)));
    }
    return;
  }
  const auto subjects = subjects_by_group(gap);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const NodeGroup& group = gap.have.groups[line];
    const bool same_nodes =
        group.duplicates.empty() &&
        std::ranges::equal(lines[line], written_nodes(gap.have, group), [&](NodeId is, NodeId was) {
          return gap.want.nodes[is].name == gap.have.nodes[was].name;
        });
    const std::vector<NodeIds> runs = runs_of_one_kind(lines[line], wanted);
    if (runs.empty()) {
      editor.remove(*group.record);
    } else if (!same_nodes || (runs.size() > 1 && (gap.effort != Effort::least || !subjects[line].empty()))) {
      split_line(gap, line, runs, wanted, editor);
    }
  }
}

void mend_nodes(const Gap& gap, Editor& editor) {
  const WantedNodes wanted(gap.want);
  const auto subjects = subjects_by_group(gap);
  const std::vector<NodeIds> lines = nodes_by_line(gap);
  std::vector<Target> targets;
  for (std::size_t line = 0; line < gap.have.groups.size(); ++line) {
    const NodeGroup& group = gap.have.groups[line];
    std::vector<Want> pairs = wanted.pairs(lines[line]);
    if (gap.effort == Effort::least) respell_processors(pairs, group, gap.want.group_of(lines[line].front()));
    std::vector<Want> wants =
        wants_between(pairs_of(group.settings.all), pairs, Scope::node, gap.want.release());
    const bool processors_differ =
        std::ranges::any_of(processor_keys, [&](auto key) { return subjects[line].contains(key); });
    std::erase_if(wants, [&](const Want& want) {
      return gap.effort == Effort::least &&
             !(is_one_of(processor_keys, want.name) ? processors_differ : subjects[line].contains(want.name));
    });
    targets.push_back({group.record, &group.settings, std::move(wants)});
  }
  edit_targets(targets, editor);
}

}  // namespace confc::spec
