#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

const Key& key_that_loads(std::string_view plugin) {
  for (const std::string_view name : {"AcctGatherEnergyType", "AcctGatherInterconnectType"}) {
    if (const Key* key = find_key(Scope::slurm, name); find_choice(*key, plugin) != nullptr) return *key;
  }
  return *find_key(Scope::slurm, "AcctGatherProfileType");
}

// One finding for each plugin that is missing, at the first of its keys.
void check_keys_have_plugins(const TopLevel& top, const Section& section, Report& report) {
  std::set<std::string_view> reported;
  for (const Setting& setting : section.settings.all) {
    const auto plugins = split(setting.key->plugins);
    const Key& loader = key_that_loads(plugins.front());
    const auto is_loaded = [&](std::string_view plugin) { return top.has_plugin(loader.name, plugin); };
    if (!top.is_sound(loader.name) || std::ranges::any_of(plugins, is_loaded) ||
        !reported.insert(plugins.front()).second)
      continue;
    const std::string plugin = spell_plugin(loader, plugins.front());
    report.error(
        setting.key_span, stops_both,
        fmt::format("`{}` belongs to {}, which slurm.conf does not load", setting.key->name, plugin),
        fmt::format("Set {}={} in slurm.conf, or delete all of that plugin's keys.", loader.name, plugin));
  }
}

void check_profile_settings(const Context& context, const TopLevel& gather, Report& report) {
  const std::string_view profiler = TopLevel(context).plugin("AcctGatherProfileType");
  const auto require = [&](bool applies, std::string_view key) {
    if (!applies || !gather.lacks(key)) return;
    report.error(gather.where(key), stops_both,
                 fmt::format("acct_gather_profile/{} needs `{}`", profiler, key),
                 "Add it to acct_gather.conf.");
  };
  require(profiler == "hdf5", "ProfileHDF5Dir");
  require(profiler == "influxdb", "ProfileInfluxDBHost");
  require(profiler == "influxdb", "ProfileInfluxDBDatabase");
  require(profiler == "influxdb" && context.release < Release::v26_05, "ProfileInfluxDBRTPolicy");
  if (gather.find("ProfileInfluxDBPass") != nullptr && gather.lacks("ProfileInfluxDBUser")) {
    report.error(gather.find("ProfileInfluxDBPass")->key_span, stops_both,
                 "`ProfileInfluxDBPass` needs `ProfileInfluxDBUser`",
                 "Add the user, or delete the password.");
  }
  if (gather.find("ProfileInfluxDBExtraTags") != nullptr && gather.lacks("ProfileInfluxDBFlags")) {
    report.error(gather.where("ProfileInfluxDBExtraTags"), stops_both,
                 "`ProfileInfluxDBExtraTags` needs `ProfileInfluxDBFlags=grouped_fields`",
                 "Add that, or delete the tags.");
  }
}

// Slurm searches the value for these words. The manual's `Filesystem` is not among them.
void check_profile_kinds(const Context& context, const Setting& setting, Report& report) {
  const auto is_known = [](std::string_view word) {
    return std::ranges::any_of(split("none,all,energy,task,lustre,network"),
                               [&](std::string_view kind) { return icontains(word, kind); });
  };
  const std::string remedy = "Write All, None, or some of Energy, Lustre, Network and Task.";
  if (!is_known(setting.value)) {
    report.error(setting.value_span, stops_both,
                 fmt::format("`{}` names nothing that Slurm can profile", setting.name), remedy);
    return;
  }
  const auto words = split(setting.value);
  for (const std::string_view word : words) {
    const Span span = item_span(context.config, setting, word);
    if (!is_known(word)) {
      report.warning(span, fmt::format("Slurm ignores `{}` in `{}`", word.substr(0, 80), setting.name),
                     remedy);
    } else if (words.size() > 1 && (iequals(word, "None") || iequals(word, "All"))) {
      report.warning(span, fmt::format("`{}` overrides the other words", word), remedy);
    }
  }
}

bool are_power_sensors(std::string_view value) {
  bool has_node = false;
  for (const std::string_view group : split(value, ";")) {
    const std::size_t sign = group.find('=');
    if (sign == 0 || sign == std::string_view::npos) return false;
    has_node = has_node || iequals(group.substr(0, sign), "Node");
    for (const std::string_view sensor : split(group.substr(sign + 1))) {
      if (sensor != "DCMI" && sensor != "DCMI_ENHANCED" && !parse_decimal(sensor)) return false;
    }
  }
  return has_node;
}

void check_acct_gather(const Context& context, Report& report) {
  const Section* section = plugin_section(context.config, Scope::acct_gather);
  if (section == nullptr) return;
  const TopLevel gather(context.config, *section);
  check_keys_have_plugins(TopLevel(context), *section, report);
  check_profile_settings(context, gather, report);
  for (const std::string_view key : {"ProfileHDF5Default", "ProfileInfluxDBDefault"}) {
    if (const Setting* setting = gather.find(key)) check_profile_kinds(context, *setting, report);
  }
  if (const std::string_view sensors = gather.value("EnergyIPMIPowerSensors");
      !sensors.empty() && !are_power_sensors(sensors)) {
    Finding& finding = report.error(gather.where("EnergyIPMIPowerSensors"), stops_slurmd,
                                    "`EnergyIPMIPowerSensors` is malformed, or lacks the label `Node`",
                                    "Write it like `Node=16,19;Socket0=16`.");
    if (context.release < Release::v23_02) {
      finding.severity = Severity::warning;
      finding.stops = {};
    }
  }
}

}  // namespace

extern const Rule acct_gather_rule{
    .name = "acct-gather",
    .summary = "acct_gather.conf does not fit the plugins that slurm.conf loads.",
    .explanation =
        "Slurm knows a key of acct_gather.conf only while its plugin is loaded, and any other key is fatal. "
        "The HDF5 and InfluxDB plugins in turn do not start without the keys that say where profiles go.",
    .bad = "--- acct_gather.conf\nEnergyIPMIFrequency=60\n",
    .good = "AcctGatherEnergyType=acct_gather_energy/ipmi\n--- acct_gather.conf\nEnergyIPMIFrequency=60\n",
    .check = check_acct_gather,
};

}  // namespace confc::lint
