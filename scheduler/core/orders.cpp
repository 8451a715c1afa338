#include <algorithm>
#include <span>

#include "scheduler/core/strategies.h"

namespace confc::core {
namespace {

void sort_by_rank(std::vector<Stretch>& stretches) {
  if (!std::ranges::is_sorted(stretches, {}, &Stretch::rank))
    std::ranges::stable_sort(stretches, {}, &Stretch::rank);
}

struct Slack {
  Stretch nodes;
  Count unused = 0;
  Count cpus = 1;
};

struct Lightest {
  Slack* best = nullptr;
  Count last_cpus = 0;  // offered by the last node that was looked at
};

// The first with the largest share of unused CPUs. Slurm stops looking at one that has as many as the last.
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

void pick_least_loaded(Picker& picker, std::vector<Stretch> stretches) {
  sort_by_rank(stretches);
  std::vector<Slack> slacks;
  slacks.reserve(stretches.size());
  for (const Stretch& stretch : stretches) {
    slacks.push_back({stretch, unused_cpus(picker.prospect(), stretch.first),
                      picker.prospect().site.hardware.shape_of(stretch.first).cpus});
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
      // Later releases credit the node with what the last one they looked at had to offer.
      const bool caps = picker.prospect().site.policy.lln_caps_at_first_share;
      if (caps ? picker.take(node, best->nodes.cpus) : picker.take_as(node, last_cpus))
        last_unused = best->unused;
    }
    begin = end;
  }
}

void pick_from_start(Picker& picker, std::vector<Stretch> stretches) {
  sort_by_rank(stretches);
  const Count task_cpus = picker.prospect().demand.cpus_per_task;
  Count nodes_left = 0;
  for (const Stretch& stretch : stretches) nodes_left += stretch.size();
  for (const Stretch& stretch : stretches) {
    for (NodeId node = stretch.first; node < stretch.end && !picker.has_ended(); ++node, --nodes_left) {
      const Count sharers = std::clamp<Count>(picker.nodes_wanted(), 1, nodes_left);
      const Count even_share = divide_up(picker.cpus_missing(), sharers * task_cpus) * task_cpus;
      picker.review();
      picker.take(node, picker.prospect().site.policy.spreads_evenly ? even_share : boundless);
    }
  }
}

void pick_from_end(Picker& picker, std::vector<Stretch> stretches) {
  std::ranges::reverse(stretches);
  sort_by_rank(stretches);
  for (const Stretch& stretch : stretches) {
    for (NodeId node = stretch.end; node > stretch.first && !picker.has_ended(); --node) {
      picker.review();
      picker.take(node - 1);
    }
  }
}

void pick_largest(Picker& picker, std::vector<Stretch> stretches) {
  for (Stretch& stretch : stretches) stretch.rank = -stretch.cpus;
  pick_from_end(picker, std::move(stretches));
}

}  // namespace confc::core
