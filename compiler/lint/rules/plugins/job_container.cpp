#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The private folder that a BasePath may not be; empty when there is none.
std::string_view clashing_folder(std::string_view base, std::string_view folders, Release release) {
  for (const std::string_view folder : split(folders)) {
    const bool clashes = release >= Release::v23_02
                             ? folder.starts_with(base)
                             : base == folder || base.starts_with(std::string(folder) + "/");
    if (clashes && release >= Release::v21_08) return folder;
  }
  return {};
}

void check_base_path(const Context& context, const Section& section, const Record& record, Report& report) {
  const Setting* base = record.head.name == "BasePath" ? &record.head : record.settings.find("BasePath");
  if (base == nullptr || base->value.empty()) {
    if (record.damaged) return;
    report.error(record.head.span(), stops_slurmd, "the line has no `BasePath`",
                 "Give it one. A line for some nodes does not take over the BasePath of all.");
    return;
  }
  if (istarts_with(base->value, "none") && context.release >= Release::v23_11) return;
  std::string_view folders = record.settings.text("Dirs");
  if (folders.empty()) folders = section.settings.text("Dirs");
  if (folders.empty()) folders = "/tmp,/dev/shm";
  if (!base->value.starts_with('/')) {
    report.warning(base->value_span, "`BasePath` is not an absolute path, so no job can start",
                   istarts_with(base->value, "none") ? "`none` turns the plugin off only from 23.11."
                                                     : "Begin it with `/`.");
  } else if (const auto folder = clashing_folder(base->value, folders, context.release); !folder.empty()) {
    report.error(base->value_span, stops_slurmd,
                 fmt::format("`BasePath` overlaps `{}`, of which each job gets its own", folder),
                 "Choose a folder apart from those of `Dirs`, which are /tmp and /dev/shm by default.");
  }
}

void check_container_nodes(const Context& context, const Section& section, Report& report) {
  NodeLookup lookup(context);
  std::vector<bool> covered(context.cluster.nodes.size());
  bool may_cover_all = section.incomplete || !section.unknown_keys.empty() || !section.crowded.empty();
  const Record* for_some = nullptr;
  for (const Record& record : section.records) {
    if (record.head.name == "BasePath") {
      may_cover_all = true;
      if (for_some == nullptr) continue;
      report
          .warning(record.head.span(), "this `BasePath` overrides those of the NodeName lines above it",
                   "Move it above them: the last line that applies to a node counts.")
          .with_related(for_some->head.span(), "The first of them");
      continue;
    }
    if (for_some == nullptr) for_some = &record;
    const auto nodes = lookup.find(record.head.value);
    may_cover_all = may_cover_all || !nodes;
    if (!nodes) continue;
    for (const NodeId node : nodes->defined) covered[node] = true;
    if (!nodes->defined.empty()) continue;
    report.warning(record.head.value_span, "the line applies to no node of slurm.conf",
                   "Correct the names, or delete the line.");
  }
  std::vector<NodeId> bare;
  for (NodeId node = 0; !may_cover_all && node < covered.size(); ++node) {
    if (!covered[node]) bare.push_back(node);
  }
  if (bare.empty() || use_of(context.config, *find_plugin_file("job_container.conf")) != PluginUse::loaded)
    return;
  const Span start{*section.root, 0, 0};
  const std::string message = fmt::format("no line gives {} a `BasePath`", name_list(context.cluster, bare));
  if (context.release < Release::v23_11) {
    report.error(start, stops_slurmd, message, "Begin the file with a `BasePath` for all nodes.")
        .stands_alone = true;
  } else {
    report.warning(
        start, message + ", so jobs there share /tmp",
        "Begin the file with a `BasePath` for all nodes, or with `BasePath=none` if that is meant.");
  }
}

void check_job_container(const Context& context, Report& report) {
  const Section* section = plugin_section(context.config, Scope::job_container);
  if (section == nullptr) return;
  for (const Record& record : section->records) check_base_path(context, *section, record, report);
  check_container_nodes(context, *section, report);
  for (const std::string_view key : {"CloneNSScript", "CloneNSEpilog"}) {
    if (const Setting* setting = section->settings.find(key)) {
      report.warning(setting->key_span, fmt::format("Slurm ignores `{}` on a line of its own", key),
                     "Move it to the end of each BasePath or NodeName line.");
    }
  }
}

}  // namespace

extern const Rule job_container_rule{
    .name = "job-container",
    .summary = "job_container.conf gives a node no usable BasePath.",
    .explanation =
        "Each node takes the last line that applies to it, which must have a BasePath of its own, apart from "
        "the folders that jobs get in private. Until 23.02 slurmd does not start without one, and later the "
        "plugin is off on that node.",
    .bad = "NamespaceType=namespace/tmpfs\nPrologFlags=Contain\n--- job_container.conf\nBasePath=/tmp\n",
    .good =
        "NamespaceType=namespace/tmpfs\nPrologFlags=Contain\n--- job_container.conf\nBasePath=/local/jobs\n",
    .check = check_job_container,
};

}  // namespace confc::lint
