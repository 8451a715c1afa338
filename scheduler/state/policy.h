#pragma once

#include "compiler/schema/release.h"

namespace confc::scheduling {

// Every way in which placement differs between Slurm's releases. Nothing else in it asks for the release.
struct Policy {
  // Accounts, QOS and reservations.
  // AllowAccounts=science admits the accounts below science too, and counts only where associations are
  // enforced.
  bool account_lists_follow_tree = false;
  // A job whose user is in none of AllowGroups waits, unless EnforcePartLimits rejects it.
  bool queues_other_groups = false;
  // A job that lacks licenses and breaks GrpTRES too has the limit as its reason. So it is with a node of -w
  // that is out of reach.
  bool limits_outrank_licenses = false;
  // --qos=high,low runs under whichever lets the job start first.
  bool takes_qos_lists = false;
  // On submission, GrpTRES in the first QOS sets aside MaxTRESPerUser in the second, and the other way round.
  bool pairs_group_and_user_tres = false;
  // Under the flag PartitionMinNodes, -n1 gets one node and not MinNodes.
  bool waived_min_nodes_adds_none = false;
  // DefMemPerGPU counts in what a job asks for. Earlier releases count DefMemPerCPU until it has nodes.
  bool counts_default_gpu_memory = false;
  // CoreCnt=4 takes two cores of each of two sockets, as -n4 would, and not the first four.
  bool reserves_cores_across_sockets = false;
  // TRES=gres/gpu=2,cpu=4 reserves those GPUs and cores, and not whole nodes.
  bool reserves_gres = false;
  // If GPUs have a Type or Cores, all those on a node's first line of gres.conf count as reserved when GPU 0
  // is, those on its second when GPU 1 is, and so on.
  bool reserves_gres_by_line = false;
  // A job with --gres=gpu:a100:1 gets no GPU in a reservation of gres/gpu, and one with --gres=gpu:1 minds a
  // reservation of gres/gpu:a100. In earlier releases neither reservation bears on those jobs' GPUs.
  bool reservations_refuse_other_types = false;
  // A MAGNETIC reservation takes no job that would outlast it.
  bool magnets_mind_end = false;
  // A job is queued, not rejected, when other reservations cover all that its own has in its partition.
  // Earlier releases ask that of the whole of its reservation.
  bool covers_by_partition = false;
  // The job of a FLEX reservation keeps off the cores of other reservations.
  bool flex_minds_reserved_cores = false;
  // A pass of the main scheduler ends when a job in a reservation finds its partition closed and too small.
  bool second_closing_ends_pass = false;

  // Admission.
  // A job without -N asks for one node, not for the partition's MinNodes.
  bool one_node_by_default = false;
  // A job that breaks a partition's limit is rejected, not queued, if no nodes there would suit it either.
  bool tests_over_any_limit = false;
  // Two exceptions to that: a job with more CPUs than the partition has, and one outside MinNodes to
  // MaxNodes.
  bool excuses_cpu_count = false;
  bool excuses_node_count = false;
  // A partition that is DOWN queues a job that no nodes suit. Earlier releases do so only for the last of
  // several.
  bool queues_anything_while_down = false;
  // -n9 without -N counts as -N1-9, and so breaks MaxNodes=3.
  bool tasks_bound_nodes = false;
  // A job with fewer tasks than nodes is rejected.
  bool needs_task_per_node = false;
  // --mem=8G under MaxMemPerCPU=2048 raises --cpus-per-task too, not only the CPUs for each node.
  bool memory_limit_widens_tasks = false;
  // --cpus-per-gpu without a GPU is rejected.
  bool gpu_cpus_need_gpus = false;
  // --gpus=2 --cpus-per-gpu=4 asks for at least eight CPUs.
  bool gpu_cpus_are_minimum = false;
  // --gpus=2 --ntasks-per-gpu=1 -c2 asks for four CPUs. Earlier releases multiply only when there are more
  // tasks than the CPUs of one, so they give that job two, or never start it.
  bool gpu_tasks_always_add_cpus = false;
  // -N1 -w a,b runs on either node. Earlier releases refuse it.
  bool node_list_may_be_longer = false;

