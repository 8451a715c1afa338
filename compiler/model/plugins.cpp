#include "compiler/model/plugins.h"

#include <initializer_list>
#include <string_view>
#include <utility>

#include "compiler/schema/choice.h"
#include "compiler/schema/key.h"

namespace confc {
namespace {

// A word without its kind, which Slurm would refuse, still shows what its author meant.
std::vector<std::string> selected_plugins(const Config& config, std::string_view key_name) {
  const Key& key = *find_key(Scope::slurm, key_name);
  const std::string_view value = config.value(key_name);
  std::vector<std::string> names;
  if (turns_plugins_off(key, value, config.release)) return names;
  for (const std::string_view word : plugin_words(key, value)) {
    std::string_view name = plugin_name(key, word, config.release);
    if (name.empty()) name = word.substr(word.find('/') + 1);
    if (!name.empty() && name != "none") names.emplace_back(name);
  }
  return names;
}

template <typename Plugin>
void select_plugin(const Config& config, std::string_view key, Plugin& plugin,
                   std::initializer_list<std::pair<std::string_view, Plugin>> known) {
  for (const std::string& selected : selected_plugins(config, key)) {
    for (const auto& [name, value] : known) {
      if (name == selected) plugin = value;
    }
  }
}

}  // namespace

Plugins resolve_plugins(const Config& config) {
  Plugins plugins{.job_submit = selected_plugins(config, "JobSubmitPlugins"),
                  .cli_filter = selected_plugins(config, "CliFilterPlugins")};
  const auto cons_res = config.release < Release::v23_11 ? SelectPlugin::cons_res : SelectPlugin::cons_tres;
  select_plugin(config, "SelectType", plugins.select,
                {{"linear", SelectPlugin::linear}, {"cons_res", cons_res}});
  select_plugin(config, "PreemptType", plugins.preempt,
                {{"partition_prio", PreemptPlugin::partition_prio}, {"qos", PreemptPlugin::qos}});
  select_plugin(config, "PriorityType", plugins.priority, {{"multifactor", PriorityPlugin::multifactor}});
  select_plugin(config, "SchedulerType", plugins.scheduler, {{"backfill", SchedulerPlugin::backfill}});
  select_plugin(config, "TopologyPlugin", plugins.topology,
                {{"tree", TopologyPlugin::tree},
                 {"block", TopologyPlugin::block},
                 {"ring", TopologyPlugin::ring},
                 {"torus3d", TopologyPlugin::torus3d},
                 {"hypercube", TopologyPlugin::hypercube},
                 {"3d_torus", TopologyPlugin::legacy_3d_torus}});
  select_plugin(config, "AuthType", plugins.auth,
                {{"munge", AuthPlugin::munge}, {"slurm", AuthPlugin::slurm}});
  select_plugin(config, "AccountingStorageType", plugins.slurmdbd, {{"slurmdbd", true}});
  return plugins;
}

}  // namespace confc
