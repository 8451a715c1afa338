#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/lint/rule.h"

// What the rules about nodes, partitions, GRES and topology have in common.
namespace confc::lint {

// Whether a setting stands on the record's own line, not on a DEFAULT line.
bool is_own(const Record& record, const Setting* setting);

// The settings of a key that reach some node group or partition, each once. Slurm never looks at a value
// on a DEFAULT line that every later line overrides.
template <typename Owner>
std::vector<const Setting*> settings_in_use(const std::vector<Owner>& owners, std::string_view key) {
  std::vector<const Setting*> used;
  std::unordered_set<const Setting*> seen;
  for (const Owner& owner : owners) {
    const Setting* setting = owner.settings.find(key);
    if (setting != nullptr && (is_own(*owner.record, setting) || seen.insert(setting).second))
      used.push_back(setting);
  }
  return used;
}

// False when a node may be defined on a line that could not be read, so that an unknown name proves nothing.
bool nodes_are_known(const Context& context);

// Whether MaxNodeCount leaves room for nodes that register themselves, which are in no file.
bool has_dynamic_nodes(const Context& context);

// The nodes that are in any of the partitions that `counts` accepts.
NodeRanges nodes_in_partitions(
    const Cluster& cluster, const std::function<bool(const Partition&)>& counts =
                                [](const Partition& /*partition*/) { return true; });

// Names as a host list, cut short when it would fill the message.
std::string name_list(std::vector<std::string> names);
std::string name_list(const Cluster& cluster, std::span<const NodeId> nodes);

// "Did you mean `X`?", or else "Use A, B or C."
std::string suggest_word(std::string_view word, std::span<const std::string_view> words);
// Offers the nearest of the words in place of a value. A guess is never safe.
void spelling_fix(Finding& finding, const Setting& setting, std::span<const std::string_view> words);

// For a finding that is fatal only in some releases or places.
Finding& make_error(Finding& finding, Stops stops);

// Gathers what is found node by node, so that one mistake on a shared line gives one finding.
class NodeFindings {
 public:
  // The message will follow "on NODES, ".
  void add(std::span<const NodeId> nodes, Finding finding);
  void report(const Cluster& cluster, Report& report) &&;

 private:
  std::map<std::pair<Span, std::string>, std::pair<Finding, std::vector<NodeId>>> found_;
};

}  // namespace confc::lint
