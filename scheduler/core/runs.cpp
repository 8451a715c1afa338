#include <algorithm>
#include <optional>
#include <span>

#include "scheduler/core/strategies.h"

namespace confc::core {
namespace {

// Neighbouring nodes of one rank.
struct Run {
  std::span<const Stretch> stretches;
  Supply supply;
  Count rank = 0;
  std::optional<NodeId> required;  // the first such node in or beside it
};

std::vector<Run> runs_of(const Picker& picker, const std::vector<Stretch>& stretches) {
  const bool is_contiguous = picker.prospect().demand.asked->contiguous;
  const Bits* required = picker.goal().required;
  // Where the required nodes that begin at `node` end.
  const auto past_required = [&](NodeId node) { return required ? required->next_gap(node) : node; };

  std::vector<Run> runs;
  runs.reserve(stretches.size());
  NodeId reach = 0;
  for (const Stretch& stretch : stretches) {
    if (stretch.cpus == 0) continue;
    const bool touches = !runs.empty() && reach == stretch.first;
    if (touches && (is_contiguous || stretch.rank == runs.back().rank)) {
      runs.back().stretches = {runs.back().stretches.data(), &stretch + 1};
    } else {
      runs.push_back({.stretches = {&stretch, 1}});
      for (NodeId node = stretch.first; required && !touches && node > 0 && required->test(node - 1);
           --node) {
        runs.back().required = node - 1;
      }
    }
    Run& run = runs.back();
    run.rank = stretch.rank;
    run.supply.add(stretch);
    reach = past_required(stretch.end);
    if (reach > stretch.end && !run.required && picker.rank_of(stretch.end, 0) >> 8 == run.rank >> 8) {
      run.required = stretch.end;
    }
  }
  if (is_contiguous && required) std::erase_if(runs, [](const Run& run) { return !run.required; });
  return runs;
}

Run* best_run(const Picker& picker, std::vector<Run>& runs) {
  const bool is_contiguous = picker.prospect().demand.asked->contiguous;
  Run* best = nullptr;
  bool best_suffices = false;
  for (Run& run : runs) {
    if (run.supply.nodes == 0) continue;
    const bool suffices = picker.would_suffice(run.supply);
    if (!best || (run.required && !best->required) || run.rank < best->rank ||
        (run.rank == best->rank && is_better_run(picker, run.supply, best->supply)) ||
        (is_contiguous && suffices && !best_suffices)) {
      best = &run;
      best_suffices = suffices;
    }
  }
  return is_contiguous && !best_suffices ? nullptr : best;
}

// Upwards from the required node, then downwards.
void take_around(Picker& picker, const Run& run) {
  for (const Stretch& stretch : run.stretches) {
    if (stretch.first > *run.required && picker.take_all(stretch)) return;
  }
  for (auto stretch = run.stretches.rbegin(); stretch != run.stretches.rend(); ++stretch) {
    if (stretch->first > *run.required) continue;
    for (NodeId node = stretch->end; node > stretch->first && !picker.has_ended(); --node)
      picker.take(node - 1);
  }
}

void take_within(Picker& picker, const Run& run) {
  const bool weighs_nodes = picker.prospect().site.plugin != SelectPlugin::linear;
  if (weighs_nodes && picker.nodes_wanted() <= 1) {
    const Stretch* tightest = nullptr;
    for (const Stretch& stretch : run.stretches) {
      if (tightest && stretch.cpus >= tightest->cpus) continue;
      if (picker.would_suffice({1, stretch.cpus, stretch.gres})) tightest = &stretch;
    }
    if (tightest) {
      picker.take(tightest->first);
      return;
    }
  }
  for (const Stretch& stretch : run.stretches) {
    for (NodeId node = stretch.first; node < stretch.end; ++node) {
      if (picker.has_ended()) return;
      // The last node allowed must complete the job.
      if (weighs_nodes && picker.nodes_allowed() == 1 && stretch.cpus < picker.cpus_missing()) break;
      picker.take(node);
    }
  }
}

}  // namespace

bool is_better_run(const Picker& picker, const Supply& run, const Supply& best) {
  if (!picker.would_suffice(run)) return run.cpus > best.cpus;
  return run.cpus < best.cpus || !picker.would_suffice(best);
}

void pick_runs(Picker& picker, const std::vector<Stretch>& stretches) {
  std::vector<Run> runs = runs_of(picker, stretches);
  while (!picker.has_ended()) {
    Run* run = best_run(picker, runs);
    if (!run) return;
    if (run->required) {
      take_around(picker, *run);
    } else {
      take_within(picker, *run);
    }
    if (picker.prospect().demand.asked->contiguous) return;
    run->supply = {};
  }
}

}  // namespace confc::core
