#include "compiler/spec/emit/roster.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/series.h"
#include "compiler/source/text.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

Result<std::vector<std::string>> hosts_at(const Word& list) {
  auto names = expand_hosts(list.text);
  if (names) return names;
  return fail_at(list.place,
                 fmt::format("`{}` is not a host list: {}", printable(list.text), names.error().cause),
                 names.error().remedy.empty() ? "Write it like gpu[01-08],login1." : names.error().remedy);
}

Result<std::vector<std::string>> cloud_nodes(const NodeSetSpec& set) {
  const Cloud& cloud = *set.cloud;
  if (cloud.static_count > max_hosts || cloud.dynamic_count > max_hosts) {
    return fail_at(cloud.place, fmt::format("a node set holds at most {} nodes", max_hosts),
                   "Lower the count.");
  }
  const std::uint64_t count = cloud.static_count + cloud.dynamic_count;
  if (count == 0) {
    return fail_at(cloud.place, fmt::format("the cloud set {} has no nodes", printable(set.name.text)),
                   "Give it a static or a dynamic count above 0.");
  }
  if (set.nodes.text.empty() && set.name.text.find_first_of("[], ") == std::string::npos) {
    std::vector<std::string> names;
    for (std::uint64_t i = 1; i <= count; ++i) names.push_back(fmt::format("{}-{}", set.name.text, i));
    return names;
  }
  const Word& list = set.nodes.text.empty() ? set.name : set.nodes;
  auto names = hosts_at(list);
  if (!names || names->size() == count) return names;
  return fail_at(list.place,
                 fmt::format("{} names {}, but static and dynamic add up to {}", printable(list.text),
                             counted(names->size(), "node"), count),
                 "Make them agree, or leave the names to confc.");
}

Result<std::vector<std::string>> set_nodes(const NodeSetSpec& set) {
  if (set.nodes.text.empty() && set.nodes.place.line != 0) {
    return fail_at(set.nodes.place, "nodes is empty", "Write a host list, such as gpu[01-08].");
  }
  if (set.cloud) return cloud_nodes(set);
  const Word& list = set.nodes.text.empty() ? set.name : set.nodes;
  if (iequals(list.text, "DEFAULT")) {
    return fail_at(list.place, "DEFAULT cannot be a node", "Put what nodes have in common in a node type.");
  }
  return hosts_at(list);
}

std::string shorter_list(const std::string& folded, const std::string& typed) {
  return !typed.empty() && typed.size() < folded.size() && refold_hosts(typed) == folded ? typed : folded;
}

}  // namespace

Result<void> NodeRoster::add(const std::vector<std::string>& names, Place place) {
  if (nodes_.size() + names.size() > max_hosts) {
    return fail_at(place, fmt::format("the spec defines more than {} nodes", max_hosts), "Check the ranges.");
  }
  nodes_.insert(nodes_.end(), names.begin(), names.end());
  return {};
}

NodeRoster::NodeRoster(const Spec& spec, Mistakes& mistakes) : incomplete_(spec.gaps.nodes) {
  bool is_full = false;
  const auto define = [&](const Result<std::vector<std::string>>& names, Place place) {
    is_full = mistakes.pass(names) && !mistakes.pass(add(*names, place));
    incomplete_ = incomplete_ || !names || is_full;
    return names && !is_full;
  };
  for (const NodeSetSpec& set : spec.node_sets) {
    std::vector<std::string>& nodes = sets_[set.name.text];
    if (is_full || (set.damaged && set.nodes.text.empty())) {
      incomplete_ = true;
    } else if (auto names = set.damaged ? hosts_at(set.nodes) : set_nodes(set);
               define(names, set.name.place)) {
      if (!set.damaged) nodes = std::move(*names);
    }
  }
  std::vector<std::string> slurm_sets;
  for (const Pairs& line : spec.slurm.lines) {
    const SpecPair& head = line.front();
    if (head.key == "NodeSet") slurm_sets.push_back(head.value);
    if (head.key == "NodeName" && !iequals(head.value, "DEFAULT") && !is_full)
      define(hosts_at({head.value, head.place}), head.place);
  }
  number_names(std::move(slurm_sets));
}

