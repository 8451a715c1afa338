#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

constexpr std::string_view prolog_key = "PrologFlags";

void check_needs_container(const Context& context, const TopLevel& top, Report& report) {
  const auto demand = [&](Span span, Stops stops, std::string_view what) -> Finding& {
    return report.error(span, stops, fmt::format("`{}` needs `PrologFlags=Contain`", what),
                        "Add `Contain` to `PrologFlags`.");
  };
  const std::string_view key = top.find("NamespaceType") != nullptr ? "NamespaceType" : "JobContainerType";
  const bool has_plugin = top.find(key) != nullptr && !top.mentions(key, "none");
  if (context.release >= Release::v25_11 ? has_plugin
                                         : context.release >= Release::v21_08 && top.mentions(key, "tmpfs")) {
    demand(top.where(key), stops_both, key);
  }
  if (context.release >= Release::v24_05 && top.mentions("SlurmctldParameters", "enable_stepmgr")) {
    demand(top.where("SlurmctldParameters", "enable_stepmgr"), stops_slurmctld, "enable_stepmgr");
  }
}

void check_prolog_flags(const Context& context, Report& report) {
  const TopLevel top(context);
  if (!top.is_sound(prolog_key)) return;
  std::string_view container;
  for (const std::string_view flag : {"RunInJob", "X11", "Contain"}) {
    if (top.has(prolog_key, flag)) container = flag;
  }
  if (container.empty()) return check_needs_container(context, top, report);

  const std::string_view tracker = top.plugin("ProctrackType");
  if (top.has(prolog_key, "NoHold")) {
    report.error(top.where(prolog_key, "NoHold"), stops_both,
                 fmt::format("`NoHold` cannot be combined with `{}`", container), "Keep one of the two.");
  } else if (top.has(prolog_key, "X11") && tracker == "linuxproc") {
    report.error(top.where(prolog_key, "X11"), stops_both, "`X11` cannot be used with proctrack/linuxproc",
                 "Set `ProctrackType=proctrack/cgroup`.");
  } else if (top.has(prolog_key, "RunInJob") && top.has(prolog_key, "Serial")) {
    report.warning(top.where(prolog_key, "Serial"), "`Serial` does not work with `RunInJob`",
                   "Keep one of the two.");
  } else if (tracker == "linuxproc" || tracker == "pgid") {
    report.warning(
        top.where(prolog_key, container),
        fmt::format("under proctrack/{}, `{}` cannot adopt SSH sessions into jobs", tracker, container),
        "Set `ProctrackType=proctrack/cgroup`.");
  }
}

}  // namespace

extern const Rule prolog_flags_rule{
    .name = "prolog-flags",
    .summary = "PrologFlags contradicts itself, or lacks `Contain` where that is needed.",
    .explanation =
        "Contain, which X11 and RunInJob imply, gives each job a container when it is allocated. Private "
        "folders and the step manager need it. It excludes NoHold, and is meant for proctrack/cgroup.",
    .bad = "NamespaceType=namespace/tmpfs\n",
    .good =
        "NamespaceType=namespace/tmpfs\n"
        "PrologFlags=Contain\n",
    .check = check_prolog_flags,
};

}  // namespace confc::lint
