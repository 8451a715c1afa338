# slurm.conf: how jobs are started, confined and ended.
slurm:
  ProctrackType:
    meaning: How slurmd finds the processes of a job.
    type: plugin
    kind: proctrack
    loader: slurmd
    default: proctrack/cgroup
    values: [cgroup, linuxproc, pgid, cray_aries ..23.11]
  TaskPlugin:
    meaning: How tasks are bound and confined to their resources.
    type: plugins
    kind: task
    loader: slurmd
    kind_optional: all
    default: task/none
    values: [none, affinity, cgroup, cray_aries ..23.11]
  TaskPluginParam:
    meaning: How tasks are bound when a job does not say.
    type: flags
    values: [
      None, Sockets, Cores, Threads, Boards ..21.08, Verbose, Autobind=, SlurmdOffSpec, OOMKillStep 24.11..,
      SlurmdSpecOverride 25.05.., {name: Sched, releases: ..20.11, deprecated: ..20.11}, Cpusets none]
  JobContainerType:
    meaning: The plugin that gives each job private folders.
    type: plugins
    kind: job_container
    loader: slurmd
    kind_optional: all
    default: job_container/none
    deprecated: 25.11..
    replacement: NamespaceType
    values: [none, tmpfs, cncu ..23.11, linux 25.11..]
  NamespaceType:
    meaning: The plugin that gives each job private folders and namespaces.
    releases: 25.11..
    type: plugins
    kind: namespace
    loader: slurmd
    kind_optional: all
    default: namespace/none
    values: [none, tmpfs, linux]
  MpiDefault:
    meaning: The kind of MPI that srun sets up when a job does not say.
    type: plugin
    kind: mpi
    loader: commands
    kind_optional: all
    default: none
    values: [
      none, pmi2, pmix, pmix_v1 ..21.08, pmix_v2, pmix_v3, pmix_v4, pmix_v5 22.05.., pmix_v6 25.05..,
      cray_shasta, {name: openmpi, alias_of: none, deprecated: ..23.02}]
  MpiParams:
    meaning: Options for MPI, such as a range of ports.
    type: list
  LaunchParameters:
    meaning: Options for starting tasks.
    type: options
    values: [
      batch_step_set_cpu_freq, cray_net_exclusive ..23.11, disable_send_gids, enable_nss_slurm,
      interactive_step_set_cpu_freq 25.11.., lustre_no_flush ..23.11, mem_sort ..25.11, mpir_use_nodeaddr,
      slurmstepd_memlock, slurmstepd_memlock_all, srun_exclusive_allocation 26.05.., test_exec,
      ulimit_pam_adopt 23.02.., use_interactive_step]
  InteractiveStepOptions:
    meaning: The options of the srun that salloc starts with use_interactive_step.
    default: --interactive --preserve-env --pty $SHELL
  BatchStartTimeout:
    meaning: How long a batch job may take to start.
    type: u16
    unit: seconds
    default: 10
  InactiveLimit:
    meaning: How long srun or salloc may stay silent before its job is ended; 0 is no limit.
    type: u16
    unit: seconds
    default: 0
  KillWait:
    meaning: The time between SIGTERM and SIGKILL when a job is ended.
    type: u16
    unit: seconds
    default: 30
  KillOnBadExit:
    meaning: Ends a whole step (1) when one of its tasks fails.
    type: u16
    default: 0
  WaitTime:
    meaning: How long srun waits for the other tasks after the first has ended; 0 is no limit.
    type: u16
    unit: seconds
    default: 0
  EioTimeout:
    meaning: How long srun waits for the last output of a step.
    type: u16
    unit: seconds
    default: 60
  UnkillableStepProgram:
    meaning: A program run when a job's processes survive SIGKILL.
    type: path
  UnkillableStepTimeout:
    meaning: How long processes may survive SIGKILL before their node is drained.
    type: u16
    unit: seconds
    default: 60
  JobFileAppend:
    meaning: Appends to (1) or empties (0) a job's output files.
    type: u16
    default: 0
  JobRequeue:
    meaning: Whether batch jobs may be requeued (1) unless they say otherwise.
    type: u16
    default: 1
    max: 1
    lenient: all
  RequeueExit:
    meaning: Exit codes, such as 1-9,18, that requeue a batch job.
  RequeueExitHold:
    meaning: Exit codes that requeue a batch job and hold it.
  Prolog:
    meaning: A program run on each node before a job.
    type: path
    repeats: 24.05..
  Epilog:
    meaning: A program run on each node after a job.
    type: path
    repeats: 24.05..
  PrologSlurmctld:
    meaning: A program run on the controller before a job.
    type: path
    repeats: 24.05..
  EpilogSlurmctld:
    meaning: A program run on the controller after a job.
    type: path
    repeats: 24.05..
  PrologFlags:
    meaning: When and how the prolog runs.
    type: flags
    values: [
      Alloc, Contain, DeferBatch 22.05.., ForceRequeueOnFail 23.02.., NoHold, RunInJob 24.05.., Serial, X11]
  PrologEpilogTimeout:
    meaning: How long a prolog or an epilog may run.
    type: u16
    unit: seconds
  PrologTimeout:
    meaning: How long a prolog may run.
    releases: 25.05..
    type: u16
    unit: seconds
  EpilogTimeout:
    meaning: How long an epilog may run.
    releases: 25.05..
    type: u16
    unit: seconds
  EpilogMsgTime:
    meaning: The controller's time for one epilog message, by which nodes spread theirs out.
    type: u32
    unit: microseconds
    default: 2000
    max: 1000000
    lenient: all
  PrEpPlugins:
    meaning: Plugins that run before and after jobs.
    type: plugins
    kind: prep
    loader: both
    kind_optional: all
    default: prep/script
    values: [script]
  PrEpParameters:
    meaning: Options of the plugins in PrEpPlugins.
  SrunProlog:
    meaning: A program that srun runs before a step.
    type: path
  SrunEpilog:
    meaning: A program that srun runs after a step.
    type: path
  TaskProlog:
    meaning: A program run as the user before each task.
    type: path
  TaskEpilog:
    meaning: A program run as the user after each task.
    type: path
  ResvProlog:
    meaning: A program run when a reservation begins.
    type: path
  ResvEpilog:
    meaning: A program run when a reservation ends.
    type: path
  SrunPortRange:
    meaning: The ports on which srun listens, such as 60001-63000.
  PropagatePrioProcess:
    meaning: "Whether tasks take the nice value of the submitting process: 0 no, 1 yes, 2 but below slurmd."
    type: u16
    default: 0
    max: 2
  PropagateResourceLimits:
    meaning: The ulimits that jobs take from the submitting shell.
    type: list
    default: ALL
  PropagateResourceLimitsExcept:
    meaning: The ulimits that jobs do not take from the submitting shell.
    type: list
  VSizeFactor:
    meaning: A job's limit on virtual memory, as a share of its real memory; 0 is no limit.
    type: u16
    unit: percent
    default: 0
  TmpFS:
    meaning: The file system whose size a node reports as TmpDisk.
    type: path
    default: /tmp
  X11Parameters:
    meaning: Options for X11 forwarding.
    type: options
    values: [home_xauthority]
  BcastParameters:
    meaning: Options for sbcast and srun --bcast.
    releases: 21.08..
    type: list
  SbcastParameters:
    alias_of: BcastParameters
    releases: all
    deprecated: 21.08..
    replacement: BcastParameters
  BcastExclude:
    meaning: Folders whose libraries sbcast does not send.
    releases: 21.08..
    type: list
    default: /lib,/usr/lib,/lib64,/usr/lib64
  CpuFreqDef:
    meaning: The CPU governor of a job that names none.
    type: choice
    lenient: all
    values: [Conservative, OnDemand, Performance, PowerSave, SchedUtil 21.08..]
  CpuFreqGovernors:
    meaning: The CPU governors that jobs may ask for.
    type: flags
    lenient: all
    default: OnDemand,Performance,UserSpace
    values: [Conservative, OnDemand, Performance, PowerSave, SchedUtil 21.08.., UserSpace]
  GpuFreqDef:
    meaning: The GPU frequency of a job that names none.
    default: {..22.05: "high,memory=high"}
