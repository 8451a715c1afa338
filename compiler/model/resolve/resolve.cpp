#include <algorithm>
#include <array>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/model/resolve/steps.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

// Between a key and its alias, Slurm does not take the later one. CPUs beats Procs, and OverSubscribe beats
// Shared, even from a DEFAULT line.
bool outranks(const Setting& earlier, const Setting& later, bool from_default) {
  if (earlier.key == later.key) return false;
  if (earlier.name == "Features") return earlier.key->name == "Feature" && !from_default;
  return earlier.key->name == earlier.name;
}

void overlay(EffectiveSettings& effective, const Record& record) {
  const bool is_default = record.is_default();
  effective.all.reserve(effective.all.size() + record.settings.all.size());
  for (const Setting& setting : record.settings.all) {
    if (is_default && !is_inherited(record.scope, setting.name)) continue;
    const auto earlier = std::ranges::find(effective.all, setting.name, &Setting::name);
    if (earlier == effective.all.end()) {
      effective.all.push_back(&setting);
      continue;
    }
    const bool same_line =
        (*earlier)->key_span.file == record.span.file && (*earlier)->key_span.begin >= record.span.begin;
    if (!outranks(**earlier, setting, !is_default && !same_line)) *earlier = &setting;
  }
}

std::vector<Controller> controllers_of(const Settings& settings) {
  std::vector<Controller> controllers;
  for (const Setting* host : settings.find_all("SlurmctldHost")) {
    const auto parts = split(host->value, "()");
    if (!parts.empty()) controllers.push_back({std::string(parts.front()), std::string(parts.back()), host});
  }
  if (!controllers.empty()) return controllers;
  for (const auto& [name_key, address_key] :
       {std::pair{"ControlMachine", "ControlAddr"}, {"BackupController", "BackupAddr"}}) {
    const Setting* host = settings.find(name_key);
    if (host == nullptr) break;
    const std::string_view address = settings.text(address_key);
    controllers.push_back({host->value, address.empty() ? host->value : std::string(address), host});
  }
  return controllers;
}

}  // namespace

bool is_inherited(Scope scope, std::string_view key) {
  static constexpr std::array<std::string_view, 6> of_partition_only{
      "DisableRootJobs", "ExclusiveTopo",        "ExclusiveUser",
      "PowerDownOnIdle", "SelectTypeParameters", "SuspendTime"};
  static constexpr std::array<std::string_view, 4> of_node_only{"BcastAddr", "GresConf", "NodeAddr",
                                                                "NodeHostname"};
  return scope == Scope::partition ? std::ranges::count(of_partition_only, key) == 0
                                   : std::ranges::count(of_node_only, key) == 0;
}

std::vector<EffectiveRecord> effective_records(const Section& section, Scope scope) {
  std::vector<EffectiveRecord> records;
  EffectiveSettings defaults;
  for (const Record& record : section.records) {
    if (record.scope != scope) continue;
    if (!record.is_default()) records.push_back({&record, defaults});
    overlay(record.is_default() ? defaults : records.back().settings, record);
  }
  return records;
}

Cluster resolve(Config config) {
  Cluster cluster;
  cluster.config = std::make_shared<Config>(std::move(config));  // not const, for forget_gres_lines()
  cluster.plugins = resolve_plugins(*cluster.config);
  cluster.flags = resolve_flags(*cluster.config, cluster.plugins);
  cluster.controllers = controllers_of(cluster.config->slurm.settings);
  resolve_nodes(cluster);
  resolve_partitions(cluster);
  if (const auto& file = cluster.config->accounts_file) cluster.accounting = {file, &file->accounting};
  if (const auto& file = cluster.config->reservations_file)
    cluster.reservations = {file, &file->reservations};
  return cluster;
}

}  // namespace confc
