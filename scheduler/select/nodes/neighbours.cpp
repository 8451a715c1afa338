#include <algorithm>
#include <optional>
#include <span>

#include <absl/numeric/int128.h>

#include "scheduler/select/nodes/strategies.h"

namespace confc::scheduling {
namespace {

// Neighbouring nodes of one rank.
struct Neighbours {
  std::span<const NodeRun> runs;
  Supply supply;
  Count rank = 0;
  std::optional<NodeId> required;  // the first such node in or beside it
};

std::vector<Neighbours> neighbours_of(Picker& picker, const std::vector<NodeRun>& runs) {
  const bool is_contiguous = picker.prospect().demand.asked->contiguous;
  const Bits* required = picker.goal().required;
  // Where the required nodes that begin at `node` end.
  const auto past_required = [&](NodeId node) { return required ? required->next_gap(node) : node; };

  std::vector<Neighbours> groups;
  groups.reserve(runs.size());
  NodeId reach = 0;
  bool is_cut_off = false;  // the last group, by a required node of another rank
  for (const NodeRun& run : runs) {
    if (run.cpus == 0) continue;
    const bool touches = !groups.empty() && reach == run.first;
    if (touches && (is_contiguous || (!is_cut_off && run.rank == groups.back().rank))) {
      groups.back().runs = {groups.back().runs.data(), &run + 1};
    } else {
      groups.emplace_back().runs = {&run, 1};
      for (NodeId node = run.first; required && !touches && node > 0 && required->test(node - 1); --node) {
        groups.back().required = node - 1;
      }
    }
    Neighbours& group = groups.back();
    group.rank = run.rank;
    group.supply.add(run);
    reach = past_required(run.end);
    is_cut_off = false;
    for (NodeId node = run.end; node < reach && !is_cut_off;) {
      const NodeRun named = picker.run_at(*required, node);
      is_cut_off = !is_contiguous && named.rank != group.rank;
      if (!is_cut_off && !group.required) group.required = node;
      node = named.end;
    }
  }
  if (is_contiguous && required)
    std::erase_if(groups, [](const Neighbours& group) { return !group.required; });
  return groups;
}

Neighbours* best_group(const Picker& picker, std::vector<Neighbours>& groups) {
  const bool is_contiguous = picker.prospect().demand.asked->contiguous;
  Neighbours* best = nullptr;
  bool best_suffices = false;
  for (Neighbours& group : groups) {
    if (group.supply.nodes == 0) continue;
    const bool suffices = picker.would_suffice(group.supply);
    if (!best || (group.required && !best->required) || group.rank < best->rank ||
        (group.rank == best->rank && is_better_group(picker, group.supply, best->supply)) ||
        (is_contiguous && suffices && !best_suffices)) {
      best = &group;
      best_suffices = suffices;
    }
  }
  return is_contiguous && !best_suffices ? nullptr : best;
}

// Upwards from the required node, then downwards.
void take_around(Picker& picker, const Neighbours& group) {
  for (const NodeRun& run : group.runs) {
    if (run.first > *group.required && picker.take_all(run)) return;
  }
  for (auto run = group.runs.rbegin(); run != group.runs.rend(); ++run) {
    if (run->first > *group.required) continue;
    for (NodeId node = run->end; node > run->first && !picker.has_ended(); --node) picker.take(node - 1);
  }
}

void take_within(Picker& picker, const Neighbours& group) {
  const bool weighs_nodes = picker.prospect().site.plugin != SelectPlugin::linear;
  if (weighs_nodes && picker.nodes_wanted() <= 1) {
    const NodeRun* tightest = nullptr;
    for (const NodeRun& run : group.runs) {
      if (tightest && run.cpus >= tightest->cpus) continue;
      if (picker.would_suffice({1, run.cpus, run.gres})) tightest = &run;
    }
    if (tightest) {
      picker.take(tightest->first);
      return;
    }
  }
  for (const NodeRun& run : group.runs) {
    for (NodeId node = run.first; node < run.end; ++node) {
      if (picker.has_ended()) return;
      // The last node allowed must complete the job.
      if (weighs_nodes && picker.nodes_allowed() == 1 && run.cpus < picker.cpus_missing()) break;
      picker.take(node);
    }
  }
}

Supply largest_supply(const std::vector<Neighbours>& groups) {
  Supply most;
  for (const Neighbours& group : groups) {
    most = {std::max(most.nodes, group.supply.nodes), std::max(most.cpus, group.supply.cpus),
            std::max(most.gres, group.supply.gres)};
  }
  return most;
}

// For as long as no group is enough by itself, best_group() would give the largest, and search all for it.
void take_largest_groups(Picker& picker, std::vector<Neighbours>& groups) {
  Supply most = largest_supply(groups);
  if (picker.would_suffice(most)) return;
  // One number for the lowest rank, then the most CPUs, then the first place: a heap of those has no branch.
  const Count highest = std::ranges::max(groups, {}, &Neighbours::rank).rank;
  std::vector<absl::uint128> turns(groups.size());
  for (std::uint32_t at = 0; at < groups.size(); ++at) {
    turns[at] = absl::MakeUint128(highest - groups[at].rank,
                                  std::min<std::uint64_t>(groups[at].supply.cpus, ~0U) << 32U | ~at);
  }
  std::make_heap(turns.begin(), turns.end());
  for (; !turns.empty() && !picker.has_ended(); turns.pop_back()) {
    if (picker.would_suffice(most)) most = largest_supply(groups);
    if (picker.would_suffice(most)) break;
    std::pop_heap(turns.begin(), turns.end());
    Neighbours& group = groups[~static_cast<std::uint32_t>(turns.back())];
    take_within(picker, group);
    group.supply = {};
  }
}

}  // namespace

bool is_better_group(const Picker& picker, const Supply& group, const Supply& best) {
  if (!picker.would_suffice(group)) return group.cpus > best.cpus;
  return group.cpus < best.cpus || !picker.would_suffice(best);
}

void pick_neighbours(Picker& picker, const std::vector<NodeRun>& runs) {
  std::vector<Neighbours> groups = neighbours_of(picker, runs);
  if (groups.size() > 8 && !picker.goal().required && !picker.prospect().demand.asked->contiguous)
    take_largest_groups(picker, groups);
  // With a range of nodes, even --contiguous goes on to other groups that would do for what is left.
  while (!picker.has_ended()) {
    Neighbours* group = best_group(picker, groups);
    if (!group) return;
    if (group->required) {
      take_around(picker, *group);
    } else {
      take_within(picker, *group);
    }
    group->supply = {};
  }
}

}  // namespace confc::scheduling
