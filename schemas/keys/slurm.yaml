down_nodes:
  Reason: {}
  State: {}
frontend:
  AllowGroups: {releases: ..24.11}
  AllowUsers: {releases: ..24.11}
  DenyGroups: {releases: ..24.11}
  DenyUsers: {releases: ..24.11}
  FrontendAddr: {releases: ..24.11}
  Port: {releases: ..24.11, type: u16}
  Reason: {releases: ..24.11}
  State: {releases: ..24.11}
node:
  BcastAddr: {}
  Boards: {type: u16}
  CoreSpecCount: {type: u16}
  CoresPerSocket: {type: u16}
  CpuBind: {}
  CPUs: {type: u16}
  CPUSpecList: {}
  Feature: {alias_of: Features}
  Features: {}
  Gres: {}
  GresConf: {releases: 25.11..}
  MemSpecLimit: {type: u64}
  NodeAddr: {}
  NodeHostname: {}
  Parameters: {releases: 25.11..}
  Port: {}
  Procs: {type: u16, alias_of: CPUs}
  RealMemory: {type: u64}
  Reason: {}
  RestrictedCoresPerGPU: {releases: 24.05.., type: u16}
  Sockets: {type: u16}
  SocketsPerBoard: {type: u16}
  State: {}
  SuspendTime: {releases: 26.05..}
  ThreadsPerCore: {type: u16}
  TmpDisk: {type: u32}
  Topology: {releases: 25.05..}
  TRESWeights: {}
  Weight: {type: u32}
node_set:
  Feature: {}
  Nodes: {}
partition:
  AllocNodes: {}
  AllowAccounts: {}
  AllowGroups: {}
  AllowQos: {}
  Alternate: {}
  CpuBind: {}
  Default: {type: boolean}
  DefaultTime: {}
  DefCPUPerGPU: {type: u64}
  DefMemPerCPU: {type: u64}
  DefMemPerGPU: {type: u64}
  DefMemPerNode: {type: u64}
  DenyAccounts: {}
  DenyQos: {}
  DisableRootJobs: {type: boolean}
  Exclusive: {releases: 26.05..}
  ExclusiveTopo: {releases: 24.05.., type: boolean}
  ExclusiveUser: {type: boolean}
  GraceTime: {type: u32}
  Hidden: {type: boolean}
  LLN: {type: boolean}
  MaxCPUsPerNode: {type: u32}
  MaxCPUsPerSocket: {releases: 23.02.., type: u32}
  MaxMemPerCPU: {type: u64}
  MaxMemPerNode: {type: u64}
  MaxNodes: {type: u32}
  MaxTime: {}
  MinNodes: {type: u32}
  Nodes: {}
  OverSubscribe: {}
  OverTimeLimit: {}
  PowerDownOnIdle: {releases: 23.02.., type: boolean}
  PreemptMode: {}
  Priority: {type: u16}
  PriorityJobFactor: {type: u16}
  PriorityTier: {type: u16}
  QOS: {}
  ReqResv: {type: boolean}
  ResumeTimeout: {releases: 21.08.., type: u16}
  RootOnly: {type: boolean}
  SelectTypeParameters: {}
  Shared: {alias_of: OverSubscribe}
  State: {}
  SuspendTime: {releases: 21.08..}
  SuspendTimeout: {releases: 21.08.., type: u16}
  Topology: {releases: 25.05..}
  TRESBillingWeights: {}
power_action:
  Location: {releases: 26.05..}
  Program: {releases: 26.05..}
