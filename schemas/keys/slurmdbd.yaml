slurmdbd:
  AllowNoDefAcct: {releases: 22.05.., type: boolean}
  AllResourcesAbsolute: {releases: 23.02.., type: boolean}
  ArchiveDir: {}
  ArchiveEvents: {type: boolean}
  ArchiveJobEnv: {releases: 26.05.., type: boolean}
  ArchiveJobs: {type: boolean}
  ArchiveJobScript: {releases: 26.05.., type: boolean}
  ArchiveResvs: {type: boolean}
  ArchiveScript: {}
  ArchiveSteps: {type: boolean}
  ArchiveSuspend: {type: boolean}
  ArchiveTXN: {type: boolean}
  ArchiveUsage: {type: boolean}
  AuthAltParameters: {}
  AuthAltTypes: {}
  AuthInfo: {}
  AuthType: {}
  CommitDelay: {type: u16}
  CommunicationParameters: {}
  DbdAddr: {}
  DbdBackupHost: {}
  DbdHost: {}
  DbdPort: {type: u16}
  DebugFlags: {}
  DebugLevel: {}
  DebugLevelSyslog: {}
  DefaultQOS: {}
  DisableArchiveCommands: {releases: 25.11.., type: boolean}
  DisableCoordDBD: {releases: 24.05.., type: boolean}
  DisableRollups: {releases: 26.05.., type: boolean}
  HashPlugin: {releases: 24.05..}
  JobPurge: {type: u32}
  LogFile: {}
  LogTimeFormat: {}
  MaxPurgeLimit: {releases: 25.11.., type: u32}
  MaxQueryTimeRange: {}
  MessageTimeout: {type: u16}
  Parameters: {}
  PidFile: {}
  PluginDir: {}
  PrivateData: {}
  PurgeEventAfter: {}
  PurgeEventMonths: {type: u32}
  PurgeJobAfter: {}
  PurgeJobEnvAfter: {releases: 26.05..}
  PurgeJobMonths: {type: u32}
  PurgeJobScriptAfter: {releases: 26.05..}
  PurgeResvAfter: {}
  PurgeStepAfter: {}
  PurgeStepMonths: {type: u32}
  PurgeSuspendAfter: {}
  PurgeSuspendMonths: {type: u32}
  PurgeTXNAfter: {}
  PurgeTXNMonths: {type: u32}
  PurgeUsageAfter: {}
  PurgeUsageMonths: {type: u32}
  SlurmUser: {}
  StepPurge: {type: u32}
  StorageBackupHost: {}
  StorageHost: {}
  StorageLoc: {}
  StorageParameters: {}
  StoragePass: {secret: true}
  StoragePassScript: {releases: 25.11..}
  StoragePort: {type: u16}
  StorageType: {}
  StorageUser: {}
  TCPTimeout: {type: u16}
  TLSParameters: {releases: 24.05..}
  TLSType: {releases: 24.05..}
  TrackSlurmctldDown: {type: boolean}
  TrackWCKey: {type: boolean}
