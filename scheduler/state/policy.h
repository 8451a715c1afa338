#pragma once

#include "compiler/schema/release.h"

namespace confc::scheduling {

// Every way in which placement differs between Slurm's releases. Nothing else in the core asks for the
// release.
struct Policy {
  // Admission.
  bool one_node_by_default = false;        // a job without -N asks for one node, not for MinNodes
  bool counts_tasks_from_nodes = false;    // --ntasks-per-node also sets the number of tasks
  bool tests_over_any_limit = false;       // a job over a limit is refused if no nodes suit it, not queued
  bool excuses_cpu_count = false;          // ... unless it has more CPUs than the partition
  bool excuses_node_count = false;         // ... or a number of nodes that the partition forbids
  bool tasks_bound_nodes = false;          // -n alone also sets the most nodes
  bool needs_task_per_node = false;        // fewer tasks than nodes is refused
  bool memory_limit_widens_tasks = false;  // the CPUs that MaxMemPerCPU adds to --mem go to each task
  bool gpu_cpus_are_minimum = false;       // --cpus-per-gpu raises the job's CPU count

  // Choosing nodes.
  bool has_cons_res = false;           // later, that name stands for cons_tres
  bool offers_only_task_cpus = false;  // a node offers its first CPUs that the tasks can use, not all
  bool one_node_first_fit = false;     // a one-node job takes the first node that fits, not the tightest
  bool drops_nodes_singly = false;     // a failed choice is repeated without one weak node, not a whole size
  bool sleeping_keeps_weight = false;  // Weight still orders the nodes that are powered down
  bool booting_ranks_apart = false;    // booting nodes come after running ones
  bool merges_equal_weights = false;   // plugins other than cons_tres may try NodeName lines together
  bool lln_caps_at_first_share = false;  // under LLN no node gives more than the first could
  bool shuns_only_willing_jobs = false;  // jobs avoid sharing partitions only where a job would share
  bool shuns_from_afar = false;          // ... even when that partition runs its jobs on other nodes
  bool cpu_limit_counts_others = false;  // MaxCPUsPerNode counts all jobs while its partition runs none
  bool spreads_evenly = false;           // --spread-job evens out the CPUs too
  bool linear_follows_tree = false;      // select/linear reads topology.conf
  bool switch_fit_counts_cpus = false;   // a switch fits only with enough CPUs, not merely enough nodes
  bool nearest_fitting_switch = false;   // a nearer leaf wins whenever it fits, and used nodes stop counting

  // GRES.
  bool gres_bounds_tasks = false;        // CPUs per GPU, given or implied by the counts, bound a node's tasks
  bool keeps_least_cores = false;        // cores on sockets without devices stay on offer if tasks need them
  bool sheds_whole_cores = false;        // CPUs that are cut for GRES go a whole core at a time
  bool gres_leaves_rest = false;         // a node counts only the GPUs that its tasks use and others leave it
  bool gres_bound_by_job_tasks = false;  // a node sets aside no more than all the job's tasks need
  bool devices_follow_cores = false;  // devices come from each socket in proportion to the job's cores there

  // Tasks.
  bool task_count_is_exact = false;  // tasks are those of -n, not derived from the CPUs, and must all fit
};

Policy policy_of(Release release);

}  // namespace confc::scheduling