slurm:
  AccountingStorageBackupHost: {}
  AccountingStorageEnforce: {}
  AccountingStorageExternalHost: {}
  AccountingStorageHost: {}
  AccountingStorageLoc: {releases: ..25.05}
  AccountingStorageParameters: {}
  AccountingStoragePass: {secret: true}
  AccountingStoragePort: {type: u16}
  AccountingStorageTRES: {}
  AccountingStorageType: {default: accounting_storage/none}
  AccountingStorageUser: {releases: ..25.05}
  AccountingStoreFlags: {releases: 21.08..}
  AccountingStoreJobComment: {type: boolean}
  AcctGatherEnergyType: {}
  AcctGatherFilesystemType: {}
  AcctGatherInfinibandType: {alias_of: AcctGatherInterconnectType}
  AcctGatherInterconnectType: {}
  AcctGatherNodeFreq: {type: u16}
  AcctGatherProfileType: {}
  AllowSpecResourcesUsage: {type: boolean}
  AuthAltParameters: {}
  AuthAltTypes: {}
  AuthInfo: {}
  AuthType: {default: auth/munge}
  BackupAddr: {}
  BackupController: {}
  BatchStartTimeout: {type: u16}
  BcastExclude: {releases: 21.08..}
  BcastParameters: {releases: 21.08..}
  BurstBufferParameters: {}
  BurstBufferType: {}
  CacheGroups: {releases: ..20.11, type: u16}
  CertgenParameters: {releases: 25.05..}
  CertgenType: {releases: 25.05..}
  CertmgrParameters: {releases: 24.11..}
  CertmgrType: {releases: 24.11..}
  CheckpointType: {releases: ..20.11}
  CliFilterParameters: {releases: 25.11..}
  CliFilterPlugins: {}
  ClusterName: {}
  CommunicationParameters: {}
  CompleteWait: {type: u16}
  ControlAddr: {}
  ControlMachine: {}
  CoreSpecPlugin: {releases: ..23.11}
  CpuFreqDef: {}
  CpuFreqGovernors: {}
  CredType: {}
  CryptoType: {alias_of: CredType}
  DataParserParameters: {releases: 24.11..}
  DebugFlags: {}
  DefaultStorageHost: {releases: ..20.11}
  DefaultStorageLoc: {releases: ..20.11}
  DefaultStoragePass: {releases: ..20.11, secret: true}
  DefaultStoragePort: {releases: ..20.11, type: u32}
  DefaultStorageType: {releases: ..20.11}
  DefaultStorageUser: {releases: ..20.11}
  DefCPUPerGPU: {type: u64}
  DefMemPerCPU: {type: u64}
  DefMemPerGPU: {type: u64}
  DefMemPerNode: {type: u64}
  DependencyParameters: {}
  DisableRootJobs: {type: boolean}
  DownNodes: {opens: down_nodes}
  EioTimeout: {type: u16}
  EnforcePartLimits: {default: NO}
  Epilog: {}
  EpilogMsgTime: {type: u32}
  EpilogSlurmctld: {}
  EpilogTimeout: {releases: 25.05.., type: u16}
  ExtSensorsFreq: {releases: ..23.02, type: u16}
  ExtSensorsType: {releases: ..23.02}
  FairShareDampeningFactor: {type: u16}
  FastSchedule: {type: u16}
  FederationParameters: {}
  FirstJobId: {type: u32, default: 1}
  FrontendName: {releases: ..24.11, opens: frontend}
  GetEnvTimeout: {releases: ..24.11, type: u16}
  GpuFreqDef: {}
  GresTypes: {}
  GroupUpdateForce: {type: u16}
  GroupUpdateTime: {type: u16}
  HashPlugin: {releases: 24.05..}
  HealthCheckInterval: {type: u16}
  HealthCheckNodeState: {}
  HealthCheckProgram: {}
  HealthCheckTimeout: {releases: 26.05.., type: u16}
  HttpParserType: {releases: 25.11..}
  InactiveLimit: {type: u16}
  InteractiveStepOptions: {}
  JobAcctGatherFrequency: {}
  JobAcctGatherParams: {}
  JobAcctGatherType: {}
  JobCheckpointDir: {releases: ..20.11}
  JobCompHost: {}
  JobCompLoc: {}
  JobCompParams: {}
  JobCompPass: {secret: true}
  JobCompPassScript: {releases: 25.11..}
  JobCompPort: {type: u32}
  JobCompType: {}
  JobCompUser: {}
  JobContainerType: {}
  JobCredentialPrivateKey: {releases: ..23.02}
  JobCredentialPublicCertificate: {releases: ..23.02}
  JobFileAppend: {type: u16}
  JobRequeue: {type: u16}
  JobSubmitPlugins: {}
  KeepAliveTime: {type: u32}
  KillOnBadExit: {type: u16}
  KillWait: {type: u16, default: 30}
  LaunchParameters: {}
  LaunchType: {}
  LicenseParameters: {releases: 26.05..}
  Licenses: {}
  LogTimeFormat: {}
  MailDomain: {}
  MailProg: {}
  MaxArraySize: {type: u32, default: 1001}
  MaxBatchRequeue: {releases: 23.02.., type: u32}
  MaxDBDMsgs: {type: u32}
  MaxJobCount: {type: u32, default: 10000}
  MaxJobId: {type: u32}
  MaxMemPerCPU: {type: u64}
  MaxMemPerNode: {type: u64}
  MaxNodeCount: {releases: 22.05.., type: u32}
  MaxStepCount: {type: u32}
  MaxTasksPerNode: {type: u16, default: 512}
  MCSParameters: {}
  MCSPlugin: {}
  MemLimitEnforce: {releases: ..20.11}
  MessageTimeout: {type: u16, default: 10}
  MetricsAuthUsers: {releases: 26.05..}
  MetricsParameters: {releases: 26.05..}
  MetricsType: {releases: 25.11..}
  MinJobAge: {type: u32}
  MpiDefault: {}
  MpiParams: {}
  NamespaceType: {releases: 25.11..}
  NodeFeaturesPlugins: {}
  NodeName: {opens: node}
  NodeSet: {opens: node_set}
  OverTimeLimit: {type: u16}
  PartitionName: {opens: partition}
  PluginDir: {}
  PlugStackConfig: {}
  PowerAction: {releases: 26.05.., opens: power_action}
  PowerParameters: {releases: ..23.11}
  PowerPlugin: {releases: ..23.11}
  PreemptExemptTime: {}
  PreemptMode: {default: OFF}
  PreemptParameters: {releases: 23.02..}
  PreemptType: {default: preempt/none}
  PrEpParameters: {}
  PrEpPlugins: {}
  PriorityCalcPeriod: {}
  PriorityDecayHalfLife: {}
  PriorityFavorSmall: {type: boolean}
  PriorityFlags: {}
  PriorityMaxAge: {}
  PriorityParameters: {}
  PrioritySiteFactorParameters: {}
  PrioritySiteFactorPlugin: {}
  PriorityType: {default: {..23.02: priority/basic, 23.11..: priority/multifactor}}
  PriorityUsageResetPeriod: {}
  PriorityWeightAge: {type: u32}
  PriorityWeightAssoc: {type: u32}
  PriorityWeightFairshare: {type: u32}
  PriorityWeightJobSize: {type: u32}
  PriorityWeightPartition: {type: u32}
  PriorityWeightQOS: {type: u32}
  PriorityWeightTRES: {}
  PrivateData: {}
  ProctrackType: {default: proctrack/cgroup}
  Prolog: {}
  PrologEpilogTimeout: {type: u16}
  PrologFlags: {}
  PrologSlurmctld: {}
  PrologTimeout: {releases: 25.05.., type: u16}
  PropagatePrioProcess: {type: u16}
  PropagateResourceLimits: {}
  PropagateResourceLimitsExcept: {}
  RebootProgram: {}
  ReconfigFlags: {}
  RequeueExit: {}
  RequeueExitHold: {}
  ResumeFailProgram: {}
  ResumeProgram: {}
  ResumeRate: {type: u16}
  ResumeTimeout: {type: u16, default: 60}
  ResvEpilog: {}
  ResvOverRun: {type: u16}
  ResvProlog: {}
  ReturnToService: {type: u16, default: 0}
  RoutePlugin: {}
  SallocDefaultCommand: {}
  SbcastParameters: {}
  SchedulerAuth: {releases: none}
  SchedulerParameters: {}
  SchedulerPort: {releases: ..20.11, type: u16}
  SchedulerRootFilter: {releases: ..20.11, type: u16}
  SchedulerTimeSlice: {type: u16}
  SchedulerType: {default: sched/backfill}
  ScronParameters: {}
  SelectType: {default: {..23.02: select/linear, 23.11..: select/cons_tres}}
  SelectTypeParameters: {}
  SlurmctldAddr: {}
  SlurmctldDebug: {}
  SlurmctldHost: {}
  SlurmctldHttpAuthParameters: {releases: 26.05..}
  SlurmctldLogFile: {}
  SlurmctldParameters: {}
  SlurmctldPidFile: {}
  SlurmctldPlugstack: {releases: ..22.05}
  SlurmctldPort: {default: 6817}
  SlurmctldPrimaryOffProg: {}
  SlurmctldPrimaryOnProg: {}
  SlurmctldSyslogDebug: {}
  SlurmctldTimeout: {type: u16, default: 120}
  SlurmdDebug: {}
  SlurmdHttpAuthParameters: {releases: 26.05..}
  SlurmdLogFile: {}
  SlurmdParameters: {}
  SlurmdPidFile: {}
  SlurmdPort: {type: u32, default: 6818}
  SlurmdSpoolDir: {default: /var/spool/slurmd}
  SlurmdSyslogDebug: {}
  SlurmdTimeout: {type: u16, default: 300}
  SlurmdUser: {default: root}
  SlurmSchedLogFile: {}
  SlurmSchedLogLevel: {type: u16}
  SlurmUser: {default: root}
  SrunEpilog: {}
  SrunPortRange: {}
  SrunProlog: {}
  StateSaveLocation: {default: /var/spool}
  SuspendExcNodes: {}
  SuspendExcParts: {}
  SuspendExcStates: {releases: 23.02..}
  SuspendProgram: {}
  SuspendRate: {type: u16}
  SuspendTime: {}
  SuspendTimeout: {type: u16, default: 30}
  SwitchParameters: {releases: 21.08..}
  SwitchType: {}
  TaskEpilog: {}
  TaskPlugin: {default: task/none}
  TaskPluginParam: {}
  TaskProlog: {}
  TCPTimeout: {type: u16}
  TLSParameters: {releases: 24.05..}
  TLSType: {releases: 24.05..}
  TmpFS: {}
  TopologyParam: {}
  TopologyPlugin: {}
  TrackWCKey: {type: boolean}
  TreeWidth: {type: u16}
  UnkillableStepProgram: {}
  UnkillableStepTimeout: {type: u16}
  UrlParserType: {releases: 25.11..}
  UsePAM: {type: boolean}
  VSizeFactor: {type: u16}
  WaitTime: {type: u16}
  X11Parameters: {}
