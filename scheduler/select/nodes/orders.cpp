#include <algorithm>
#include <span>
#include <utility>

#include "scheduler/select/dealing.h"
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

// A node's room for tasks.
struct Seats {
  NodeId node = 0;
  Count all = 0;
};

// The required nodes and as many more as the job wants. Beyond those, one at a time while CPUs are short.
std::vector<Seats> nodes_to_spread_over(Picker& picker, std::vector<NodeRun> runs) {
  const Demand& demand = picker.prospect().demand;
  const bool wants_all = std::ranges::any_of(demand.gres, &GresNeed::per_job);
  const Bits* required = picker.goal().required;
  sort_by_rank(runs);
  std::vector<Seats> nodes;
  Count cpus = 0;
  const auto add = [&](NodeId node, const NodeRun& run) {
    nodes.push_back({node, divide_up(run.cpus, demand.cpus_per_task)});
    cpus += nodes.back().all * demand.cpus_per_task;
  };
  // Slurm takes one node beside the required ones before it asks whether it has enough.
  const Count fewest = std::max<Count>(picker.nodes_wanted(), required ? required->count() + 1 : 0);
  const auto wants_more = [&] {
    return std::ssize(nodes) < picker.nodes_allowed() &&
           (wants_all || std::ssize(nodes) < fewest || cpus < picker.cpus_missing());
  };
  for (const NodeId node : required ? required->members() : std::vector<NodeId>()) {
    const NodeRun run = picker.run_at(*required, node);
    if (run.cpus == 0) return {};
    add(node, run);
  }
  for (const NodeRun& run : runs) {
    for (NodeId node = run.first; node < run.end && run.cpus > 0 && wants_more(); ++node) add(node, run);
  }
  std::ranges::sort(nodes, {}, &Seats::node);
  return nodes;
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
  for (const NodeRun& run : runs) {
    for (NodeId node = run.first; node < run.end && !picker.has_ended(); ++node) {
      picker.review();
      picker.take(node);
    }
  }
}

void pick_evenly(Picker& picker, std::vector<NodeRun> runs) {
  const Demand& demand = picker.prospect().demand;
  const std::vector<Seats> nodes = nodes_to_spread_over(picker, std::move(runs));
  std::vector<Hand> hands;
  hands.reserve(nodes.size());
  for (const Seats& seats : nodes) hands.push_back({.most_tasks = seats.all, .tasks = 1});
  deal_rounds(hands, divide_up(picker.cpus_missing(), demand.cpus_per_task) - std::ssize(hands));
  for (std::size_t at = 0; at < nodes.size(); ++at)
    picker.take_as(nodes[at].node,
                   std::max(times(hands[at].tasks, demand.cpus_per_task), demand.cpus_per_node));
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
