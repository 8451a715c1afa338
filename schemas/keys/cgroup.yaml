cgroup:
  CgroupPlugin:
    meaning: The version of control groups to use.
    releases: 21.08..
    type: choice
    loader: slurmd
    default: {..21.08: cgroup/v1, 22.05..: autodetect}
    values: [autodetect, cgroup/v1, cgroup/v2 22.05.., disabled 24.05..]
  CgroupMountpoint:
    meaning: Where control groups are mounted.
    type: path
    default: /sys/fs/cgroup
  CgroupSlice:
    meaning: The systemd slice that holds the job steps.
    releases: 25.11..
  CgroupJobIdPaths:
    meaning: Names the control groups of jobs by job id.
    releases: 26.05..
    type: boolean
    default: NO
  ConstrainCores:
    meaning: Confines a job to its cores.
    type: boolean
    default: NO
  ConstrainDevices:
    meaning: Confines a job to its GRES devices.
    type: boolean
    default: NO
  ConstrainRAMSpace:
    meaning: Confines a job to its memory.
    type: boolean
    default: NO
  ConstrainSwapSpace:
    meaning: Limits the swap that a job may use.
    type: boolean
    default: NO
  AllowedRAMSpace:
    meaning: A job's memory limit, as a share of what it asked for.
    type: real
    unit: percent
    default: 100
  AllowedSwapSpace:
    meaning: A job's swap limit, as a share of the memory that it asked for.
    type: real
    unit: percent
    default: 0
  MaxRAMPercent:
    meaning: The highest memory limit, as a share of the node's memory.
    type: real
    unit: percent
    default: 100
  MaxSwapPercent:
    meaning: The highest swap limit, as a share of the node's memory.
    type: real
    unit: percent
    default: 100
  MinRAMSpace:
    meaning: The lowest memory limit.
    type: u64
    unit: MB
    default: 30
  MemorySwappiness:
    meaning: How readily a job's memory is swapped out, under cgroup/v1.
    type: u64
    max: 100
    lenient: all
  EnableControllers:
    meaning: Has slurmd enable the controllers on the way to its control group.
    releases: 23.02..
    type: boolean
    default: NO
  EnableExtraControllers:
    meaning: Further controllers to enable for jobs.
    releases: 25.05..
    type: list
  IgnoreSystemd:
    meaning: Makes control groups without asking systemd.
    releases: 22.05..
    type: boolean
    default: NO
  IgnoreSystemdOnFailure:
    meaning: Makes control groups directly when systemd fails to.
    releases: 22.05..
    type: boolean
    default: NO
  SystemdTimeout:
    meaning: How long slurmd waits for systemd to make its scope.
    releases: 24.05..
    type: u64
    unit: milliseconds
    default: 1000
  SignalChildrenProcesses:
    meaning: Signals every process of a step, not only its tasks.
    releases: 23.11..
    type: boolean
    default: NO
  CgroupAutomount:
    meaning: Whether slurmd mounted missing control groups.
    type: boolean
    ignored: 23.11..
  CgroupReleaseAgentDir:
    meaning: The folder of the scripts that removed empty control groups.
    releases: ..25.05
    ignored: ..21.08
    refused: 22.05..25.05
  AllowedDevicesFile:
    meaning: The file that listed the devices open to every job.
    type: path
    ignored: 22.05..
  AllowedKmemSpace:
    meaning: A job's limit on kernel memory, in bytes.
    releases: ..23.02
    type: real
    deprecated: 23.02
  ConstrainKmemSpace:
    meaning: Whether a job's kernel memory was limited.
    releases: ..23.02
    type: boolean
    deprecated: 23.02
  MaxKmemPercent:
    meaning: The highest limit on kernel memory, as a share of the node's memory.
    releases: ..23.02
    type: real
    unit: percent
    deprecated: 23.02
  MinKmemSpace:
    meaning: The lowest limit on kernel memory.
    releases: ..23.02
    type: u64
    unit: MB
    deprecated: 23.02
  MemoryLimitEnforcement:
    meaning: A switch that Slurm reads and never uses.
    type: boolean
    ignored: all
  MemoryLimitThreshold:
    meaning: A number that Slurm reads and never uses.
    type: real
    ignored: all
  RootOwnedCgroups:
    meaning: Whether root owned the control groups of jobs.
    releases: 23.02
    type: boolean
  TaskAffinity:
    meaning: Whether task/cgroup also bound tasks to CPUs.
    releases: ..21.08
    type: boolean
    values: [no]
    advice: Add task/affinity to TaskPlugin in slurm.conf instead.
