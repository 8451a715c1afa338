slurmdbd:
  DbdHost:
    meaning: The host that runs slurmdbd.
  DbdAddr:
    meaning: The address of DbdHost.
  DbdBackupHost:
    meaning: The host that runs the backup slurmdbd.
  DbdPort:
    meaning: The port on which slurmdbd listens.
    type: u16
    default: 6819
  SlurmUser:
    meaning: The user that slurmdbd runs as, and that owns this file.
    default: root
  PidFile:
    meaning: The file that holds slurmdbd's process id.
    type: path
    default: /var/run/slurmdbd.pid
  PluginDir:
    meaning: The folders, between colons, from which plugins are loaded.
    type: path
  LogFile:
    meaning: The log of slurmdbd; syslog when unset.
    type: path
  LogTimeFormat:
    meaning: How times are written in the log.
    type: options
    default: iso8601_ms
    values: [
      iso8601, iso8601_ms, rfc5424, rfc5424_ms, rfc3339 23.02.., clock, short, thread_id,
      format_stderr 23.11..24.11]
  DebugLevel:
    meaning: How much slurmdbd logs.
    type: level
    values: &levels [quiet, fatal, error, info, verbose, debug, debug2, debug3, debug4, debug5]
    default: info
  DebugLevelSyslog:
    meaning: How much slurmdbd sends to syslog.
    type: level
    values: *levels
  DebugFlags:
    meaning: Subsystems that log in detail.
    type: flags
    values: [
      Accrue, Agent, AuditRPCs 24.05.., AuditTLS 25.05.., Backfill, BackfillMap, BurstBuffer, Cgroup 21.08..,
      ConMgr 24.11.., CPU_Bind, CpuFrequency, Data, DB_Archive, DB_Assoc, DB_Event, DB_Job, DB_QOS, DB_Query,
      DB_Reservation, DB_Resource, DB_Step, DB_TRES, DB_Usage, DB_WCKey, DBD_Agent 24.05.., Dependency,
      Elasticsearch, Energy, ExtSensors ..23.11, Federation, Filesystem ..20.11, FrontEnd ..24.11, Gang,
      GLOB_SILENCE 23.11.., Gres, Hetjob, Interconnect,
      {name: JAG, releases: 21.08.., alias_of: JobAccountGather}, JobAccountGather 21.08.., JobComp 23.02..,
      JobContainer, License, Metrics 25.11.., MPI 22.05.., Namespace 25.11.., {name: Net, alias_of: Network},
      {name: NetRaw, alias_of: NetworkRaw}, Network, NetworkRaw, NO_CONF_HASH, NodeFeatures,
      NoRealTime ..20.11, Power, {name: PowerSave, alias_of: Power}, Priority, Profile, Protocol,
      Reservation, Route, Sack 23.11.., Script 21.08.., SelectType, Steps, Switch,
      {name: Task, deprecated: 21.08.., replacement: CPU_Bind}, Thread 26.05..,
      {name: threads, releases: 26.05.., alias_of: Thread}, TimeCray ..23.11, TLS 24.05.., TraceJobs,
      TRESNode ..20.11, {name: Trigger, alias_of: Triggers}, Triggers, WorkQ, WorkQueue]
  AuthType:
    meaning: How clients prove who they are.
    type: plugin
    kind: auth
    kind_optional: 23.11..
    default: auth/munge
    values: &auth [munge, slurm 23.11.., jwt, none]
  AuthAltTypes:
    meaning: Further kinds of authentication that slurmdbd accepts.
    type: plugins
    kind: auth
    kind_optional: 23.11..
    values: *auth
  AuthAltParameters:
    meaning: Options of the plugins in AuthAltTypes.
    type: list
  AuthInfo:
    meaning: Options of the authentication plugin, such as munge's socket.
  HashPlugin:
    meaning: The hash that protects messages.
    releases: 24.05..
    type: plugins
    kind: hash
    kind_optional: all
    default: hash/k12
    values: [k12, sha3]
  TLSType:
    meaning: The plugin that encrypts connections.
    releases: 24.05..
    type: plugin
    kind: tls
    kind_optional: ..24.11
    default: tls/none
    values: [none, s2n]
  TLSParameters:
    meaning: Options of the TLS plugin, such as certificate files.
    releases: 24.05..
    type: list
  CommunicationParameters:
    meaning: Options of the network connections.
    type: list
  MessageTimeout:
    meaning: How long a message may take to be answered.
    type: u16
    unit: seconds
    default: 10
    max: 100
    lenient: all
  TCPTimeout:
    meaning: How long a connection may take to open.
    type: u16
    unit: seconds
    default: 2
  Parameters:
    meaning: Further options of slurmdbd.
    type: list
  PrivateData:
    meaning: What users may not see of each other.
    type: options
    values: [
      all, cloud ..23.02, usage, accounts, {name: account, alias_of: accounts}, events,
      {name: event, alias_of: events}, jobs, {name: job, alias_of: jobs}, nodes,
      {name: node, alias_of: nodes}, partitions, {name: partition, alias_of: partitions}, reservations,
      {name: reservation, alias_of: reservations}, users, {name: user, alias_of: users}]
  StorageType:
    meaning: The kind of database.
    type: plugin
    kind: accounting_storage
    values: [mysql]
  StorageHost:
    meaning: The host of the database.
    default: localhost
  StorageBackupHost:
    meaning: The host of the backup database.
  StoragePort:
    meaning: The port of the database.
    type: u16
    default: 3306
  StorageLoc:
    meaning: The name of the database.
    default: slurm_acct_db
  StorageUser:
    meaning: The user of the database.
  StoragePass:
    meaning: The password of the database.
    secret: true
  StoragePassScript:
    meaning: A program that prints the password of the database.
    releases: 25.11..
    type: path
  StorageParameters:
    meaning: Options of the connection to the database.
    type: list
  CommitDelay:
    meaning: How long records are gathered before they are committed.
    type: u16
    unit: seconds
    default: 0
  DefaultQOS:
    meaning: The QOS that a new cluster is given.
  AllowNoDefAcct:
    meaning: Lets users exist without a default account.
    releases: 22.05..
    type: boolean
    default: NO
  AllResourcesAbsolute:
    meaning: Counts new licence resources in units, not in percent.
    releases: 23.02..
    type: boolean
    default: NO
  DisableCoordDBD:
    meaning: Takes away the rights of coordinators in the database.
    releases: 24.05..
    type: boolean
    default: NO
  DisableArchiveCommands:
    meaning: Refuses the archive commands of sacctmgr.
    releases: 25.11..
    type: boolean
    default: NO
  DisableRollups:
    meaning: Stops summing usage up by hour, day and month.
    releases: 26.05..
    type: boolean
    default: NO
  TrackWCKey:
    meaning: Records the workload key of each job.
    type: boolean
    default: NO
  TrackSlurmctldDown:
    meaning: Counts a cluster as down while its controller is.
    type: boolean
    default: NO
  MaxQueryTimeRange:
    meaning: The longest period that a user may ask about.
    type: time
    unit: seconds
    lenient: all
    default: UNLIMITED
  MaxPurgeLimit:
    meaning: The most records purged in one transaction.
    releases: 25.11..
    type: u32
    default: 50000
  ArchiveDir:
    meaning: The folder for archives of purged records.
    type: path
    default: /tmp
  ArchiveScript:
    meaning: A program that archives records in slurmdbd's stead.
    type: path
  ArchiveEvents:
    meaning: Archives node events before they are purged.
    type: boolean
    default: NO
  ArchiveJobs:
    meaning: Archives jobs before they are purged.
    type: boolean
    default: NO
  ArchiveJobEnv:
    meaning: Archives job environments before they are purged.
    releases: 26.05..
    type: boolean
    default: NO
  ArchiveJobScript:
    meaning: Archives job scripts before they are purged.
    releases: 26.05..
    type: boolean
    default: NO
  ArchiveResvs:
    meaning: Archives reservations before they are purged.
    type: boolean
    default: NO
  ArchiveSteps:
    meaning: Archives steps before they are purged.
    type: boolean
    default: NO
  ArchiveSuspend:
    meaning: Archives suspensions before they are purged.
    type: boolean
    default: NO
  ArchiveTXN:
    meaning: Archives transactions before they are purged.
    type: boolean
    default: NO
  ArchiveUsage:
    meaning: Archives usage before it is purged.
    type: boolean
    default: NO
  PurgeEventAfter:
    meaning: How long node events are kept, in months, days or hours.
  PurgeJobAfter:
    meaning: How long jobs are kept, in months, days or hours.
  PurgeJobEnvAfter:
    meaning: How long job environments are kept, in months, days or hours.
    releases: 26.05..
  PurgeJobScriptAfter:
    meaning: How long job scripts are kept, in months, days or hours.
    releases: 26.05..
  PurgeResvAfter:
    meaning: How long reservations are kept, in months, days or hours.
  PurgeStepAfter:
    meaning: How long steps are kept, in months, days or hours.
  PurgeSuspendAfter:
    meaning: How long suspensions are kept, in months, days or hours.
  PurgeTXNAfter:
    meaning: How long transactions are kept, in months, days or hours.
  PurgeUsageAfter:
    meaning: How long usage is kept, in months, days or hours.
  PurgeEventMonths:
    meaning: The older form of PurgeEventAfter, in months.
    type: u32
  PurgeJobMonths:
    meaning: The older form of PurgeJobAfter, in months.
    type: u32
  PurgeStepMonths:
    meaning: The older form of PurgeStepAfter, in months.
    type: u32
  PurgeSuspendMonths:
    meaning: The older form of PurgeSuspendAfter, in months.
    type: u32
  PurgeTXNMonths:
    meaning: The older form of PurgeTXNAfter, in months.
    type: u32
  PurgeUsageMonths:
    meaning: The older form of PurgeUsageAfter, in months.
    type: u32
  JobPurge:
    meaning: The oldest form of PurgeJobAfter, in months.
    type: u32
  StepPurge:
    meaning: The oldest form of PurgeStepAfter, in months.
    type: u32
