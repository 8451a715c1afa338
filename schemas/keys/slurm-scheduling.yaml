# slurm.conf: placement, limits, priority and preemption.
slurm:
  SchedulerType:
    meaning: Whether small jobs may start ahead of their turn (backfill) or not (builtin).
    type: plugin
    kind: sched
    default: sched/backfill
    values: [backfill, builtin, hold ..20.11, {name: wiki, releases: none}, {name: wiki2, releases: none}]
  SchedulerParameters:
    meaning: Options that tune the main and backfill schedulers.
    type: options
    values: [
      allow_zero_lic, assoc_limit_stop, {name: batch_sched_delay=, min: 0}, bb_array_stage_cnt=,
      bf_allow_magnetic_slot 24.11.., bf_busy_nodes, bf_continue, bf_hetjob_immediate, bf_hetjob_prio=,
      {name: bf_interval=, min: -1, max: 10800}, {name: bf_job_part_count_reserve=, min: 0, max: 100000},
      bf_licenses 22.05.., {name: bf_max_job_array_resv=, min: 0, max: 1000},
      {name: bf_max_job_assoc=, min: 0}, {name: bf_max_job_part=, min: 0},
      {name: bf_max_job_start=, min: 0, max: 10000}, {name: bf_max_job_test=, min: 1, max: 1000000},
      {name: bf_max_job_user=, min: 0}, {name: bf_max_job_user_part=, min: 0},
      {name: bf_max_time=, min: 1, max: 3600}, {name: bf_min_age_reserve=, min: 0, max: 2592000},
      {name: bf_min_prio_reserve=, min: 1, max: 4294967295},
      {name: bf_node_space_size=, releases: 21.08.., min: 2, max: 2000000}, bf_one_resv_per_job,
      {name: bf_resolution=, min: 1, max: 3600}, bf_running_job_reserve, bf_topopt_enable 24.11..,
      {name: bf_topopt_iterations=, releases: 24.11.., min: 2, max: 30},
      {name: bf_window=, min: 1, max: 43200}, {name: bf_window_linear=, min: 0},
      {name: bf_yield_interval=, min: 1, max: 10000000},
      {name: bf_yield_rpc_cnt=, releases: 25.05.., min: 0, max: 200}, bf_yield_rpc_count= 25.05..,
      {name: bf_yield_sleep=, min: 1, max: 10000000}, {name: build_queue_timeout=, min: 100},
      {name: correspond_after_task_cnt=, min: 10}, {name: default_queue_depth=, min: 0}, defer,
      defer_batch 23.02.., delay_boot=, disable_hetero_steps, disable_hetjob_steps, disable_job_shrink,
      enable_hetero_steps ..20.11, enable_hetjob_steps, enable_job_state_cache 23.11..25.11, enable_user_top,
      extra_constraints 23.11.., ignore_constraint_validation 24.11.., Ignore_NUMA,
      ignore_prefer_validation 22.05.., interval=, inventory_interval= ..20.11, jobs_per_user_per_hour=,
      {name: kill_invalid_depend, releases: ..21.08, replacement: DependencyParameters=kill_invalid_depend},
      max_array_tasks=,
      {name: max_depend_depth=, releases: ..21.08, replacement: DependencyParameters=max_depend_depth=},
      {name: max_rpc_cnt=, min: 0, max: 1000}, {name: max_rpc_count=, min: 0, max: 1000},
      {name: max_sched_time=, min: 1}, max_script_size=, max_submit_line_size= 23.11..,
      {name: max_switch_wait=, min: 0}, no_backup_scheduling, no_env_cache ..24.11, nohold_on_prolog_fail,
      pack_serial_at_end, {name: partition_job_depth=, min: 0}, permit_job_expansion,
      {name: preempt_reorder_count=, min: 0}, preempt_strict_order, preempt_youngest_first,
      reduce_completing_frag, requeue_delay= 25.11.., requeue_on_resume_failure 25.05..,
      requeue_setup_env_fail ..24.11, salloc_wait_nodes, sbatch_wait_nodes, {name: sched_interval=, min: -1},
      {name: sched_max_job_start=, min: 0}, {name: sched_min_interval=, min: 0}, spec_cores_first,
      step_retry_count=, step_retry_time=, time_min_as_soft_limit 23.11.., whole_hetjob, whole_pack]
  SchedulerTimeSlice:
    meaning: How long each job runs in turn under gang scheduling.
    type: u16
    unit: seconds
    default: 30
    min: 5
    lenient: all
  SelectType:
    meaning: Whether jobs get whole nodes (linear) or cores, memory and GRES (cons_tres).
    type: plugin
    kind: select
    default: {..23.02: select/linear, 23.11..: select/cons_tres}
    values: [
      cons_tres, linear, {name: cons_res, releases: ..23.02, replacement: cons_tres}, cray_aries ..23.11,
      {name: serial, releases: none}]
  SelectTypeParameters:
    meaning: The unit in which nodes are shared out, and whether memory counts. The default applies to
      cons_tres only.
    type: flags
    default: {24.05..: CR_Core_Memory}
    values: [
      CR_CPU, CR_CPU_Memory, CR_Core, CR_Core_Memory, CR_Socket, CR_Socket_Memory, CR_Memory,
      CR_ONE_TASK_PER_CORE, CR_CORE_DEFAULT_DIST_BLOCK, CR_LLN, CR_Pack_Nodes, CR_NO_DIST_TOPO_BLOCK 26.05..,
      
      {name: CR_ALLOCATE_FULL_SOCKET, releases: ..22.05, deprecated: ..22.05},
      LL_SHARED_GRES 23.11.., MULTIPLE_SHARING_GRES_PJ 23.11..,
      ENFORCE_BINDING_GRES 23.11.., ONE_TASK_PER_SHARING_GRES 23.11.., OTHER_CONS_RES ..23.02,
      OTHER_CONS_TRES ..23.11]
  GresTypes:
    meaning: The kinds of generic resource, such as gpu, that nodes may have.
    type: list
  Licenses:
    meaning: Licences that jobs can ask for, each as name:count.
    type: list
  LicenseParameters:
    meaning: Options for licences.
    releases: 26.05..
    type: options
    values: [RemoteFuzzyMatch 26.05..]
  DefMemPerCPU:
    meaning: The memory for each CPU of a job that asks for none; 0 gives it all of the node's.
    type: u64
    unit: MB
    default: 0
  DefMemPerNode:
    meaning: The memory on each node of a job that asks for none; 0 gives it all of the node's.
    type: u64
    unit: MB
    default: 0
  DefMemPerGPU:
    meaning: The memory for each GPU of a job that asks for none.
    type: u64
    unit: MB
  DefCPUPerGPU:
    meaning: The CPUs for each GPU of a job that names no number.
    type: u64
  MaxMemPerCPU:
    meaning: The most memory for each CPU; a job that wants more is given more CPUs. 0 is no limit.
    type: u64
    unit: MB
    default: 0
  MaxMemPerNode:
    meaning: The most memory that a job may have on a node; 0 is no limit.
    type: u64
    unit: MB
    default: 0
  EnforcePartLimits:
    meaning: Refuses, at submission, a job that breaks the limits of its partitions.
    type: choice
    default: NO
    values: [
      NO, ANY, ALL, {name: YES, alias_of: ANY}, {name: UP, alias_of: ANY}, {name: TRUE, alias_of: ANY},
      {name: 1, alias_of: ANY}, {name: DOWN, alias_of: NO}, {name: FALSE, alias_of: NO},
      {name: 0, alias_of: NO}]
  AllowSpecResourcesUsage:
    meaning: Lets jobs ask for the cores that are reserved for the system.
    type: boolean
    default: NO
  MaxArraySize:
    meaning: One more than the highest index of a job array; 0 turns arrays off.
    type: u32
    default: 1001
    max: 4000001
    lenient: all
  MaxJobCount:
    meaning: The most jobs that the controller holds at once, lately finished ones included.
    type: u32
    default: 10000
    min: 1
  MaxStepCount:
    meaning: The most steps in one job.
    type: u32
    default: 40000
    min: 1
  MaxTasksPerNode:
    meaning: The most tasks of one step on one node.
    type: u16
    default: 512
  MaxBatchRequeue:
    meaning: How often a batch job is requeued after failures before it is held.
    releases: 23.02..
    type: u32
    default: 5
  FirstJobId:
    meaning: The lowest job id.
    type: u32
    default: 1
    min: 1
    lenient: ..20.11
  MaxJobId:
    meaning: The highest job id, after which ids start over.
    type: u32
    default: 67043328
    max: 67108863
    lenient: all
  MinJobAge:
    meaning: How long the controller remembers a finished job.
    type: u32
    unit: seconds
    default: 300
    min: 2
    lenient: all
  OverTimeLimit:
    meaning: How far a job may run past its time limit.
    type: u16
    unit: minutes
    default: 0
  ResvOverRun:
    meaning: How far a job may run past the end of its reservation.
    type: u16
    unit: minutes
    default: 0
  CompleteWait:
    meaning: How long scheduling pauses while a job is completing.
    type: u16
    unit: seconds
    default: 0
  DependencyParameters:
    meaning: Options for dependencies between jobs.
    type: options
    values: [disable_remote_singleton, kill_invalid_depend, max_depend_depth=]
  ScronParameters:
    meaning: Options of scrontab.
    type: options
    values: [enable, explicit_scancel 23.02..]
  JobSubmitPlugins:
    meaning: Plugins that check or change each job as it is submitted, in this order.
    type: plugins
    kind: job_submit
    kind_optional: all
    values: [
      lua, all_partitions, defaults, logging, partition, pbs, require_timelimit, throttle,
      cray_aries ..23.11]
  CliFilterPlugins:
    meaning: Plugins that check or change the options of sbatch, salloc and srun.
    type: plugins
    kind: cli_filter
    loader: commands
    kind_optional: all
    default: cli_filter/none
    values: [none, lua, syslog, user_defaults]
  CliFilterParameters:
    meaning: Options of the plugins in CliFilterPlugins.
    releases: 25.11..
    type: list
  BurstBufferType:
    meaning: The plugin that stages a job's data in and out.
    type: plugins
    kind: burst_buffer
    kind_optional: all
    values: [datawarp, lua 21.08.., generic ..20.11]
  BurstBufferParameters:
    meaning: Options of the burst buffer, which Slurm takes from burst_buffer.conf instead.
    ignored: all
  NodeFeaturesPlugins:
    meaning: Plugins that change the features of a node, often by a reboot.
    type: plugins
    kind: node_features
    loader: both
    kind_optional: all
    values: [helpers 21.08.., knl_generic ..25.05, knl_cray ..23.11]
  PreemptType:
    meaning: What decides which jobs may be preempted.
    type: plugin
    kind: preempt
    default: preempt/none
    values: [none, partition_prio, qos]
  PreemptMode:
    meaning: What happens to a preempted job, and whether jobs take turns (GANG).
    type: flags
    default: OFF
    values: [
      OFF, CANCEL, REQUEUE, SUSPEND, GANG, WITHIN 22.05.., PRIORITY 25.05.., {name: CLUSTER, alias_of: OFF},
      {name: ON, alias_of: SUSPEND}]
  PreemptExemptTime:
    meaning: How long a job runs before it may be preempted.
    type: time
    unit: seconds
  PreemptParameters:
    meaning: Options for preemption.
    releases: 23.02..
    type: options
    values: [
      min_exempt_priority= 23.02.., reclaim_licenses 23.02..,
      {name: reorder_count=, releases: 23.02.., min: 0}, send_user_signal 23.02.., strict_order 23.02..,
      suspend_grace_time 23.11.., youngest_first 23.02..]
  PriorityType:
    meaning: Whether jobs queue in order of arrival (basic) or by weighted factors.
    type: plugin
    kind: priority
    default: {..23.02: priority/basic, 23.11..: priority/multifactor}
    values: [basic, multifactor]
  PriorityFlags:
    meaning: Variations of the multifactor priority. FAIR_TREE applies unless another flag turns it off.
    type: options
    values: [
      ACCRUE_ALWAYS, CALCULATE_RUNNING, DEPTH_OBLIVIOUS, INCR_ONLY, MAX_TRES, MAX_TRES_GRES 25.05..,
      NO_FAIR_TREE, NO_NORMAL_ALL, NO_NORMAL_ASSOC, NO_NORMAL_PART, NO_NORMAL_QOS, NO_NORMAL_TRES,
      SMALL_RELATIVE_TO_TIME, FAIR_TREE]
  PriorityCalcPeriod:
    meaning: How often usage and priorities are worked out again.
    type: time
    unit: minutes
    default: 5
    min: 1
  PriorityDecayHalfLife:
    meaning: The time after which past usage counts half; 0 turns decay off.
    type: time
    unit: minutes
    default: 7-0
  PriorityMaxAge:
    meaning: The wait at which a job's age factor is full.
    type: time
    unit: minutes
    default: 7-0
  PriorityUsageResetPeriod:
    meaning: How often past usage is forgotten.
    type: choice
    default: NONE
    values: [NONE, NOW, DAILY, WEEKLY, MONTHLY, QUARTERLY, YEARLY]
  PriorityFavorSmall:
    meaning: Makes the size factor favour small jobs.
    type: boolean
    default: NO
  PriorityParameters:
    meaning: Options for a site's priority plugin.
  PrioritySiteFactorPlugin:
    meaning: A site's plugin that adds a factor to priorities.
    type: plugin
    kind: site_factor
    lenient: ..22.05
    default: site_factor/none
    values: [none, example 23.11..]
  PrioritySiteFactorParameters:
    meaning: Options of the plugin in PrioritySiteFactorPlugin.
  PriorityWeightAge:
    meaning: How much waiting adds to a job's priority.
    type: u32
    default: 0
  PriorityWeightAssoc:
    meaning: How much the association's priority adds to a job's.
    type: u32
    default: 0
  PriorityWeightFairshare:
    meaning: How much an unused share adds to a job's priority.
    type: u32
    default: 0
  PriorityWeightJobSize:
    meaning: How much size adds to a job's priority.
    type: u32
    default: 0
  PriorityWeightPartition:
    meaning: How much PriorityJobFactor adds to a job's priority.
    type: u32
    default: 0
  PriorityWeightQOS:
    meaning: How much the QOS adds to a job's priority.
    type: u32
    default: 0
  PriorityWeightTRES:
    meaning: How much each resource adds to a job's priority, as in CPU=1000,GRES/gpu=3000.
    type: list
  FairShareDampeningFactor:
    meaning: Softens the penalty for using more than one's share.
    type: u16
    default: 1
