#include <array>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/model/states.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::array<std::string_view, 6> usual_node_states{"UNKNOWN", "DOWN",   "DRAIN",
                                                            "FAIL",    "FUTURE", "CLOUD"};

bool is_node_state(std::string_view text, Release release) {
  return parse_node_state(text, release).has_value();
}

void check_invalid_node_state(const Context& context, Report& report) {
  for (const Setting* setting : settings_in_use(context.cluster.groups, "State")) {
    if (is_node_state(setting->value, context.release)) continue;
    Finding& finding = report.error(setting->value_span, stops_both,
                                    fmt::format("`{}` is not a state of nodes", setting->value),
                                    suggest_word(setting->value, usual_node_states));
    if (iequals(setting->value, "UP")) {
      finding.remedy = "Use UNKNOWN: the node is up once it registers.";
      finding.with_fix({"Write `UNKNOWN`", {replace_value(*setting, "UNKNOWN")}, true});
    } else if (is_node_state(setting->value, newest_release)) {
      finding.accepted_by(ReleaseSet::since(Release::v25_05));
    } else {
      spelling_fix(finding, *setting, usual_node_states);
    }
  }
  for (const Record& record : context.config.slurm.records) {
    const Setting* setting = record.scope == Scope::down_nodes ? record.settings.find("State") : nullptr;
    if (setting == nullptr || is_node_state(setting->value, context.release)) continue;
    spelling_fix(report.warning(setting->value_span,
                                fmt::format("`{}` is not a state of nodes, so these nodes stay in service",
                                            setting->value),
                                suggest_word(setting->value, usual_node_states)),
                 *setting, usual_node_states);
  }
}

}  // namespace

extern const Rule invalid_node_state_rule{
    .name = "invalid-node-state",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A node's State is not one that Slurm knows.",
    .explanation =
        "On a NodeName line an unknown state stops the daemons; on a DownNodes line Slurm skips the line. A "
        "working node needs no State: it is UNKNOWN until it registers. UP is a state of partitions, not of "
        "nodes.",
    .bad = "NodeName=n1 RealMemory=16000 State=UP\n",
    .good = "NodeName=n1 RealMemory=16000 State=DRAIN Reason=\"bad fan\"\n",
    .check = check_invalid_node_state,
};

}  // namespace confc::lint
