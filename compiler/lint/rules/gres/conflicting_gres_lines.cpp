#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

std::optional<Finding> gres_line_conflict(const GresLine& first, const GresLine& line, Stops stops) {
  const Span span = line.record->head.span();
  const Span other = first.record->head.span();
  const bool has_file = line.file_setting() != nullptr;
  const bool file_differs = has_file != (first.file_setting() != nullptr);
  if (file_differs || line.type.empty() != first.type.empty()) {
    const std::string_view key = file_differs ? "File" : "Type";
    return gres_finding(span, stops, fmt::format("only one of two `{}` lines has a {}", line.name, key),
                        fmt::format("Give all of a node's `{}` lines a {}, or none.", line.name, key))
        .with_related(other, "The other line");
  }
  if (has_file || !line.type.empty()) return std::nullopt;
  return gres_finding(span, stops,
                      fmt::format("two lines describe `{}`, with neither File nor Type", line.name),
                      line.name == "gpu" ? "Use one line with `File=/dev/nvidia[0-1]`, or AutoDetect alone."
                                         : "Use one line with the total as its Count.")
      .with_related(other, "The other line");
}

// A device file listed twice matters only within the node's declared count, since slurmd drops the rest.
// Before 23.02 slurmd refuses it only for gpu and nic.
void check_repeated_device_files(const Context& context, const NodeGres& kind, NodeFindings& findings) {
  for (const GresResource& resource : kind.resources) {
    if (is_shared_gres(resource.name) || !gres_lines_are_known(context, kind, resource.name)) continue;
    std::set<std::string_view> files;
    for (const GresDevice& device : resource.devices) {
      if (device.file.empty() || files.insert(device.file).second) continue;
      const Setting* setting = context.cluster.gres().lines[*device.line].file_setting();
      if (setting->name == "MultipleFiles") continue;
      const bool has_plugin = resource.name == "gpu" || resource.name == "nic";
      const Stops stops =
          has_plugin ? gres_stops(context, kind) : Stops{.slurmd = context.release >= Release::v23_02};
      findings.add(kind.nodes,
                   gres_finding(setting->value_span, stops, fmt::format("`{}` is listed twice", device.file),
                                "List each device once."));
      break;
    }
  }
}

void check_conflicting_gres_lines(const Context& context, Report& report) {
  NodeFindings findings;
  for (const NodeGres& reader : gres_readers(context)) {
    std::map<std::string, const GresLine*> firsts;
    std::set<std::string> reported;
    for (const std::uint32_t index : reader.lines) {
      const GresLine& line = context.cluster.gres().lines[index];
      if (line.record->damaged || !is_listed_gres(context, line.name)) continue;
      const auto [first, is_new] = firsts.emplace(to_lower(line.name), &line);
      if (is_new || reported.contains(first->first)) continue;
      if (auto conflict = gres_line_conflict(*first->second, line, gres_stops(context, reader))) {
        findings.add(reader.nodes, std::move(*conflict));
        reported.insert(first->first);
      }
    }
  }
  for (const NodeGres& kind : context.cluster.gres().kinds)
    check_repeated_device_files(context, kind, findings);
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule conflicting_gres_lines_rule{
    .name = "conflicting-gres-lines",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "Lines of gres.conf that apply to one node do not go together.",
    .explanation =
        "For each resource of a node, either all lines have a File or none, and the same goes for Type. "
        "Lines with neither cannot be told apart, and no device file may be listed twice. A line without "
        "NodeName applies to every node.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu\n"
        "Name=gpu\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia0\n"
        "Name=gpu File=/dev/nvidia1\n",
    .check = check_conflicting_gres_lines,
};

}  // namespace confc::lint
