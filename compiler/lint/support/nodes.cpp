#include "compiler/lint/support/nodes.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/edits.h"
#include "compiler/model/host_names.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {

bool is_own(const Record& record, const Setting* setting) {
  return setting != nullptr && setting->key_span.file == record.span.file &&
         setting->key_span.begin >= record.span.begin && setting->key_span.begin < record.span.end;
}

bool nodes_are_known(const Context& context) {
  const Section& slurm = context.config.slurm;
  if (!slurm.root || slurm.incomplete) return false;
  if (context.cluster.groups.empty() && record_past_host_limit(slurm) != nullptr) return false;
  return std::ranges::none_of(context.cluster.groups, [](const NodeGroup& group) {
    const bool names_cut_short = group.record->damaged && group.record->head.value.ends_with(',');
    return names_cut_short || (group.nodes.empty() && group.duplicates.empty());
  });
}

bool has_dynamic_nodes(const Context& context) {
  const auto most = parse_number(context.config.slurm.settings.text("MaxNodeCount"), 32);
  return most && *most > context.cluster.nodes.size();
}

NodeRanges nodes_in_partitions(const Cluster& cluster, const std::function<bool(const Partition&)>& counts) {
  std::vector<NodeRange> ranges;
  NodeRanges nodes;
  for (const Partition& partition : cluster.partitions) {
    if (!counts(partition) || nodes.contains(partition.nodes)) continue;
    partition.nodes.append_to(ranges);
    if (ranges.size() <= 2 * cluster.nodes.size()) continue;
    nodes = NodeRanges(std::exchange(ranges, {}));
    nodes.append_to(ranges);
  }
  return NodeRanges(std::move(ranges));
}

std::string name_list(std::vector<std::string> names) {
  constexpr std::size_t longest = 80;
  const std::size_t count = names.size();
  std::string list = fold_host_set(std::move(names));
  const std::size_t cut = list.rfind(',', longest);
  if (list.size() <= longest || cut == std::string::npos) return fmt::format("`{}`", list);
  return fmt::format("`{},...` ({} in all)", list.substr(0, cut), count);
}

std::string name_list(const Cluster& cluster, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  for (const NodeId node : nodes) names.push_back(cluster.nodes[node].name);
  return name_list(std::move(names));
}

std::string suggest_word(std::string_view word, std::span<const std::string_view> words) {
  return suggestion(word, {words.begin(), words.end()}, fmt::format("Use {}.", either_of(words)));
}

void spelling_fix(Finding& finding, const Setting& setting, std::span<const std::string_view> words) {
  const std::string_view near = nearest(setting.value, words);
  if (!near.empty())
    finding.with_fix({fmt::format("Write `{}`", near), {replace_value(setting, near)}, false});
}

Finding& make_error(Finding& finding, Stops stops) {
  finding.severity = Severity::error;
  finding.stops = stops;
  return finding;
}

void NodeFindings::add(std::span<const NodeId> nodes, Finding finding) {
  const Stops stops = finding.stops;
  auto& [kept, affected] = found_[{finding.span, finding.message}];
  if (kept.message.empty() || finding.severity > kept.severity) kept = std::move(finding);
  kept.stops.slurmctld = kept.stops.slurmctld || stops.slurmctld;
  affected.insert(affected.end(), nodes.begin(), nodes.end());
}

void NodeFindings::report(const Cluster& cluster, Report& report) && {
  for (auto& [key, entry] : found_) {
    auto& [finding, nodes] = entry;
    if (!nodes.empty())
      finding.message = fmt::format("on {}, {}", name_list(cluster, nodes), finding.message);
    report.findings.push_back(std::move(finding));
  }
}

}  // namespace confc::lint
