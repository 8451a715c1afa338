#include "scheduler/state/policy.h"

namespace confc::scheduling {

Policy policy_of(Release release) {
  using enum Release;
  return {
      .account_lists_follow_tree = release >= v23_02,
      .queues_other_groups = release >= v23_02,
      .limits_outrank_licenses = release >= v23_02,
      .takes_qos_lists = release >= v24_11,
      .pairs_group_and_user_tres = release < v25_11,
      .waived_min_nodes_adds_none = release >= v26_05,
      .counts_default_gpu_memory = release >= v25_05,
      .reserves_cores_across_sockets = release >= v23_11,
      .reserves_gres = release >= v23_11,
      .reserves_gres_by_line = release < v25_05,
      .reservations_refuse_other_types = release >= v25_05,
      .magnets_mind_end = release >= v25_11,
      .covers_by_partition = release >= v24_11,
      .flex_minds_reserved_cores = release >= v25_11,
      .second_closing_ends_pass = release >= v24_11,

      .one_node_by_default = release >= v23_02,
      .tests_over_any_limit = release >= v24_11,
      .excuses_cpu_count = release >= v25_05,
      .excuses_node_count = release >= v25_11,
      .queues_anything_while_down = release >= v24_11,
      .tasks_bound_nodes = release >= v26_05,
      .needs_task_per_node = release >= v26_05,
      .memory_limit_widens_tasks = release >= v24_11,
      .gpu_cpus_need_gpus = release >= v23_02,
      .gpu_cpus_are_minimum = release >= v24_05,
      .gpu_tasks_always_add_cpus = release >= v25_11,
      .node_list_may_be_longer = release >= v23_02,

      .offers_only_task_cpus = release != v22_05,
      .waits_for_preferred = release < v25_11,
      .one_node_first_fit = release >= v26_05,
      .retries_by_cause = release >= v25_11,
      .nodes_may_add_tasks = release >= v23_02,
      .retries_beyond_tasks = release >= v24_05 && release < v26_05,
      .drops_singly = release >= v24_11,
      .sleeping_keeps_weight = release >= v23_02,
      .booting_ranks_apart = release >= v25_05,
      .merges_equal_weights = release < v23_11,
      .joins_equal_lines = release >= v23_02,

      .lln_caps_at_first_share = release < v25_11,
      .shuns_only_willing_jobs = release >= v23_11,
      .shuns_from_afar = release >= v23_11 && release < v25_11,
      .cpu_limit_counts_others = release == v24_11,
      .socket_limit_counts_others = release < v25_05,
      .spreads_evenly = release >= v25_05,
      .linear_follows_tree = release < v24_05,
      .switch_fit_counts_cpus = release >= v23_02,
      .nearest_fitting_switch = release >= v24_05,

      .names_topology_refusal = release >= v24_11,
      .explains_topology_waits = release >= v26_05,
      .block_fit_counts_all = release >= v24_05,
      .segments_span_blocks = release >= v25_11,
      .ignores_large_segment = release >= v26_05,
      .blocks_refuse_arbitrary = release >= v26_05,

      .gres_bounds_tasks = release >= v23_11,
      .keeps_least_cores = release < v23_02,
      .sheds_whole_cores = release < v23_02,
      .gres_leaves_rest = release >= v24_05,
      .gres_bound_by_job_tasks = release >= v25_11,
      .only_devices_choose_cores = release >= v26_05,
      .devices_follow_cores = release >= v24_05,
      .binds_to_fewest_sockets = release < v25_05,
      .per_socket_is_exact = release >= v25_11,
      .per_task_is_exact = release >= v25_11,
      .strands_gpu_tasks = release >= v24_11 && release < v25_11,
      .ranks_by_stranded_gpus = release >= v25_11,
      .shows_slices_by_device = release >= v23_11,

      .task_count_is_exact = release >= v24_11,
      .tasks_outrank_per_node = release >= v24_11 && release < v25_11,

      .stretches_time_min = release >= v25_05,
  };
}

}  // namespace confc::scheduling
