# slurm.conf: keys that the newest release ignores or refuses. A line without advice or a replacement can
# simply go.
slurm:
  AccountingStorageLoc:
    meaning: The file or database of accounting plugins that no longer exist.
    releases: ..25.05
    refused: ..25.05
  AccountingStorageUser:
    meaning: The database user, which slurmdbd makes needless.
    ignored: 25.11..
  AccountingStoreJobComment:
    meaning: Whether a job's comment is recorded.
    type: boolean
    refused: 21.08..
    default: {..20.11: YES}
    replacement: AccountingStoreFlags=job_comment
  CacheGroups:
    meaning: Whether slurmd cached the groups of users.
    releases: ..20.11
    type: u16
    ignored: ..20.11
  CheckpointType:
    meaning: The plugin that took checkpoints of jobs.
    releases: ..20.11
    ignored: ..20.11
  JobCheckpointDir:
    meaning: The folder for checkpoints of jobs.
    releases: ..20.11
    ignored: ..20.11
  CoreSpecPlugin:
    meaning: The plugin that reserved cores on Cray systems.
    ignored: 24.05..
    type: plugin
    kind: core_spec
    loader: slurmd
    default: {..23.11: core_spec/none}
    values: [none, cray_aries]
  DefaultStorageHost:
    meaning: The host for both accounting and finished jobs.
    releases: ..20.11
    advice: Set AccountingStorageHost or JobCompHost instead.
  DefaultStorageLoc:
    meaning: The file or database for both accounting and finished jobs.
    releases: ..20.11
    advice: Set JobCompLoc instead.
  DefaultStoragePass:
    meaning: The password for both accounting and finished jobs.
    releases: ..20.11
    secret: true
    advice: Set AccountingStoragePass or JobCompPass instead.
  DefaultStoragePort:
    meaning: The port for both accounting and finished jobs.
    releases: ..20.11
    type: u32
    advice: Set AccountingStoragePort or JobCompPort instead.
  DefaultStorageType:
    meaning: The plugin for both accounting and finished jobs.
    releases: ..20.11
    advice: Set AccountingStorageType or JobCompType instead.
  DefaultStorageUser:
    meaning: The user for both accounting and finished jobs.
    releases: ..20.11
    advice: Set JobCompUser instead.
  ExtSensorsFreq:
    meaning: The time between readings of external sensors.
    type: u16
    ignored: 23.11..
    unit: seconds
  ExtSensorsType:
    meaning: The plugin that read external sensors.
    ignored: 23.11..
    type: plugin
    kind: ext_sensors
    default: {..23.02: ext_sensors/none}
    values: [none, rrd]
  FastSchedule:
    meaning: Whether the configured hardware counted or the real one.
    type: u16
    refused: all
    advice: Delete the line, and state each node's hardware as `slurmd -C` prints it.
    values: [{name: '1', deprecated: all}, {name: '2', replacement: SlurmdParameters=config_overrides}]
  GetEnvTimeout:
    meaning: How long loading a user's login environment may take.
    type: u16
    ignored: 25.05..
    unit: seconds
    default: {..24.11: 2}
  JobCredentialPrivateKey:
    meaning: The key with which OpenSSL signed job credentials.
    ignored: 23.11..
  JobCredentialPublicCertificate:
    meaning: The certificate with which OpenSSL checked job credentials.
    ignored: 23.11..
  KeepAliveTime:
    meaning: How long an idle connection of srun stays open.
    type: u32
    unit: seconds
    deprecated: 22.05..
    replacement: CommunicationParameters=keepalivetime=
  LaunchType:
    meaning: The plugin with which srun started tasks.
    ignored: 23.02..
    type: plugin
    kind: launch
    loader: commands
    default: {..22.05: launch/slurm}
    values: [slurm]
  MemLimitEnforce:
    meaning: Whether jobs above their memory were killed.
    releases: ..20.11
    refused: ..20.11
    values: [no]
    advice: Use ConstrainRAMSpace in cgroup.conf, or JobAcctGatherParams=OverMemoryKill.
  PowerParameters:
    meaning: Options of the power capping plugin.
    ignored: 24.05..
  PowerPlugin:
    meaning: The plugin that capped power on Cray systems.
    ignored: 24.05..
    type: plugin
    kind: power
    kind_optional: all
    default: {..23.11: power/none}
    values: [none, cray_aries]
  RoutePlugin:
    meaning: How messages are forwarded between nodes.
    ignored: 23.11..
    lenient: ..22.05
    type: plugin
    kind: route
    default: {..23.02: route/default}
    values: [default, {name: topology, replacement: TopologyParam=RouteTree}]
    advice: Use TopologyParam=RouteTree to forward messages along the switches.
  SallocDefaultCommand:
    meaning: The command that salloc ran when given none.
    refused: all
    advice: Use `LaunchParameters=use_interactive_step`, and InteractiveStepOptions for its options.
  SchedulerAuth:
    meaning: The key shared with an external scheduler.
    releases: ..23.11
    ignored: ..23.11
    secret: true
  SchedulerPort:
    meaning: The port of an external scheduler.
    releases: ..20.11
    type: u16
    ignored: ..20.11
  SchedulerRootFilter:
    meaning: Whether an external scheduler left root's partitions alone.
    releases: ..20.11
    type: u16
    ignored: ..20.11
  ChosLoc:
    meaning: The program that changed a job's operating system environment.
    releases: none
  Layouts:
    meaning: The layouts that described power and racks.
    releases: none
  MsgAggregationParams:
    meaning: How messages from nodes were bundled.
    releases: none
