#include <array>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void check_partition_preempt_mode(const Context& context, Report& report) {
  static constexpr std::array<std::string_view, 4> usual{"OFF", "CANCEL", "REQUEUE", "SUSPEND"};
  const PreemptPlugin plugin = context.cluster.plugins.preempt;
  const bool cluster_gang = context.cluster.flags.preempt.gang;
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "PreemptMode")) {
    const Span span = setting->value_span;
    const auto mode = parse_preempt_mode(setting->value, context.release);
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
    } else if (mode->action == PreemptAction::off || context.config.slurm.incomplete) {
      continue;
    } else if (plugin == PreemptPlugin::none) {
      report.note(span, fmt::format("`PreemptMode={}` has no effect without a PreemptType", setting->value),
                  "Set PreemptType and PreemptMode for the cluster, or leave this out.");
    } else if (mode->action == PreemptAction::suspend && !cluster_gang &&
               plugin == PreemptPlugin::partition_prio) {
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
