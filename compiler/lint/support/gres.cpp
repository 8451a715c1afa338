#include "compiler/lint/support/gres.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/source/text.h"

namespace confc::lint {

bool gres_is_read(const Context& context) {
  return !context.config.slurm.root || !context.cluster.gres().types.empty();
}

bool is_listed_gres(const Context& context, std::string_view name) {
  if (!context.config.slurm.root) return !name.empty();
  return std::ranges::any_of(context.cluster.gres().types,
                             [&](const std::string& type) { return iequals(type, name); });
}

Stops gres_stops(const Context& context, const NodeGres& kind) {
  const auto is_cloud = [&](NodeId node) { return context.cluster.nodes[node].state == NodeState::cloud; };
  return std::ranges::any_of(kind.nodes, is_cloud) ? stops_both : stops_slurmd;
}

std::vector<Stops> gres_line_stops(const Context& context) {
  std::vector<Stops> stops(context.cluster.gres().lines.size(),
                           context.config.slurm.root ? Stops() : stops_slurmd);
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    const Stops own = gres_stops(context, kind);
    for (const std::uint32_t line : kind.lines) {
      if (!stops[line].slurmctld) stops[line] = own;
    }
  }
  return stops;
}

Span declared_gres_span(const Context& context, const NodeGres& kind) {
  return context.cluster.groups[kind.group].settings.find("Gres")->value_span;
}

Finding gres_finding(Span span, Stops stops, std::string message, std::string remedy) {
  return {.severity = stops.slurmd || stops.slurmctld ? Severity::error : Severity::warning,
          .span = span,
          .stops = stops,
          .message = std::move(message),
          .remedy = std::move(remedy)};
}

std::vector<NodeGres> gres_readers(const Context& context) {
  std::vector<NodeGres> readers;
  if (!gres_is_read(context)) return readers;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    if (kind.lines.size() > 1)
      readers.push_back({.group = kind.group, .nodes = kind.nodes, .lines = kind.lines});
  }
  if (context.config.slurm.root) return readers;

  std::map<std::string_view, std::vector<std::uint32_t>> by_nodes;
  for (std::uint32_t index = 0; index < context.cluster.gres().lines.size(); ++index) {
    const Setting& head = context.cluster.gres().lines[index].record->head;
    by_nodes[head.name == "NodeName" ? std::string_view(head.value) : ""].push_back(index);
  }
  for (auto& [nodes, lines] : by_nodes) readers.push_back({.lines = std::move(lines)});
  return readers;
}

std::vector<const GresLine*> lines_named(const Context& context, const NodeGres& kind,
                                         std::string_view name) {
  std::vector<const GresLine*> lines;
  for (const std::uint32_t index : kind.lines) {
    if (iequals(context.cluster.gres().lines[index].name, name))
      lines.push_back(&context.cluster.gres().lines[index]);
  }
  return lines;
}

bool gres_lines_are_known(const Context& context, const NodeGres& kind, std::string_view name) {
  if (context.config.gres.incomplete) return false;
  for (const std::uint32_t index : kind.lines) {
    if (context.cluster.gres().lines[index].record->damaged) return false;
  }
  const std::vector<const GresLine*> lines = lines_named(context, kind, name);
  return std::ranges::all_of(lines, [&](const GresLine* line) {
    const bool has_file = line->file_setting() != nullptr;
    const Setting* count = line->find("Count");
    const bool alike = has_file == (lines.front()->file_setting() != nullptr) &&
                       line->type.empty() == lines.front()->type.empty() &&
                       (has_file || !line->type.empty() || lines.size() == 1);
    const bool counts_files =
        !has_file || (!line->files.empty() && (is_shared_gres(name) || line->count == line->files.size()));
    return alike && counts_files && (count == nullptr || parse_gres_count(count->value));
  });
}

}  // namespace confc::lint
