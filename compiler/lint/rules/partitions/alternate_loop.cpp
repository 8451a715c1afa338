#include <optional>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

using Links = std::vector<std::optional<std::size_t>>;  // each partition's Alternate

// What remains when the partitions that nothing leads to are taken away, again and again.
std::vector<bool> in_loops(const Links& links) {
  std::vector<std::size_t> incoming(links.size());
  for (const auto& link : links) {
    if (link) ++incoming[*link];
  }
  std::vector<bool> remains(links.size(), true);
  for (std::size_t start = 0; start < links.size(); ++start) {
    for (std::optional at = start; at && remains[*at] && incoming[*at] == 0;) {
      remains[*at] = false;
      at = links[*at];
      if (at) --incoming[*at];
    }
  }
  return remains;
}

void check_alternate_loop(const Context& context, Report& report) {
  const std::vector<Partition>& partitions = context.cluster.partitions;
  Links links;
  Links followed;  // those that Slurm follows with the states as written
  for (const Partition& partition : partitions) {
    const std::string_view name = partition.settings.text("Alternate");
    const Partition* alternate = name.empty() ? nullptr : context.cluster.find_partition(name);
    links.push_back(alternate != nullptr ? std::optional<std::size_t>(alternate - partitions.data())
                                         : std::nullopt);
    followed.push_back(accepts_jobs(partition.state) ? std::nullopt : links.back());
  }
  const std::vector<bool> looping = in_loops(links);
  const std::vector<bool> looping_now = in_loops(followed);
  for (std::size_t i = 0; i < partitions.size(); ++i) {
    const std::optional<std::size_t> next = links[i];
    if (!next || looping[i] || !looping[*next]) continue;
    const bool hangs = followed[i] && looping_now[*next];
    const Partition& entry = partitions[*next];
    Finding& finding = report.warning(
        partitions[i].record->head.value_span,
        fmt::format("a job for `{}` hangs slurmctld{}, as the alternates of `{}` form a loop",
                    partitions[i].name, hangs ? "" : " once these partitions are drained", entry.name),
        fmt::format("Give `{}` no Alternate, or one that does not lead back to it.", entry.name));
    finding.with_related(entry.settings.find("Alternate")->value_span, "The start of the loop");
  }
}

}  // namespace

extern const Rule alternate_loop_rule{
    .name = "alternate-loop",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A partition's Alternate leads into a loop of other partitions.",
    .explanation =
        "While a partition is DRAIN or INACTIVE, slurmctld follows the alternates until one takes jobs. It "
        "notices a loop only if that returns to the job's own partition. Otherwise it never stops, and "
        "answers nobody.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=DEFAULT Alternate=spare State=DRAIN\n"
        "PartitionName=batch Nodes=n[1-3] Default=YES\n"
        "PartitionName=spare Nodes=n4\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=DEFAULT State=DRAIN\n"
        "PartitionName=batch Nodes=n[1-3] Default=YES Alternate=spare\n"
        "PartitionName=spare Nodes=n4\n",
    .check = check_alternate_loop,
};

}  // namespace confc::lint