void NodeRoster::number_names(std::vector<std::string> names) {
  names.insert(names.begin(), nodes_.begin(), nodes_.end());
  numbered_ = NumberedNames(std::move(names));
  all_ranges_ = numbered_.ranges_of(nodes_);
  for (const auto& [name, nodes] : sets_) {
    set_ranges_[name] = numbered_.ranges_of(nodes);
    if (const auto id = numbered_.find(name); id && nodes != std::vector{name}) set_names_.insert(*id);
  }
}

// For a name that is a set's, or is not known.
Result<void> NodeRoster::add_name(const std::string& name, const Word& word, bool suggests,
                                  std::vector<NodeRange>& nodes) const {
  if (const auto set = set_ranges_.find(name); set != set_ranges_.end()) {
    if (numbered_.find(name) && !set->second.empty()) {
      return fail_at(word.place, fmt::format("{} names both a node set and something else", printable(name)),
                     "Rename the node set.");
    }
    nodes.insert(nodes.end(), set->second.begin(), set->second.end());
  } else if (iequals(name, "ALL")) {
    nodes.insert(nodes.end(), all_ranges_.begin(), all_ranges_.end());
  } else if (!incomplete_) {
    std::vector<std::string_view> candidates;
    if (suggests) {
      for (const auto& entry : sets_) candidates.push_back(entry.first);
      candidates.insert(candidates.end(), nodes_.begin(), nodes_.end());
    }
    return fail_at(word.place, fmt::format("no node set or node is named `{}`", printable(name)),
                   suggestion(name, candidates, "Define it under node_sets."));
  }
  return {};
}

Result<std::vector<NodeRange>> NodeRoster::expand_one(const Word& word, bool suggests) const {
  std::vector<NodeRange> nodes;
  std::size_t total = 0;
  Result<void> state;
  const auto visit = [&](const std::string& name, std::size_t count) -> std::size_t {
    if (!state) return count;
    const std::size_t before = nodes.size();
    std::size_t taken = 1;
    if (const auto id = numbered_.find(name); id && !set_names_.contains(*id)) {
      const auto set = set_names_.upper_bound(*id);
      taken = std::min(numbered_.series_from(*id),
                       set == set_names_.end() ? count : std::min<std::size_t>(count, *set - *id));
      nodes.push_back({*id, *id + static_cast<NodeId>(taken)});
    } else {
      state = add_name(name, word, suggests, nodes);
    }
    for (const auto& [first, end] : std::span(nodes).subspan(before)) total += end - first;
    if (total > max_hosts) state = fail_at(word.place, "this list names too many nodes", "Name each once.");
    return taken;
  };
  // A set's name may itself be a host list, so it is looked up before the list is taken apart.
  if (sets_.contains(word.text)) {
    visit(word.text, 1);
  } else if (!visit_hosts(word.text, visit)) {
    return fail(hosts_at(word).error());
  }
  if (!state) return fail(state.error());
  return nodes;
}

std::vector<NodeRange> NodeRoster::ranges_of(const std::vector<Word>& words, Mistakes& mistakes) const {
  // A suggestion compares the name with that of every node.
  constexpr std::size_t most_suggestions = 20;
  FirstMentions all;
  for (const Word& word : words) {
    const auto nodes = expand_one(word, mistakes.size() < most_suggestions);
    if (!mistakes.pass(nodes)) continue;
    for (const NodeRange& range : *nodes) all.add(range);
  }
  return all.ranges();
}

std::vector<std::string> NodeRoster::expand(const std::vector<Word>& words, Mistakes& mistakes) const {
  return numbered_.names_of(ranges_of(words, mistakes));
}

std::string NodeRoster::host_list(const std::vector<Word>& words, Mistakes& mistakes) const {
  return shorter_list(numbered_.fold(ranges_of(words, mistakes)),
                      words.size() == 1 ? words.front().text : "");
}

std::string shortest_list(std::span<const std::string> names, const std::string& typed) {
  return shorter_list(fold_hosts(names), typed);
}

}  // namespace confc::spec
