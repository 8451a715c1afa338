#include "cli/jobs/placements.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/parallel.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

std::string partition_names(const Cluster& cluster, const Placement& placement) {
  if (placement.partitions.size() == 1) return cluster.partitions[placement.partitions.front()].name;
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
  if (placement.state == PlacementState::pending) return placement.reason_text;
  return placement.rejection;
}

// "gpu:v100:2", with alternatives after a slash when the nodes differ.
std::string gres_per_node(const Scheduler& scheduler, const Allocation& allocation) {
  if (std::ranges::all_of(allocation.nodes, [](const NodeShare& share) { return share.gres.empty(); }))
    return "-";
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

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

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
          {"account", text_or_null(placement.account)},
          {"qos", text_or_null(placement.qos)},
          {"priority", placement.priority ? Json(*placement.priority) : Json()},
          {"cpus", placement.allocation.cpus()},
          {"nodes", std::move(nodes)}};
}

bool is_heterogeneous(const std::vector<Placement>& parts) { return parts.back().component > 0; }

// Components are "7+0" and "7+1", as in squeue.
std::vector<std::string> labels_of(const Preview& preview, std::size_t job,
                                   const std::vector<Placement>& parts) {
  if (!is_heterogeneous(parts)) return preview.labels(job);
  std::vector<std::string> labels;
  for (const Placement& part : parts) labels.push_back(fmt::format("{}+{}", job + 1, part.component));
  return labels;
}

Rows rows_of(const Preview& preview, std::size_t job, const std::vector<Placement>& parts) {
  Rows rows;
  const auto labels = labels_of(preview, job, parts);
  for (const Placement& part : parts) {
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

}  // namespace

std::vector<std::string> placement_header() {
  return {"JOB", "PARTITION", "STATE", "CPUS", "GRES_PER_NODE", "TIME_LIMIT", "NODELIST(REASON)"};
}

Rows placement_rows(Preview& preview, std::size_t job) {
  return rows_of(preview, job, preview.placements(job));
}

Rows noted_placement_rows(Preview& preview, std::size_t job) {
  const std::vector<Placement> parts = preview.placements(job);
  Rows rows = rows_of(preview, job, parts);
  std::vector<std::string> notes;
  if (const Doubts* doubts = preview.jobs()[job].doubts; doubts && !doubts->empty())
    notes.push_back("uncertain: " + join(*doubts, "; "));
  if (const auto& assumed = parts.front().assumptions; !assumed.empty())
    notes.push_back("assumed: " + join(assumed, "; "));
  if (notes.empty()) return rows;
  rows.front().push_back(join(notes, "; "));
  for (std::size_t at = 1; at < rows.size(); ++at) rows[at].emplace_back("likewise");
  return rows;
}

// Only a job that waits makes the scheduler think. The others take any core.
std::vector<Rows> noted_placement_rows(Preview& preview) {
  constexpr std::size_t piece = 2048;
  std::vector<Rows> rows(preview.jobs().size());
  for (std::size_t job = 0; job < rows.size(); ++job) {
    if (!preview.runs_whole(job)) rows[job] = noted_placement_rows(preview, job);
  }
  for_each_in_parallel((rows.size() + piece - 1) / piece, [&](std::size_t at) {
    for (std::size_t job = at * piece; job < std::min((at + 1) * piece, rows.size()); ++job) {
      if (rows[job].empty()) rows[job] = noted_placement_rows(preview, job);
    }
  });
  return rows;
}

void head_notes(Rows& table) {
  const std::size_t columns = table.front().size();
  if (std::ranges::any_of(table, [&](const auto& row) { return row.size() > columns; }))
    table.front().emplace_back("NOTE");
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
  for (std::size_t part = 0; is_heterogeneous(parts) && part < parts.size(); ++part) {
    Json component{{"job", labels_of(preview, job, parts)[part]}};
    component.update(placement_json(preview.scheduler(), parts[part]));
    json["components"].push_back(std::move(component));
  }
  if (given.doubts && !given.doubts->empty()) json["uncertain"] = *given.doubts;
  if (!parts.front().assumptions.empty()) json["assumptions"] = parts.front().assumptions;
  if (!given.warnings.empty()) json["warnings"] = given.warnings;
  if (with_why) json["why"] = preview.why(job);
  return json;
}

}  // namespace confc::cli
