#include "cli/jobs/placements.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::cli {
namespace {

std::string partition_names(const Cluster& cluster, const Placement& placement) {
  std::vector<std::string> names;
  for (const std::uint32_t partition : placement.partitions)
    names.push_back(cluster.partitions[partition].name);
  return join(names);
}

std::string_view state_name(PlacementState state) {
  if (state == PlacementState::running) return "running";
  return state == PlacementState::pending ? "pending" : "rejected";
}

std::string reason_of(const Placement& placement) {
  if (placement.state == PlacementState::pending) return std::string(to_string(placement.reason));
  return placement.rejection;
}

// "gpu:v100:2", with alternatives after a slash when the nodes differ.
std::string gres_per_node(const Scheduler& scheduler, const Allocation& allocation) {
  std::vector<std::string> kinds;
  for (const NodeShare& share : allocation.nodes) {
    std::vector<std::string> items;
    for (const GresShare& gres : share.gres) {
      const auto& [name, type] = scheduler.gres_name(gres.pool);
      items.push_back(fmt::format("{}{}{}:{}", name, type.empty() ? "" : ":", type, gres.count));
    }
    std::string kind = items.empty() ? "-" : join(items);
    if (std::ranges::find(kinds, kind) == kinds.end()) kinds.push_back(std::move(kind));
  }
  return join(kinds, "/");
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json placement_json(const Scheduler& scheduler, const Placement& placement) {
  const Cluster& cluster = scheduler.cluster();
  Json nodes = Json::array();
  for (const NodeShare& share : placement.allocation.nodes) {
    const ShareText text = scheduler.describe(share);
    nodes.push_back({{"name", cluster.nodes[share.node].name},
                     {"cpus", text.cpus},
                     {"cpu_ids", text.cpu_ids},
                     {"memory", share.memory},
                     {"gres", text_or_null(text.gres)}});
  }
  return {{"state", state_name(placement.state)},
          {"partition", text_or_null(partition_names(cluster, placement))},
          {"reason", text_or_null(reason_of(placement))},
          {"time_limit", placement.time_limit == unlimited ? Json() : Json(placement.time_limit)},
          {"cpus", placement.allocation.cpus()},
          {"nodes", std::move(nodes)}};
}

}  // namespace

std::vector<std::string> placement_header() {
  return {"JOB", "PARTITION", "STATE", "CPUS", "GRES_PER_NODE", "TIME_LIMIT", "NODELIST(REASON)"};
}

Rows placement_rows(Preview& preview, std::size_t job) {
  Rows rows;
  const auto labels = preview.labels(job);
  for (const Placement& part : preview.placements(job)) {
    const bool runs = part.state == PlacementState::running;
    rows.push_back(
        {labels[rows.size()], part.partitions.empty() ? "-" : partition_names(preview.cluster(), part),
         to_upper(state_name(part.state)), runs ? std::to_string(part.allocation.cpus()) : "-",
         runs ? gres_per_node(preview.scheduler(), part.allocation) : "-",
         part.state == PlacementState::rejected ? "-" : format_minutes(part.time_limit),
         runs ? preview.cluster().fold(part.allocation.node_ids()) : fmt::format("({})", reason_of(part))});
  }
  return rows;
}

Json job_json(Preview& preview, std::size_t job, bool with_why) {
  const PreviewJob& given = preview.jobs()[job];
  const auto parts = preview.placements(job);
  Json json{{"job", job + 1},
            {"file", text_or_null(given.file)},
            {"line", given.file.empty() ? Json() : Json(given.line)},
            {"name", text_or_null(given.name)}};
  json.update(placement_json(preview.scheduler(), parts.front()));
  if (given.array && parts.front().state != PlacementState::rejected) {
    const auto labels = preview.labels(job);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      Json task{{"job", labels[part]}, {"count", parts[part].task_count}};
      task.update(placement_json(preview.scheduler(), parts[part]));
      json["tasks"].push_back(std::move(task));
    }
  }
  if (!given.warnings.empty()) json["warnings"] = given.warnings;
  if (with_why) json["why"] = preview.why(job);
  return json;
}

}  // namespace confc::cli
