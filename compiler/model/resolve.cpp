#include <algorithm>
#include <utility>

#include "compiler/model/resolve_steps.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

void overlay(EffectiveSettings& effective, const Settings& own) {
  effective.all.reserve(effective.all.size() + own.all.size());
  for (const Setting& setting : own.all) {
    const auto earlier = std::ranges::find(effective.all, setting.name, &Setting::name);
    if (earlier == effective.all.end()) {
      effective.all.push_back(&setting);
    } else {
      *earlier = &setting;
    }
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

std::vector<EffectiveRecord> effective_records(const Section& section, Scope scope) {
  std::vector<EffectiveRecord> records;
  EffectiveSettings defaults;
  for (const Record& record : section.records) {
    if (record.scope != scope) continue;
    if (!record.is_default()) records.push_back({&record, defaults});
    overlay(record.is_default() ? defaults : records.back().settings, record.settings);
  }
  return records;
}

Cluster resolve(Config config) {
  Cluster cluster{.config = std::make_shared<const Config>(std::move(config))};
  cluster.controllers = controllers_of(cluster.config->slurm.settings);
  resolve_nodes(cluster);
  resolve_partitions(cluster);
  return cluster;
}

}  // namespace confc
