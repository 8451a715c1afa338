#pragma once

#include <string>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/source/result.h"
#include "scheduler/job/job_request.h"

namespace confc {

// Where the sbatch commands of different releases disagree.
struct SbatchPolicy {
  bool memory_options_clash;     // two of --mem, --mem-per-cpu and --mem-per-gpu are refused
  bool sharing_options_clash;    // --exclusive with --oversubscribe is refused; before, the last wins
  bool cpu_options_clash;        // -c with --cpus-per-gpu is refused
  bool gpu_options_clash;        // --gres=gpu with --gpus-per-node is refused
  bool arbitrary_refuses_nodes;  // -m arbitrary with -N is refused
  bool threads_limit_tasks;      // --ntasks-per-core above --threads-per-core is refused
  bool layout_outranks_hint;     // --sockets-per-node and --cores-per-socket set --hint aside too
  bool takes_node_sizes;         // -N 2,4,8
  bool takes_exclusive_topo;
  bool segments_divide_nodes;      // -N5 --segment=2 is refused before slurmctld sees it
  bool node_list_sets_minimum;     // -w raises -N, and is cut short when there are fewer tasks
  bool tasks_per_node_sets_tasks;  // later releases leave that to the controller
  bool tasks_per_node_sets_nodes;  // from -n and --ntasks-per-node
};

SbatchPolicy sbatch_policy(Release release);

// Works out the node, task and CPU counts that sbatch sends. `has_layout` says that -B was given.
// Returns what sbatch would warn of.
Result<std::vector<std::string>> derive_counts(Resources& resources, bool has_layout,
                                               const SbatchPolicy& policy);

}  // namespace confc
