#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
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

struct GresFlag {
  std::string_view name;
  Release since;
};

// A set of flags has a bit for each, in this order.
constexpr std::array<GresFlag, 10> gres_flags{{
    {"nvidia_gpu_env", Release::v21_08},
    {"amd_gpu_env", Release::v21_08},
    {"intel_gpu_env", Release::v22_05},
    {"opencl_env", Release::v21_08},
    {"no_gpu_env", Release::v21_08},
    {"all_sharing", Release::v22_05},
    {"one_sharing", Release::v22_05},
    {"CountOnly", Release::v20_11},
    {"explicit", Release::v23_02},
    {"env_uuid", Release::v26_05},
}};
constexpr unsigned vendor_flags = 0b01111;
constexpr unsigned no_env_flag = 0b10000;
constexpr unsigned all_sharing_flag = 0b100000;
constexpr unsigned default_flags = 1U << gres_flags.size();  // of a GPU line that names none

unsigned flags_of(const GresLine& line, Release release) {
  unsigned flags = 0;
  for (std::size_t i = 0; i < gres_flags.size(); ++i) {
    if (release >= gres_flags[i].since && line.has_flag(gres_flags[i].name)) flags |= 1U << i;
  }
  return flags;
}

void check_flags_of_line(const Context& context, const GresLine& line, Stops stops, Report& report) {
  const Span span = line.find("Flags")->value_span;
  if (const unsigned flags = flags_of(line, context.release);
      (flags & no_env_flag) != 0 && (flags & vendor_flags) != 0) {
    report.findings.push_back(
        gres_finding(span, stops, "`no_gpu_env` excludes the other environment flags", "Keep it or them."));
  }
  std::vector<std::string_view> known;
  for (const GresFlag& flag : gres_flags) {
    if (context.release >= flag.since) known.push_back(flag.name);
  }
  for (const std::string& flag : line.flags) {
    if (std::ranges::any_of(known, [&](std::string_view name) { return icontains(flag, name); })) continue;
    Finding& finding =
        report.warning(span, fmt::format("Slurm ignores the flag `{}`", flag), suggest_word(flag, known));
    const auto* const later = std::ranges::find(gres_flags, flag, &GresFlag::name);
    if (later != gres_flags.end()) finding.accepted_by(ReleaseSet::since(later->since));
  }
}

void check_flags_agree(const Context& context, NodeGres reader, NodeFindings& findings) {
  const Release release = context.release;
  const bool compares_every_line = release >= Release::v23_02 && release < Release::v26_05;
  const unsigned compared = release < Release::v23_02 ? vendor_flags | no_env_flag : ~all_sharing_flag;
  std::ranges::sort(reader.lines);
  const GresLine* previous = nullptr;
  unsigned previous_flags = 0;
  for (const std::uint32_t index : reader.lines) {
    const GresLine& line = context.cluster.gres().lines[index];
    const Setting* setting = line.find("Flags");
    const unsigned flags = flags_of(line, release) & compared;
    const bool follows = previous != nullptr && previous->name == line.name;
    if (setting != nullptr && (compares_every_line || (flags & (vendor_flags | no_env_flag)) != 0)) {
      if (follows && flags != previous_flags) {
        findings.add(reader.nodes,
                     gres_finding(setting->span(), gres_stops(context, reader),
                                  "these Flags differ from those of an earlier line",
                                  fmt::format("Give all `{}` lines of a node the same Flags.", line.name))
                         .with_related(previous->record->span, "That line"));
        return;
      }
      previous = &line;
      previous_flags = flags;
    } else if (line.name == "gpu" && (setting != nullptr || !follows || previous_flags == 0)) {
      previous = &line;
      previous_flags = default_flags;
    }
  }
}

void check_gres_flags(const Context& context, Report& report) {
  if (!gres_is_read(context)) return;
  const auto has_flags = [](const GresLine& line) { return line.find("Flags") != nullptr; };
  if (std::ranges::none_of(context.cluster.gres().lines, has_flags)) return;
  const std::vector<Stops> stops = gres_line_stops(context);
  for (std::size_t index = 0; index < stops.size(); ++index) {
    if (has_flags(context.cluster.gres().lines[index]))
      check_flags_of_line(context, context.cluster.gres().lines[index], stops[index], report);
  }
  NodeFindings findings;
  for (NodeGres& reader : gres_readers(context)) check_flags_agree(context, std::move(reader), findings);
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule gres_flags_rule{
    .name = "gres-flags",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The Flags of a gres.conf line are unknown or contradict each other.",
    .explanation =
        "`no_gpu_env` excludes the flags that choose a GPU's environment variables, and lines of one "
        "resource that follow each other must agree on them: put Flags on the first line, or on all. Slurm "
        "ignores a flag that it does not know.",
    .bad =
        "GresTypes=gpu\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia0 Flags=nvidia_gpu_env\n"
        "Name=gpu File=/dev/nvidia1 Flags=amd_gpu_env\n",
    .good =
        "GresTypes=gpu\n"
        "NodeName=g1 RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1] Flags=nvidia_gpu_env\n",
    .check = check_gres_flags,
};

}  // namespace confc::lint
