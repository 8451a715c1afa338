#include <algorithm>
#include <map>
#include <ostream>
#include <set>

#include <fmt/format.h>

#include "cli/jobs/placements.h"
#include "cli/render/table.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

constexpr std::string_view job_marks = "123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr char unheld = '.';
constexpr char held_earlier = '#';
constexpr std::uint64_t most_gpus_drawn = 128;
constexpr std::size_t longest_list = 200;

struct NodePicture {
  std::string cores;
  std::string gpus;
  std::uint64_t memory = 0;
  std::vector<std::string> holders;
};

void draw_mark(std::string& cells, std::size_t at, char mark) {
  if (at < cells.size()) cells[at] = cells[at] == unheld || cells[at] == mark ? mark : '+';
}

void draw_share(const Scheduler& scheduler, const NodeShare& share, char mark, NodePicture& picture) {
  if (picture.cores.empty()) {
    const NodeGroup& group = scheduler.cluster().group_of(share.node);
    picture.cores.assign(group.sockets * group.cores_per_socket, unheld);
    picture.gpus.assign(std::min(scheduler.gres_total(share.node, "gpu"), most_gpus_drawn), unheld);
  }
  for (const std::uint32_t core : share.cores) draw_mark(picture.cores, core, mark);
  for (const GresShare& gres : share.gres) {
    if (scheduler.gres_name(gres.pool).name != "gpu") continue;
    for (const std::uint32_t device : gres.devices) draw_mark(picture.gpus, device, mark);
    // GPUs without device files have no order, so they fill from the left.
    const std::uint64_t unnamed = gres.devices.size() == 0 ? std::min(gres.count, most_gpus_drawn) : 0;
    for (std::uint64_t n = 0; n < unnamed; ++n) draw_mark(picture.gpus, picture.gpus.find(unheld), mark);
  }
  picture.memory += share.memory;
}

std::string by_socket(const std::string& cores, std::size_t per_socket) {
  std::vector<std::string> sockets;
  for (std::size_t at = 0; at < cores.size(); at += per_socket)
    sockets.push_back(cores.substr(at, per_socket));
  return join(sockets, "|");
}

// Adds a snapshot's jobs to the pictures. It gives the nodes that have only such jobs.
std::set<NodeId> draw_earlier_jobs(Preview& preview, std::map<NodeId, NodePicture>& pictures) {
  std::set<NodeId> others;
  std::map<NodeId, std::size_t> counts;
  for (const scheduling::RunningJob* job : preview.earlier_jobs()) {
    for (const NodeShare& share : job->allocation.nodes) {
      const auto picture = pictures.find(share.node);
      if (picture == pictures.end()) {
        others.insert(share.node);
        continue;
      }
      NodeShare held = share;
      if (job->suspended) held.cores.clear();
      draw_share(preview.scheduler(), held, held_earlier, picture->second);
      ++counts[share.node];
    }
  }
  for (const auto& [node, count] : counts)
    pictures[node].holders.push_back(fmt::format("{}={}", held_earlier, counted(count, "job")));
  return others;
}

void print_node_list(std::ostream& out, const Cluster& cluster, std::string_view title,
                     const std::vector<NodeId>& nodes) {
  if (nodes.empty()) return;
  const std::string list = cluster.fold(nodes);
  out << title << (list.size() <= longest_list ? printable(list) : counted(nodes.size(), "node")) << '\n';
}

}  // namespace

void print_node_map(std::ostream& out, Preview& preview) {
  std::map<NodeId, NodePicture> pictures;
  for (std::size_t job = 0; job < preview.jobs().size(); ++job) {
    const auto labels = preview.labels(job);
    const auto parts = preview.placements(job);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const char mark = job_marks[(job + part) % job_marks.size()];
      for (const NodeShare& share : parts[part].allocation.nodes) {
        NodePicture& picture = pictures[share.node];
        // Marks repeat after a while, but never on one node while others are left.
        char own = mark;
        if (picture.cores.find(own) != std::string::npos) {
          own = job_marks[std::min(job_marks.find_first_not_of(picture.cores), job_marks.size() - 1)];
        }
        draw_share(preview.scheduler(), share, own, picture);
        const bool is_plain = labels[part] == std::string(1, own);
        picture.holders.push_back(is_plain ? labels[part] : fmt::format("{}={}", own, labels[part]));
      }
    }
  }
  if (pictures.empty()) {
    out << (preview.snapshot() ? "No node has one of these jobs.\n" : "No node has a job.\n");
    return;
  }
  const std::set<NodeId> busy = draw_earlier_jobs(preview, pictures);
  const Cluster& cluster = preview.cluster();
  Rows rows{{"NODE", "CORES", "GPUS", "MEMORY", "JOBS"}};
  for (const auto& [node, picture] : pictures) {
    const NodeGroup& group = cluster.group_of(node);
    rows.push_back({cluster.nodes[node].name, by_socket(picture.cores, group.cores_per_socket),
                    picture.gpus.empty() ? "-" : picture.gpus,
                    fmt::format("{}/{}", picture.memory, group.real_memory), join(picture.holders, " ")});
  }
  print_table(out, rows);
  std::vector<NodeId> empty;
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    if (!pictures.contains(node) && !busy.contains(node)) empty.push_back(node);
  }
  out << "A mark is one core or GPU: . is free, " << (preview.snapshot() ? "# is in use already, " : "")
      << "+ is shared, and | parts the sockets.\n";
  print_node_list(out, cluster, "With only the snapshot's jobs: ", {busy.begin(), busy.end()});
  print_node_list(out, cluster, "Without a job: ", empty);
}

}  // namespace confc::cli
