#include "compiler/diff/diff.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/diff/costs.h"
#include "compiler/diff/facts.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/key.h"
#include "compiler/schema/upgrade_path.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

// The name of the thing that comes or goes as a whole; empty for a change to one setting.
std::string whole_thing(const Change& change) {
  if (change.area == Change::Area::file) return "file " + change.subject;
  if (change.area == Change::Area::accounting || change.area == Change::Area::reservation)
    return change.reach.empty() ? change.item : "";
  if (change.subject == "PartitionName") return "partition " + change.partition;
  if (change.subject == "NodeName" && change.area == Change::Area::node) {
    return (change.nodes.size() == 1 ? "node " : "nodes ") + fold_host_set(change.nodes);
  }
  const bool names_item = change.subject.ends_with("Name") || change.subject == "PowerAction" ||
                          change.item.starts_with(change.subject + " ");
  return names_item ? change.item : "";
}

// A long list without the items that the other one has too: "…,bf_window=60".
std::string without_common_items(const std::string& list, const std::string& other) {
  constexpr std::size_t long_list = 48;
  const bool has_ranges = (list + other).find_first_of("[ ") != std::string::npos;
  if (has_ranges || std::min(list.size(), other.size()) < long_list) return list;
  const std::vector<std::string_view> items = split(list);
  const std::vector<std::string_view> others = split(other);
  const std::set<std::string_view> common(others.begin(), others.end());
  if (std::set(items.begin(), items.end()) == common) return list;
  std::vector<std::string> own{"…"};
  for (const std::string_view item : items) {
    if (!common.contains(item)) own.emplace_back(item);
  }
  return own.size() > items.size() ? list : join(own);
}

std::string shown_value(const std::optional<std::string>& value, const std::optional<std::string>& other,
                        bool is_default) {
  return (value ? without_common_items(*value, other.value_or("")) : "unset") +
         (is_default ? " (default)" : "");
}

// "file mpi.conf changed: PMIxTimeout 300 (default) → 600"
std::string describe_settings(const Change& change) {
  constexpr std::size_t most = 4;
  std::vector<std::string> parts;
  for (const Change& setting : std::span(change.settings).first(std::min(change.settings.size(), most)))
    parts.push_back(describe(setting));
  if (change.settings.size() > most)
    parts.push_back(fmt::format("and {} more", change.settings.size() - most));
  return fmt::format("file {} changed: {}", change.subject, join(parts, "; "));
}

void add_private_keys(const Config& config, std::set<std::string>& keys) {
  for (const ConfigFile& file : config.files) {
    if (!file.is_private || file.scope == Scope::slurmdbd || file.is_extra()) continue;
    for (const syntax::Line& line : file.document.lines) {
      for (const syntax::Pair& pair :
           line.omits_pairs ? syntax::line_in_full(file.source.bytes(), line).pairs : line.pairs) {
        keys.insert(to_lower(pair.key));
        if (const Key* key = find_key(file.scope, pair.key)) keys.insert(to_lower(key->alias_of));
      }
    }
  }
}

}  // namespace

std::string_view to_string(Needs needs) {
  return std::array{"nothing", "reconfigure", "restart", "manual"}.at(static_cast<std::size_t>(needs));
}

std::string_view to_string(Change::Kind kind) {
  return std::array{"added", "removed", "changed"}.at(static_cast<std::size_t>(kind));
}

std::string_view to_string(Change::Area area) {
  return std::array{"setting", "node", "partition",  "gres",        "topology",
                    "cgroup",  "file", "accounting", "reservation", "slurmdbd"}
      .at(static_cast<std::size_t>(area));
}

std::vector<Change> compare(const Cluster& before, const Cluster& after) {
  return compare(before, GresConf(*before.config), after, GresConf(*after.config));
}

std::vector<Change> compare(const Cluster& before, const GresConf& old_gres, const Cluster& after,
                            const GresConf& new_gres) {
  Differences differences;
  compare_settings(before, after, differences);
  compare_nodes(before, after, differences);
  compare_partitions(before, after, differences);
  compare_gres(before, old_gres, after, new_gres, differences);
  compare_topology(before, after, differences);
  compare_unread(*before.config, *after.config, differences);
  const std::vector<PreemptionRight> rights = new_preemption_rights(before, after);
  std::vector<Change> changes;
  std::set<std::string> private_keys;
  for (const Cluster* cluster : {&before, &after}) add_private_keys(*cluster->config, private_keys);
  for (Difference& difference : differences) {
    difference.change.is_private = private_keys.contains(to_lower(difference.change.subject));
    assign_cost(difference.change, {after.release(), difference.standing, &before, &after, rights});
    changes.push_back(std::move(difference.change));
  }
  if (!can_take_over(before.release(), after.release())) {
    Change& upgrade = *std::ranges::find(changes, "Slurm release", &Change::subject);
    upgrade.may_lose_jobs = true;
    upgrade.why = describe_upgrade(before.release(), after.release());
  }
  std::ranges::stable_sort(changes, {}, &Change::area);
  return changes;
}

Needs most_needed(std::span<const Change> changes) {
  Needs most = Needs::nothing;
  for (const Change& change : changes) most = std::max(most, change.needs);
  return most;
}

Change as_shown(Change change) {
  if (!change.is_private) return change;
  if (change.old_value && !change.old_is_default) change.old_value = hidden_value;
  if (change.new_value && !change.new_is_default) change.new_value = hidden_value;
  change.is_private = false;
  return change;
}

std::string describe(const Change& change) {
  if (change.is_private) return describe(as_shown(change));
  if (!change.settings.empty()) return describe_settings(change);
  const bool added = change.kind == Change::Kind::added;
  const std::string value = (added ? change.new_value : change.old_value).value_or("");
  if (change.area == Change::Area::partition && change.subject == "Nodes") {
    return fmt::format("{} {} partition {}", value, added ? "added to" : "removed from", change.partition);
  }
  const bool on_nodes = !change.nodes.empty() && change.subject != "NodeName";
  const std::string nodes = on_nodes ? " on " + fold_host_set(change.nodes) : "";
  if (const std::string thing = whole_thing(change); !thing.empty() && change.kind != Change::Kind::changed) {
    return fmt::format("{} {}{}{}{}", thing, to_string(change.kind), nodes, value.empty() ? "" : ": ", value);
  }
  std::string text = fmt::format("{} {} → {}", change.subject,
                                 shown_value(change.old_value, change.new_value, change.old_is_default),
                                 shown_value(change.new_value, change.old_value, change.new_is_default));
  if (change.area == Change::Area::file)
    text = fmt::format("file {} changed: {} → {}", change.subject, value, *change.new_value);
  if (!change.reach.empty()) return text + " " + change.reach;
  if (!change.partition.empty()) text += " in partition " + change.partition;
  if (!change.item.empty()) text += " of " + change.item;
  return text + nodes;
}

}  // namespace confc::diff
