#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_preempt_mode(const Context& context, Report& report) {
  const TopLevel top(context);
  constexpr std::string_view key = "PreemptMode";
  if (!top.is_sound(key)) return;
  const bool has_gang = top.has(key, "GANG");
  const std::string_view modifier = top.has(key, "WITHIN")     ? "WITHIN"
                                    : top.has(key, "PRIORITY") ? "PRIORITY"
                                                               : "";
  std::vector<std::string_view> modes = split(top.value(key));
  std::erase_if(modes, [](std::string_view word) {
    return iequals(word, "GANG") || iequals(word, "WITHIN") || iequals(word, "PRIORITY");
  });
  const bool preempts = !modes.empty() && !top.has(key, "OFF");
  const std::string_view type = top.plugin("PreemptType");
  const Span span = top.where(top.find(key) != nullptr ? key : "PreemptType");

  if (modes.size() > 1) {
    report.error(span, stops_both, fmt::format("`{}` and `{}` cannot be combined", modes[0], modes[1]),
                 "Keep one. A partition or a QOS may have a mode of its own.");
  } else if (has_gang && !modifier.empty()) {
    report.error(span, stops_both, fmt::format("`GANG` and `{}` cannot be combined", modifier),
                 "Keep one of the two.");
  } else if (top.has(key, "SUSPEND") && !has_gang && modifier.empty()) {
    report.error(span, stops_both, "`PreemptMode=SUSPEND` needs `GANG`, which resumes the jobs",
                 type == "none" ? "Write `SUSPEND,GANG`, and set a `PreemptType`." : "Write `SUSPEND,GANG`.");
  } else if (type == "none" && (preempts || !modifier.empty())) {
    report.error(span, stops_both, fmt::format("`PreemptMode={}` needs a `PreemptType`", top.value(key)),
                 "Set `PreemptType` to preempt/partition_prio or preempt/qos, or delete the mode.");
  } else if (!type.empty() && type != "none" && !preempts) {
    report.error(span, stops_both,
                 fmt::format("`PreemptType=preempt/{}` needs a `PreemptMode` that preempts", type),
                 "Set `PreemptMode` to CANCEL, REQUEUE or SUSPEND,GANG. A partition may still say OFF.");
  }
}

}  // namespace

extern const Rule preempt_mode_rule{
    .name = "preempt-mode",
    .summary = "PreemptMode does not fit PreemptType, or contradicts itself.",
    .explanation =
        "A PreemptType needs exactly one of CANCEL, REQUEUE and SUSPEND, and each of those needs a "
        "PreemptType. SUSPEND also needs GANG, which resumes the jobs. GANG alone takes turns without "
        "preempting.",
    .bad =
        "PreemptType=preempt/partition_prio\n"
        "PreemptMode=SUSPEND\n",
    .good =
        "PreemptType=preempt/partition_prio\n"
        "PreemptMode=SUSPEND,GANG\n",
    .check = check_preempt_mode,
};

}  // namespace confc::lint
