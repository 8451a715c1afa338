#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/model/gres.h"
#include "compiler/model/host_names.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

std::optional<Finding> gres_file_fault(const Context& context, const GresLine& line, Stops stops) {
  const Setting* files = line.file_setting();
  if (files == nullptr) return std::nullopt;
  const Setting* several = line.find("MultipleFiles");
  const auto count = count_hosts(host_list_as_read(files->value, context.release));
  if (!count) {
    return gres_finding(files->value_span, stops,
                        fmt::format("`{}` is not a list of files: {}", files->value, count.error().cause),
                        "Write it like a host list: `/dev/nvidia[0-3]`.");
  }
  if (*count == 0) {
    return gres_finding(files->span(), stops.slurmd && line.name == "gpu" ? invalidates_node : Stops{},
                        fmt::format("{} names no file", files->name),
                        "Name the device, as in `/dev/nvidia0`.");
  }
  if (several != nullptr && several != files) {
    return gres_finding(several->span(), stops, "a line cannot have both File and MultipleFiles",
                        "Use File for one file a device, and MultipleFiles for one device with several.");
  }
  if (several != nullptr && *count < 2 && context.release >= Release::v21_08) {
    Finding finding =
        gres_finding(several->span(), stops, "MultipleFiles needs at least two files", "Use File.");
    return finding.with_fix({"Write `File`", {{several->key_span, "File"}}, true});
  }
  if (files->value.find_first_of("*?") != std::string::npos) {
    return gres_finding(files->value_span, {.slurmd = stops.slurmd},
                        "slurmd does not expand wildcards, and stops at a missing file",
                        "Use a range: `/dev/nvidia[0-3]`.");
  }
  const std::uint64_t devices = several != nullptr ? 1 : *count;
  const Setting* stated = line.find("Count");
  if (stated != nullptr && line.count != devices && !is_shared_gres(line.name)) {
    return gres_finding(
        stated->span(), stops,
        fmt::format("Count is {}, but {} names {}", line.count, files->name, counted(devices, "device")),
        "Leave Count out: Slurm counts the files.");
  }
  return std::nullopt;
}

void check_invalid_gres_line(const Context& context, Report& report) {
  if (!gres_is_read(context)) return;
  const std::vector<Stops> stops = gres_line_stops(context);
  // Where a line without Name= leaves nodes without their GPUs, gres-count reports it instead.
  std::set<std::uint32_t> of_bare_nodes;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    if (kind.find("gpu") == nullptr || !kind.auto_detect.empty() ||
        !lines_named(context, kind, "gpu").empty())
      continue;
    of_bare_nodes.insert(kind.lines.begin(), kind.lines.end());
  }
  for (std::uint32_t index = 0; index < stops.size(); ++index) {
    const GresLine& line = context.cluster.gres().lines[index];
    if (line.record->damaged) continue;
    const Setting* count = line.find("Count");
    if (count != nullptr && !parse_gres_count(count->value) && line.find("Name") != nullptr) {
      report.findings.push_back(gres_finding(count->value_span, stops[index],
                                             fmt::format("`{}` is not a count", count->value),
                                             "Write a whole number, or one such as 4G."));
    } else if (line.find("Name") != nullptr) {
      if (auto fault = gres_file_fault(context, line, stops[index]))
        report.findings.push_back(std::move(*fault));
    } else if ((line.find("AutoDetect") == nullptr || line.file_setting() != nullptr) &&
               !of_bare_nodes.contains(index)) {
      report.warning(line.record->head.span(), "this line has no Name, so Slurm ignores it",
                     "Add one, such as `Name=gpu`.");
    }
  }
}

}  // namespace

extern const Rule invalid_gres_line_rule{
    .name = "invalid-gres-line",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A line of gres.conf cannot be read.",
    .explanation =
        "A line needs a Name, unless it only sets AutoDetect. Count is a whole number with an optional "
        "suffix, and must equal the number of files, except for MPS and shards. File is one or more devices; "
        "MultipleFiles is one device that has several files.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1] Count=3\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .check = check_invalid_gres_line,
};

}  // namespace confc::lint
