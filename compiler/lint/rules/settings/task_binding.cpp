#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::string_view binding_key = "TaskPluginParam";

void check_binding_words(const Context& context, const Setting& setting, Report& report) {
  std::string_view unit;
  std::string_view automatic;
  for (const std::string_view word : split(setting.value)) {
    const auto is_among = [](std::string_view names, std::string_view name) {
      return std::ranges::count(split(names), to_lower(name)) > 0;
    };
    const Span span = item_span(context.config, setting, word);
    const bool is_automatic = istarts_with(word, "Autobind");
    if (!is_automatic && !is_among("none,boards,sockets,cores,threads", word)) continue;
    std::string_view& earlier = is_automatic ? automatic : unit;
    if (!earlier.empty()) {
      report.error(span, stops_both, fmt::format("`{}` and `{}` cannot be combined", earlier, word),
                   "Keep one of the two.");
    } else if (is_automatic && !is_among("none,sockets,cores,threads", word.substr(word.find('=') + 1))) {
      report.error(span, stops_both, "`Autobind` has no valid unit",
                   "Write `Autobind=` and none, sockets, cores or threads.");
    }
    earlier = word;
  }
}

void check_task_binding(const Context& context, Report& report) {
  const TopLevel top(context);
  const Setting* setting = top.find(binding_key);
  if (setting == nullptr || !top.is_sound(binding_key)) return;
  check_binding_words(context, *setting, report);
  const auto demand = [&](std::string_view option, bool is_unmet, std::string_view problem,
                          std::string_view remedy) {
    if (!is_unmet || !top.has(binding_key, option)) return;
    report.error(top.where(binding_key, option), stops_both, fmt::format("`{}` {}", option, problem),
                 std::string(remedy));
  };
  const bool lacks_cgroup = top.is_sound("TaskPlugin") && !top.has_plugin("TaskPlugin", "cgroup");
  for (const std::string_view option : {"OOMKillStep", "SlurmdSpecOverride"}) {
    demand(option, lacks_cgroup, "needs task/cgroup", "Add task/cgroup to `TaskPlugin`.");
  }
  demand("SlurmdSpecOverride", top.plugin("SelectType") == "linear", "needs select/cons_tres",
         "Set `SelectType=select/cons_tres`.");
  demand("SlurmdSpecOverride", top.has(binding_key, "SlurmdOffSpec"),
         "cannot be combined with `SlurmdOffSpec`", "Keep one of the two.");
  demand("SlurmdOffSpec", top.has_plugin("TaskPlugin", "cray_aries"), "cannot be used with task/cray_aries",
         "Delete it.");
}

}  // namespace

extern const Rule task_binding_rule{
    .name = "task-binding",
    .summary = "TaskPluginParam contradicts itself, or needs another plugin.",
    .explanation =
        "It takes at most one of None, Sockets, Cores and Threads, and at most one Autobind. OOMKillStep "
        "and SlurmdSpecOverride need task/cgroup.",
    .bad =
        "TaskPlugin=task/affinity\n"
        "TaskPluginParam=Cores,Threads\n",
    .good =
        "TaskPlugin=task/affinity\n"
        "TaskPluginParam=Cores\n",
    .check = check_task_binding,
};

}  // namespace confc::lint
