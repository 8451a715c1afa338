#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

struct PartitionPreemption {
  std::string action;  // empty when the value has only modifiers
  bool gang = false;
};

std::optional<PartitionPreemption> read_partition_preemption(std::string_view value, Release release) {
  static constexpr std::array<std::string_view, 6> actions{"OFF",     "CLUSTER", "CANCEL",
                                                           "REQUEUE", "ON",      "SUSPEND"};
  PartitionPreemption mode;
  bool excludes_gang = false;
  for (const std::string_view item : split(value)) {
    std::string word = to_upper(item);
    if (word == "GANG") {
      mode.gang = true;
    } else if ((word == "WITHIN" && release >= Release::v22_05) ||
               (word == "PRIORITY" && release >= Release::v25_05)) {
      excludes_gang = true;
    } else if (mode.action.empty() && std::ranges::count(actions, word) > 0) {
      mode.action = word == "ON" ? "SUSPEND" : std::move(word);
    } else {
      return std::nullopt;
    }
  }
  return mode.gang && excludes_gang ? std::nullopt : std::optional(mode);
}

void check_partition_preempt_mode(const Context& context, Report& report) {
  static constexpr std::array<std::string_view, 4> usual{"OFF", "CANCEL", "REQUEUE", "SUSPEND"};
  const bool preempts =
      !context.config.value("PreemptType").empty() && !uses_plugin(context, "PreemptType", "none");
  const bool cluster_gang = context.config.option("PreemptMode", "GANG").has_value();
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "PreemptMode")) {
    const Span span = setting->value_span;
    const auto mode = read_partition_preemption(setting->value, context.release);
    if (!mode) {
      Finding& finding = report.warning(span, fmt::format("`{}` is not a PreemptMode", setting->value),
                                        suggest_word(setting->value, usual));
      spelling_fix(finding, *setting, usual);
      if (context.release < Release::v24_11) {
        make_error(finding, stops_both);
      }
    } else if (mode->gang) {
      Finding& finding = report.warning(span, "GANG has no effect on a partition",
                                        "Put it in the cluster's PreemptMode only.");
      if (cluster_gang && context.release < Release::v24_11) finding.severity = Severity::note;
    } else if (mode->action.empty() || mode->action == "OFF" || mode->action == "CLUSTER" ||
               context.config.slurm.incomplete) {
      continue;
    } else if (!preempts) {
      report.note(span, fmt::format("`PreemptMode={}` has no effect without a PreemptType", setting->value),
                  "Set PreemptType and PreemptMode for the cluster, or leave this out.");
    } else if (mode->action == "SUSPEND" && !cluster_gang &&
               uses_plugin(context, "PreemptType", "partition_prio")) {
      report.warning(span, "without GANG in the cluster's PreemptMode, nothing resumes a suspended job",
                     "Add GANG to the cluster's PreemptMode, or use REQUEUE here.");
    }
  }
}

}  // namespace

extern const Rule partition_preempt_mode_rule{
    .name = "partition-preempt-mode",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A partition's PreemptMode is unknown, or cannot take effect.",
    .explanation =
        "A partition takes one of OFF, CANCEL, REQUEUE and SUSPEND. Up to 24.05 another word stops the "
        "daemons; later releases log an error about GANG and go on with a mode that nobody chose. GANG "
        "belongs to the cluster's PreemptMode, SUSPEND needs it there, and nothing is preempted without a "
        "PreemptType.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES PreemptMode=KILL\n",
    .good =
        "PreemptType=preempt/partition_prio\n"
        "PreemptMode=REQUEUE\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES PreemptMode=CANCEL\n",
    .example_release = Release::v24_05,
    .check = check_partition_preempt_mode,
};

}  // namespace confc::lint
