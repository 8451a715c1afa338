#include <algorithm>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool turns_power_saving_on(const Setting* time) {
  return time != nullptr && !time->value.empty() && is_digit(time->value.front());
}

void check_cloud_node(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  const Section& slurm = context.config.slurm;
  const auto cloud = std::ranges::find(cluster.nodes, NodeState::cloud, &Node::state);
  if (cloud == cluster.nodes.end() || slurm.incomplete) return;

  const bool has_time = turns_power_saving_on(slurm.settings.find("SuspendTime")) ||
                        std::ranges::any_of(slurm.records, [](const Record& record) {
                          return turns_power_saving_on(record.settings.find("SuspendTime"));
                        });
  // With a SuspendTime, the rule power-saving reports the missing programs.
  if (has_time) return;
  const bool has_programs =
      slurm.settings.find("ResumeProgram") != nullptr && slurm.settings.find("SuspendProgram") != nullptr;
  if (has_programs && context.release >= Release::v26_05) return;
  const NodeGroup& group = cluster.groups[cloud->group];
  const Setting* state = group.settings.find("State");
  report.warning(state != nullptr ? state->span() : group.record->head.value_span,
                 fmt::format("{} is a cloud node, but power saving is off, so nothing will start it",
                             name_list(cluster, group.nodes)),
                 has_programs ? "Set SuspendTime." : "Set ResumeProgram, SuspendProgram and SuspendTime.");
}

}  // namespace

extern const Rule cloud_node_rule{
    .name = "cloud-node",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A cloud node can never be started.",
    .explanation =
        "A node with State=CLOUD begins powered down, and only power saving brings it up. That needs "
        "ResumeProgram, SuspendProgram, and a SuspendTime for the cluster, a partition or the node.",
    .bad =
        "NodeName=c[1-4] RealMemory=16000 State=CLOUD\n"
        "PartitionName=cloud Nodes=c[1-4] Default=YES\n",
    .good =
        "ResumeProgram=/usr/local/sbin/resume\n"
        "SuspendProgram=/usr/local/sbin/suspend\n"
        "SuspendTime=300\n"
        "NodeName=c[1-4] RealMemory=16000 State=CLOUD\n"
        "PartitionName=cloud Nodes=c[1-4] Default=YES\n",
    .check = check_cloud_node,
};

}  // namespace confc::lint
