#include <algorithm>
#include <span>

#include "scheduler/select/nodes/strategies.h"

namespace confc::scheduling {
namespace {

void sort_by_rank(std::vector<NodeRun>& runs) {
  if (!std::ranges::is_sorted(runs, {}, &NodeRun::rank)) std::ranges::stable_sort(runs, {}, &NodeRun::rank);
}

struct Slack {
  NodeRun nodes;
  Count unused = 0;
  Count cpus = 1;
};

struct Lightest {
  Slack* best = nullptr;
  Count last_cpus = 0;  // offered by the last node that was looked at
};

// The first node with the largest share of unused CPUs. Slurm stops early at one with exactly as many unused
// CPUs as the node that it took last.
Lightest least_loaded_of(std::span<Slack> tier, Count last_unused) {
  Lightest found;
  for (Slack& slack : tier) {
    if (slack.nodes.size() == 0 || slack.nodes.cpus == 0) continue;
    found.last_cpus = slack.nodes.cpus;
    if (found.best && slack.unused * found.best->cpus <= found.best->unused * slack.cpus) continue;
    found.best = &slack;
    if (slack.unused == last_unused) break;
  }
  return found;
}

}  // namespace

void pick_least_loaded(Picker& picker, std::vector<NodeRun> runs) {
  sort_by_rank(runs);
  std::vector<Slack> slacks;
  slacks.reserve(runs.size());
  for (const NodeRun& run : runs) {
    slacks.push_back({run, unused_cpus(picker.prospect(), run.first),
                      picker.prospect().site.hardware.shape_of(run.first).cpus});
  }
  for (auto begin = slacks.begin(); begin != slacks.end() && !picker.has_ended();) {
    const auto end = std::find_if(begin, slacks.end(),
                                  [&](const Slack& slack) { return slack.nodes.rank != begin->nodes.rank; });
    Count last_unused = -1;
    while (!picker.has_ended()) {
      const auto [best, last_cpus] = least_loaded_of({begin, end}, last_unused);
      if (!best) break;
      picker.review();
      const NodeId node = best->nodes.first++;
      // From 25.11 Slurm takes no more CPUs here than the last node that it looked at had on offer.
      const bool caps = picker.prospect().site.policy.lln_caps_at_first_share;
      if (caps ? picker.take(node, best->nodes.cpus) : picker.take_as(node, last_cpus))
        last_unused = best->unused;
    }
    begin = end;
  }
}

void pick_from_start(Picker& picker, std::vector<NodeRun> runs) {
  sort_by_rank(runs);
  const Count task_cpus = picker.prospect().demand.cpus_per_task;
  Count nodes_left = 0;
  for (const NodeRun& run : runs) nodes_left += run.size();
  for (const NodeRun& run : runs) {
    for (NodeId node = run.first; node < run.end && !picker.has_ended(); ++node, --nodes_left) {
      const Count sharers = std::clamp<Count>(picker.nodes_wanted(), 1, nodes_left);
      const Count even_share = divide_up(picker.cpus_missing(), sharers * task_cpus) * task_cpus;
      picker.review();
      picker.take(node, picker.prospect().site.policy.spreads_evenly ? even_share : boundless);
    }
  }
}

void pick_from_end(Picker& picker, std::vector<NodeRun> runs) {
  std::ranges::reverse(runs);
  sort_by_rank(runs);
  for (const NodeRun& run : runs) {
    for (NodeId node = run.end; node > run.first && !picker.has_ended(); --node) {
      picker.review();
      picker.take(node - 1);
    }
  }
}

void pick_largest(Picker& picker, std::vector<NodeRun> runs) {
  for (NodeRun& run : runs) run.rank = -run.cpus;
  pick_from_end(picker, std::move(runs));
}

}  // namespace confc::scheduling
