#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool is_helper_feature(std::string_view name) {
  return !is_digit(name.front()) && name.front() != '.' &&
         to_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.=") == std::string::npos;
}

// The line that first gave a feature its helper, by the feature and the line's nodes, which are empty for
// all.
using FirstHelpers = std::map<std::pair<std::string_view, std::string_view>, const Record*>;

void check_helper_line(const Context& context, const Record& record, FirstHelpers& firsts, Report& report) {
  const bool for_all = record.head.name == "Feature";
  const Setting* features = for_all ? &record.head : record.settings.find("Feature");
  if (features == nullptr) {
    if (!record.damaged) report.error(record.head.span(), stops_both, "the line has no `Feature`", "Add it.");
    return;
  }
  const std::string_view helper = record.settings.text("Helper");
  if (!helper.starts_with('/') && !record.damaged) {
    report.warning(features->span(),
                   "these features have no `Helper` with an absolute path, so no node can change them",
                   "Add `Helper=/PATH`. Only a file that the controller alone reads can do without.");
  }
  for (const std::string_view feature : split(features->value)) {
    const Span span = item_span(context.config, *features, feature);
    const std::string_view nodes = for_all ? std::string_view() : record.head.value;
    const auto global = firsts.find({feature, {}});
    const Record* own = firsts.emplace(std::pair(feature, nodes), &record).first->second;
    const Record* first = global != firsts.end() ? global->second : own;
    if (!is_helper_feature(feature)) {
      report.error(span, stops_both,
                   fmt::format("`{}` cannot be the name of a helper's feature", feature.substr(0, 80)),
                   "Use letters, digits, `_`, `.` and `=`, and begin with a letter.");
    } else if (first->settings.text("Helper") != helper && !first->damaged && !record.damaged) {
      report
          .error(span, context.release < Release::v23_02 ? stops_both : stops_slurmd,
                 fmt::format("`{}` already has another helper", feature), "Keep one of the two.")
          .with_related(first->head.span(), "The first one");
    }
  }
}

void check_feature_helpers(const Context& context, Report& report) {
  const Section* section = plugin_section(context.config, Scope::helpers);
  if (section == nullptr) return;
  FirstHelpers firsts;
  for (const Record& record : section->records) check_helper_line(context, record, firsts, report);
  if (section->incomplete || !section->unknown_keys.empty()) return;
  std::set<std::string_view> known;
  for (const auto& first : firsts) known.insert(first.first.first);
  for (const Setting* list : section->settings.find_all("MutuallyExclusive")) {
    for (const std::string_view feature : split(list->value)) {
      if (known.contains(feature)) continue;
      report.warning(item_span(context.config, *list, feature),
                     fmt::format("no line defines the feature `{}`", feature.substr(0, 80)),
                     "Correct it, or add a `Feature` line.");
    }
  }
  const auto reboots = std::ranges::find_if(section->records, [](const Record& record) {
    return !icontains(record.settings.text("Flags"), "rebootless");
  });
  if (reboots != section->records.end() && TopLevel(context).lacks("RebootProgram") &&
      use_of(context.config, *find_plugin_file("helpers.conf")) == PluginUse::loaded) {
    report.warning(reboots->head.span(),
                   "these features change with a reboot, and slurm.conf has no `RebootProgram`",
                   "Set it, or from 24.05 add `Flags=rebootless` if the helper needs no reboot.");
  }
}

}  // namespace

extern const Rule feature_helpers_rule{
    .name = "feature-helpers",
    .summary = "A feature of helpers.conf has a bad name, or cannot be changed.",
    .explanation =
        "Its name is stricter than that of other features: a dash, for one, is fatal. Each feature has one "
        "helper on a node, and takes a RebootProgram to change unless it is rebootless.",
    .bad =
        "NodeFeaturesPlugins=node_features/helpers\nRebootProgram=/sbin/reboot\n"
        "--- helpers.conf\nFeature=mig-on,mig-off Helper=/usr/local/sbin/mig\n",
    .good =
        "NodeFeaturesPlugins=node_features/helpers\nRebootProgram=/sbin/reboot\n"
        "--- helpers.conf\nFeature=mig=on,mig=off Helper=/usr/local/sbin/mig\n",
    .check = check_feature_helpers,
};

}  // namespace confc::lint
