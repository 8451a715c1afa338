#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_detector_name(const Context& context, const Setting& setting, Report& report) {
  if (!auto_detector(setting.value, context.release).empty()) return;
  std::vector<std::string_view> known{"nvml", "rsmi", "oneapi", "nrt", "nvidia", "full", "off"};
  std::erase_if(known, [&](std::string_view name) { return auto_detector(name, context.release).empty(); });
  Finding& finding = report.warning(
      setting.value_span,
      fmt::format("Slurm does not know `AutoDetect={}`, and detects nothing", setting.value),
      icontains(setting.value, "amd") ? "For AMD GPUs, use `rsmi`." : suggest_word(setting.value, known));
  const auto* const first = std::ranges::find_if(
      all_releases, [&](Release release) { return !auto_detector(setting.value, release).empty(); });
  if (first != all_releases.end()) finding.accepted_by(ReleaseSet::since(*first));
}

void check_one_detector(const Context& context, const NodeGres& reader, NodeFindings& findings) {
  const GresLine* first = nullptr;
  for (const std::uint32_t index : reader.lines) {
    const GresLine& line = context.cluster.gres().lines[index];
    if (line.auto_detect.empty()) continue;
    if (first == nullptr) first = &line;
    if (line.auto_detect == first->auto_detect) continue;
    findings.add(reader.nodes, gres_finding(line.find("AutoDetect")->span(), gres_stops(context, reader),
                                            fmt::format("AutoDetect is both `{}` and `{}`",
                                                        first->auto_detect, line.auto_detect),
                                            "Keep one for each node."));
    return;
  }
}

void check_cloud_detector(const Context& context, const NodeGres& kind, NodeFindings& findings) {
  if (kind.auto_detect.empty() || context.release < Release::v22_05 || !gres_stops(context, kind).slurmctld)
    return;
  const Setting* setting = context.config.gres.settings.find("AutoDetect");
  for (const std::uint32_t index : kind.lines) {
    if (!context.cluster.gres().lines[index].auto_detect.empty())
      setting = context.cluster.gres().lines[index].find("AutoDetect");
  }
  const bool is_fatal = context.release < Release::v23_11;
  Finding finding = gres_finding(
      setting->span(), {.slurmctld = is_fatal}, "AutoDetect cannot work, because they are cloud nodes",
      "Give them a NodeName line in gres.conf with `AutoDetect=off`, and list their devices.");
  if (is_fatal)
    finding.accepted_by({ReleaseSet::before(Release::v22_05).bits | ReleaseSet::since(Release::v23_11).bits});
  findings.add(kind.nodes, std::move(finding));
}

void check_gres_autodetect(const Context& context, Report& report) {
  if (!gres_is_read(context)) return;
  if (const Setting* setting = context.config.gres.settings.find("AutoDetect"))
    check_detector_name(context, *setting, report);
  for (const GresLine& line : context.cluster.gres().lines) {
    const Setting* setting = line.find("AutoDetect");
    if (setting == nullptr) continue;
    if (line.record->head.name == "NodeName") {
      check_detector_name(context, *setting, report);
    } else {
      report.warning(setting->span(), "AutoDetect is ignored on a line that begins with Name",
                     "Put it on a line of its own, or begin this one with NodeName.");
    }
  }
  NodeFindings findings;
  for (const NodeGres& reader : gres_readers(context)) check_one_detector(context, reader, findings);
  for (const NodeGres& kind : context.cluster.gres().kinds) check_cloud_detector(context, kind, findings);
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule gres_autodetect_rule{
    .name = "gres-autodetect",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "AutoDetect is unknown, misplaced or cannot run.",
    .explanation =
        "AutoDetect stands on a line of its own, or on a NodeName line for those nodes, and a node can have "
        "only one. The controller reads gres.conf for cloud nodes and cannot detect their GPUs: 22.05 and "
        "23.02 stop, and later releases log an error.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "NodeName=g1 AutoDetect=nvml\n"
        "NodeName=g1 AutoDetect=rsmi\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "AutoDetect=nvml\n",
    .check = check_gres_autodetect,
};

}  // namespace confc::lint
