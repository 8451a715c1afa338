#include <string>
#include <utility>
#include <vector>

#include "compiler/diff/facts.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

// The top level of slurm.conf and cgroup.conf, and the lines that describe neither nodes nor partitions.
namespace confc::diff {
namespace {

Fact controllers_fact(const Cluster& cluster) {
  std::vector<std::string> hosts;
  for (const Controller& controller : cluster.controllers) {
    const bool has_address = controller.address != controller.name;
    hosts.push_back(controller.name + (has_address ? "(" + controller.address + ")" : ""));
  }
  return plain_fact(join(hosts, ", "));
}

// A list with a count, such as `n[1-9]:4`, stays as written: there the grouping matters.
void resolve_excluded_nodes(const Cluster& cluster, Facts& facts) {
  const std::string_view list = cluster.config->slurm.settings.text("SuspendExcNodes");
  if (list.empty() || list.find(':') != std::string_view::npos) return;
  auto names = expand_hosts(list);
  if (!names) return;
  for (const NodeSet& set : cluster.node_sets) {
    if (cluster.release() < Release::v23_02 || std::erase(*names, set.name) == 0) continue;
    for (const NodeId node : set.nodes) names->push_back(cluster.nodes[node].name);
  }
  facts["SuspendExcNodes"] = plain_fact(fold_host_set(std::move(*names)));
}

Facts cluster_facts(const Cluster& cluster) {
  Facts facts = facts_of(cluster.config->slurm.settings, Scope::slurm, cluster.release());
  for (const char* key : {"ControlMachine", "ControlAddr", "BackupController", "BackupAddr"})
    facts.erase(key);
  facts["SlurmctldHost"] = controllers_fact(cluster);
  facts["Slurm release"] = plain_fact(std::string(to_string(cluster.release())));
  resolve_excluded_nodes(cluster, facts);
  // Only cons_tres has default parameters.
  if (facts["SelectTypeParameters"].is_default && !facts["SelectType"].meaning.ends_with("cons_tres")) {
    facts.erase("SelectTypeParameters");
  }
  return facts;
}

Items other_records(const Config& config) {
  Items items;
  Settings frontend_defaults;
  for (const Record& record : config.slurm.records) {
    const std::string key(record.head.name);
    if (record.scope == Scope::power_action) {
      items["power action " + record.head.value] = {key,
                                                    facts_of(record.settings, record.scope, config.release)};
    }
    if (record.scope != Scope::frontend) continue;
    Settings settings = frontend_defaults;
    settings.all.insert(settings.all.end(), record.settings.all.begin(), record.settings.all.end());
    if (record.is_default()) {
      frontend_defaults = std::move(settings);
      continue;
    }
    const Facts facts = facts_of(settings, record.scope, config.release);
    const auto names = expand_hosts(record.head.value).value_or(std::vector{record.head.value});
    const auto addresses = expand_hosts(settings.text("FrontendAddr")).value_or(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      Item& item = items["front end " + names[i]] = {key, facts};
      const std::string& address = i < addresses.size() ? addresses[i] : names[i];
      item.facts["FrontendAddr"] = plain_fact(address, address == names[i]);
    }
  }
  return items;
}

Facts cgroup_facts(const Config& config) {
  return facts_of(config.cgroup.settings, Scope::cgroup, config.release);
}

}  // namespace

void compare_settings(const Cluster& before, const Cluster& after, Differences& out) {
  const Change setting{.area = Change::Area::setting};
  compare_facts(cluster_facts(before), cluster_facts(after), setting, out);
  compare_items(other_records(*before.config), other_records(*after.config), setting, out);
  compare_facts(cgroup_facts(*before.config), cgroup_facts(*after.config), {.area = Change::Area::cgroup},
                out);
}

}  // namespace confc::diff