  // Choosing nodes.
  // A node with eight free CPUs offers -c3 six of them, not all.
  bool offers_only_task_cpus = false;
  // The main scheduler lets a job wait while the nodes of its --prefer are busy. Only backfill takes others.
  bool waits_for_preferred = false;
  // A one-node job takes the first node that fits, not the tightest.
  bool one_node_first_fit = false;
  // A choice that fails is repeated without one node, the weakest of those that the topology blames. Earlier
  // releases leave out all the nodes that are weakest by what the choice has left them, but none of the best.
  bool retries_by_cause = false;
  // -N1-2 --ntasks-per-node=1 may get two nodes, though it counts as one task.
  bool nodes_may_add_tasks = false;
  // A repeat may take more nodes than the job has tasks, which fails later. So -n1 --gpus=6 is accepted if
  // several nodes have those GPUs between them, and then waits for ever.
  bool retries_beyond_tasks = false;
  // Of equally weak nodes, each repeat leaves out only the first.
  bool drops_singly = false;
  // Weight also orders the nodes that are powered down.
  bool sleeping_keeps_weight = false;
  // Nodes that are booting come after those that are up.
  bool booting_ranks_apart = false;
  // select/linear and cons_res may try NodeName lines of equal Weight together, not one after another.
  bool merges_equal_weights = false;
  // They take NodeName lines that describe the same hardware for one line.
  bool joins_equal_lines = false;
  // Under LLN, no node gives a job more CPUs than it could have given as the job's first node.
  bool lln_caps_at_first_share = false;
  // A job that shares no cores avoids nodes that run jobs of another partition with OverSubscribe=YES or
  // FORCE. With this, it does so only where one of the node's jobs has --oversubscribe or is forced to share.
  bool shuns_only_willing_jobs = false;
  // It avoids such a node even when the partition with OverSubscribe runs its jobs on other nodes.
  bool shuns_from_afar = false;
  // While a partition runs no job, its MaxCPUsPerNode counts reserved CPUs and those of other partitions'
  // jobs.
  bool cpu_limit_counts_others = false;
  bool socket_limit_counts_others = false;  // and so does MaxCPUsPerSocket
  // --spread-job takes the first nodes that have room for a task each, and further ones only if those are too
  // small between them.
  bool spreads_evenly = false;
  // select/linear reads topology.conf.
  bool linear_follows_tree = false;
  // A job fits below a switch only if that has enough CPUs, not merely enough nodes.
  bool switch_fit_counts_cpus = false;
  // The next leaf switch is the nearest that fits, not the tightest, and a switch's size leaves out the nodes
  // already taken.
  bool nearest_fitting_switch = false;

  // Topologies.
  // A job that a topology can never hold is rejected with a message of its own.
  bool names_topology_refusal = false;
  // squeue says what in the topology a job waits for, not Resources.
  bool explains_topology_waits = false;
  // The tightest block is the one with the fewest free nodes, also counting those beyond the job's reach.
  bool block_fit_counts_all = false;
  // --segment may exceed a base block, and go with a -w that names all the nodes.
  bool segments_span_blocks = false;
  // -N2 --segment=4 is -N2, and no longer rejected.
  bool ignores_large_segment = false;
  bool blocks_refuse_arbitrary = false;

  // GRES.
  // With --cpus-per-gpu=4, or -n8 --gpus=2 which implies it, a node with one free GPU takes four tasks at
  // most.
  bool gres_bounds_tasks = false;
  // Cores on a socket without GPUs stay on offer as far as the node's tasks need them, unless sockets with
  // more free cores have all the GPUs.
  bool keeps_least_cores = false;
  // When an offer is cut to the sockets of the GPUs, it loses CPUs a whole core at a time.
  bool sheds_whole_cores = false;
  // With -N3 --gpus=4 the first node gives two GPUs at most, leaving one for each of the others.
  bool gres_leaves_rest = false;
  // With -n2 --gpus-per-task=1 a node sets aside two GPUs at most, however many tasks it could hold.
  bool gres_bound_by_job_tasks = false;
  // With --gres=gpu:1,scratch:30 only the GPU has a say in which cores the job gets.
  bool only_devices_choose_cores = false;
  // GPUs come from each socket in proportion to the job's cores there.
  bool devices_follow_cores = false;
  // --gpus=2 with enforce-binding and one CPU uses the GPUs of one socket on each node.
  bool binds_to_fewest_sockets = false;
  // A job with --gpus-per-socket waits when its cores span more sockets than there are GPUs for. Earlier
  // releases start it with fewer.
  bool per_socket_is_exact = false;
  // With --gpus-per-task, any socket of the job may give GPUs for as many tasks as its cores could hold, and
  // the job waits if they fall short. Earlier releases fill the sockets in order, and start it with fewer.
  bool per_task_is_exact = false;
  // With --gpus-per-task and --hint=nomultithread a task is taken to need a core for each thread of its own
  // cores, so -n4 waits on an idle node of two sockets.
  bool strands_gpu_tasks = false;
  // With enforce-binding, GPUs on a socket without free cores count toward a node's rank if an earlier GPU of
  // the node is within reach.
  bool ranks_by_stranded_gpus = false;
  // scontrol shows shard:3(3/8,0/8), not shard:3(IDX:0).
  bool shows_slices_by_device = false;

  // Tasks.
  // The job has the tasks of -n, which must all fit. Earlier releases derive their number from its CPUs.
  bool task_count_is_exact = false;
  // -n3 --ntasks-per-node=2 gets the CPUs of three tasks, not of four.
  bool tasks_outrank_per_node = false;

  // Backfill
  bool stretches_time_min = false;  // a job that it starts gets more than --time-min where there is room
};

Policy policy_of(Release release);

}  // namespace confc::scheduling
