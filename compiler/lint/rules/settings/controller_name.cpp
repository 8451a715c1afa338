#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool looks_like_address(std::string_view name) {
  const auto parts = split_fields(name, '.');
  const bool is_ipv4 = parts.size() == 4 && std::ranges::all_of(parts, [](std::string_view part) {
                         return parse_decimal(part).has_value();
                       });
  return is_ipv4 || std::ranges::count(name, ':') > 1;
}

bool has_sound_parentheses(std::string_view value) {
  const std::size_t close = value.find(')');
  if (value.find('(') == std::string_view::npos) return close == std::string_view::npos;
  return close == value.size() - 1;
}

void check_controller_name(const Context& context, Report& report) {
  const Settings& settings = context.config.slurm.settings;
  std::vector<const Setting*> controllers = settings.find_all("SlurmctldHost");
  for (const std::string_view name : {"ControlMachine", "BackupController"}) {
    if (settings.find("SlurmctldHost") == nullptr && settings.find(name) != nullptr)
      controllers.push_back(settings.find(name));
  }
  std::set<std::string_view> names;
  for (const Setting* setting : controllers) {
    const std::string_view name = std::string_view(setting->value).substr(0, setting->value.find('('));
    const bool takes_address = setting->name == "SlurmctldHost";
    if (takes_address && !has_sound_parentheses(setting->value)) {
      report.error(setting->value_span, stops_both,
                   "the parentheses of `SlurmctldHost` do not enclose a final address",
                   "Write `SlurmctldHost=NAME(ADDRESS)`, one controller on each line.");
    } else if (name.empty()) {
      report.error(setting->value_span, stops_slurmctld, fmt::format("`{}` names no host", setting->name),
                   "Write the controller's host name.");
    } else if (!names.insert(name).second) {
      report.error(setting->value_span, stops_both, fmt::format("`{}` is named as a controller twice", name),
                   "Delete one of the two, or name the backup here.");
    } else if (looks_like_address(name)) {
      report.warning(
          setting->value_span,
          fmt::format("`{}` must be the controller's host name, or slurmctld does not recognise itself",
                      setting->name),
          takes_address ? fmt::format("An address goes in parentheses: `SlurmctldHost=NAME({})`.", name)
                        : fmt::format("Write `SlurmctldHost=NAME({})`.", name));
    } else if (!takes_address && name.size() < setting->value.size()) {
      report.warning(setting->value_span, fmt::format("`{}` takes no address in parentheses", setting->name),
                     "Write `SlurmctldHost` in its place.");
    }
  }
}

}  // namespace

extern const Rule controller_name_rule{
    .name = "controller-name",
    .summary = "A controller is not named as Slurm needs it.",
    .explanation =
        "SlurmctldHost is the name that `hostname` prints on the controller, with its address in "
        "parentheses if the name does not resolve. A controller that is given by its address does not "
        "recognise itself. Each backup has a line of its own.",
    .bad = "SlurmctldHost=192.0.2.10\n",
    .good = "SlurmctldHost=ctl2(192.0.2.10)\n",
    .check = check_controller_name,
};

}  // namespace confc::lint
