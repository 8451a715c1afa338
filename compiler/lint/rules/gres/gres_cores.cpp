#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/model/gres.h"
#include "compiler/model/index_list.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The first release that refuses a list of cores which is within range.
std::optional<Release> refuses_cores(const NodeGroup& group, const std::vector<std::uint32_t>& cores) {
  // slurmd reports the real layout, which the files show only when they state it.
  if (group.settings.find("CoresPerSocket") == nullptr) return std::nullopt;
  std::map<std::uint32_t, std::uint32_t> by_socket;
  for (const std::uint32_t core : cores) ++by_socket[core / group.cores_per_socket];
  for (const auto& [socket, count] : by_socket) {
    if (count != group.cores_per_socket) return Release::v24_11;
  }
  if (by_socket.size() > 1 && by_socket.size() < group.sockets) return Release::v25_11;
  return std::nullopt;
}

Finding cores_out_of_range(const NodeGroup& group, const Setting& setting, const IndexList& list) {
  const std::uint64_t cores = std::uint64_t{group.sockets} * group.cores_per_socket;
  Finding finding = gres_finding(
      setting.value_span, {},
      fmt::format("the cores are 0-{}, but {} goes up to {}", cores - 1, setting.name, list.highest),
      "List the cores of the device's socket, counted from 0.");
  std::vector<std::uint32_t> within = list.indices;
  std::erase_if(within, [&](std::uint32_t core) { return core >= cores; });
  if (list.highest < cores * group.threads_per_core && !within.empty() && !refuses_cores(group, within)) {
    const std::string meant = format_index_list(within);
    finding.remedy =
        fmt::format("The higher ones look like thread numbers. Use `{}={}`.", setting.name, meant);
    finding.with_fix({fmt::format("Write `{}`", meant), {replace_value(setting, meant)}, false});
  }
  return finding;
}

std::optional<Finding> cores_fault(const Context& context, const NodeGres& kind, const GresLine& line) {
  const NodeGroup& group = context.cluster.groups[kind.group];
  const Setting& setting = *line.cores_setting();
  const IndexList list = parse_index_list(setting.value);
  const bool out_of_range = list.highest >= std::uint64_t{group.sockets} * group.cores_per_socket;
  const auto refused_since = out_of_range ? Release::v24_11 : refuses_cores(group, list.indices);
  const bool is_refused = refused_since && context.release >= *refused_since && !line.files.empty();

  Finding finding;
  if (out_of_range) {
    finding = cores_out_of_range(group, setting, list);
  } else if (!list.well_formed) {
    finding =
        gres_finding(setting.value_span, {}, fmt::format("`{}` is not a list of core numbers", setting.value),
                     "Write ranges such as `0-7`.");
  } else if (is_refused) {
    finding = gres_finding(
        setting.value_span, {},
        fmt::format("`{}={}` is not one whole socket of {}", setting.name, setting.value,
                    counted(group.cores_per_socket, "core")),
        fmt::format("List all cores of the device's socket, such as `0-{}`.", group.cores_per_socket - 1));
  } else {
    return std::nullopt;
  }

  if (list.highest >= group.cpus && gres_stops(context, kind).slurmctld) {
    make_error(finding, stops_slurmctld);
  } else if (is_refused) {
    make_error(finding, invalidates_node).accepted_by(ReleaseSet::before(*refused_since));
  }
  return finding;
}

void check_gres_cores(const Context& context, Report& report) {
  NodeFindings findings;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    if (context.cluster.groups[kind.group].record->damaged) continue;
    for (const GresResource& resource : kind.resources) {
      bool some_have_cores = false;
      for (const GresMatch& match : resource.matches) {
        if (!match.line) continue;
        const GresLine& line = context.cluster.gres().lines[*match.line];
        if (line.cores_setting() != nullptr) {
          some_have_cores = true;
          if (auto fault = cores_fault(context, kind, line)) findings.add(kind.nodes, std::move(*fault));
        } else if (std::exchange(some_have_cores, false) && !line.record->damaged &&
                   kind.auto_detect.empty()) {
          findings.add(kind.nodes, gres_finding(line.record->head.span(), {},
                                                fmt::format("only some `{}` lines have Cores", resource.name),
                                                "Give all of them Cores, or none."));
        }
      }
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule gres_cores_rule{
    .name = "gres-cores",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A device's Cores are not whole sockets of its node.",
    .explanation =
        "Cores counts Slurm's cores from 0, not the operating system's threads. From 24.11 a node registers "
        "as invalid when they run past its last core or cover part of a socket, and from 25.11 also when "
        "they span some but not all sockets. Earlier releases drop a list that is out of range. Sockets are "
        "checked only where slurm.conf gives CoresPerSocket.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g1 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=60000 Gres=gpu:1\n"
        "--- gres.conf\n"
        "NodeName=g1 Name=gpu File=/dev/nvidia0 Cores=0-7,16-23\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g1 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=60000 Gres=gpu:1\n"
        "--- gres.conf\n"
        "NodeName=g1 Name=gpu File=/dev/nvidia0 Cores=0-7\n",
    .check = check_gres_cores,
};

}  // namespace confc::lint
