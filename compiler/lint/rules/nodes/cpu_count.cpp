#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

std::string cpu_count_remedy(const NodeGroup& group, std::uint64_t cpus) {
  const std::uint64_t per_socket = std::uint64_t{group.cores_per_socket} * group.threads_per_core;
  const std::uint64_t threads = std::uint64_t{group.sockets} * group.threads_per_core;
  std::string guess;
  if (group.settings.find("CoresPerSocket") == nullptr && cpus % threads == 0) {
    guess = fmt::format("Did you mean `CoresPerSocket={}`? ", cpus / threads);
  } else if (group.threads_per_core == 1 && cpus == 2 * per_socket * group.sockets) {
    guess = "Did you mean `ThreadsPerCore=2`? ";
  } else if (cpus % per_socket == 0) {
    guess = fmt::format("Did you mean {}? ", counted(cpus / per_socket, "socket"));
  }
  return guess + "`slurmd -C` on the node prints the right values.";
}

void check_cpu_count(const Context& context, Report& report) {
  const bool refuses_socket_count =
      context.release < Release::v23_02 && context.cluster.plugins.select != SelectPlugin::linear;
  NodeFindings findings;
  for (const NodeGroup& group : context.cluster.groups) {
    const Setting* setting = group.settings.find("CPUs");
    const std::uint64_t cpus = group.settings.number("CPUs").value_or(0);
    const std::uint64_t cores = std::uint64_t{group.sockets} * group.cores_per_socket;
    const std::uint64_t threads = cores * group.threads_per_core;
    if (cpus == 0 || cpus == cores || cpus == threads || group.record->damaged) continue;

    const std::string layout =
        fmt::format("`CPUs={}` does not fit {} x {} x {}", setting->value, counted(group.sockets, "socket"),
                    counted(group.cores_per_socket, "core"), counted(group.threads_per_core, "thread"));
    Finding finding{
        .severity = Severity::warning, .span = setting->span(), .remedy = cpu_count_remedy(group, cpus)};
    if (cpus != group.sockets) {
      finding.message = fmt::format("{}; Slurm will use {}", layout, counted(group.cpus, "CPU"));
    } else if (refuses_socket_count) {
      finding.message = layout;
      make_error(finding, stops_slurmctld).accepted_by(ReleaseSet::since(Release::v23_02));
    } else {
      finding.message =
          fmt::format("`CPUs={}` counts sockets, not the {}", setting->value, counted(cores, "core"));
      finding.remedy = "Leave CPUs out, unless jobs should see one CPU for each socket.";
    }
    findings.add(group.nodes, std::move(finding));
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule cpu_count_rule{
    .name = "cpu-count",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A node's CPUs do not follow from its sockets, cores and threads.",
    .explanation =
        "CPUs must be the number of cores or the number of threads. Given any other number, Slurm logs an "
        "error and uses sockets x cores x threads, so a missing Sockets can shrink a node. The number of "
        "sockets is allowed too, but up to 22.05 select/cons_res and select/cons_tres then stop the "
        "controller.",
    .bad = "NodeName=w[1-2] CPUs=96 Sockets=1 CoresPerSocket=24 ThreadsPerCore=2 RealMemory=190000\n",
    .good = "NodeName=w[1-2] CPUs=96 Sockets=2 CoresPerSocket=24 ThreadsPerCore=2 RealMemory=190000\n",
    .check = check_cpu_count,
};

}  // namespace confc::lint
