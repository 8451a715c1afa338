# slurm.conf: the cluster's name, its daemons, their files, logs and messages.
slurm:
  ClusterName:
    meaning: The cluster's name, which accounting and the saved state are tied to.
  SlurmctldHost:
    meaning: A controller, as name or name(address); the first is the primary.
    repeats: all
  ControlMachine:
    meaning: The primary controller, in the form that SlurmctldHost replaced.
  ControlAddr:
    meaning: The address of ControlMachine.
  BackupController:
    meaning: The backup controller, in the form that SlurmctldHost replaced.
  BackupAddr:
    meaning: The address of BackupController.
  SlurmctldAddr:
    meaning: One address that always leads to the active controller.
  SlurmctldPort:
    meaning: The port, or range of ports, on which the controller listens.
    default: 6817
  SlurmdPort:
    meaning: The port on which slurmd listens.
    type: u32
    default: 6818
    min: 1
    max: 65535
    lenient: all
  SlurmUser:
    meaning: The user that slurmctld runs as.
    default: root
  SlurmdUser:
    meaning: The user that slurmd runs as.
    default: root
  StateSaveLocation:
    meaning: The folder in which the controller keeps jobs and node states across restarts.
    type: path
    default: /var/spool
  SlurmdSpoolDir:
    meaning: The folder on each node for slurmd's state and for job scripts.
    type: path
    default: /var/spool/slurmd
  SlurmctldPidFile:
    meaning: The file that holds slurmctld's process id.
    type: path
    default: /var/run/slurmctld.pid
  SlurmdPidFile:
    meaning: The file that holds slurmd's process id.
    type: path
    default: /var/run/slurmd.pid
  PluginDir:
    meaning: The folders, between colons, from which plugins are loaded.
    type: path
  PlugStackConfig:
    meaning: The file that lists SPANK plugins.
    type: path
  SlurmctldParameters:
    meaning: Further options of the controller.
    type: options
    values: [
      allow_user_triggers, cloud_dns, cloud_reg_addrs ..23.02, conmgr_connect_timeout= 24.11..,
      conmgr_max_connections= 24.11.., conmgr_quiesce_timeout= 25.05.., conmgr_read_timeout= 24.11..,
      conmgr_threads= 24.11.., conmgr_use_poll 24.11.., conmgr_wait_write_delay= 24.11..,
      conmgr_write_timeout= 24.11.., disable_triggers 23.11.., enable_async_reply 25.11.., enable_configless,
      enable_expedited_requeue 25.11.., enable_job_state_cache 23.11, enable_rpc_queue,
      enable_stepmgr 24.05.., health_check_report 26.05.., idle_on_node_suspend, max_dbd_msg_action=,
      max_powered_nodes= 24.05.., no_quick_restart 23.11.., node_reg_mem_percent= 21.08..,
      power_save_interval=, power_save_min_interval=, preempt_send_user_signal, reboot_from_controller,
      reconfig_on_restart 25.11.., rl_bucket_size= 23.02.., rl_enable 23.02.., rl_log_freq= 23.11..,
      rl_refill_period= 23.02.., rl_refill_rate= 23.02.., rl_table_size= 23.02.., user_resv_delete,
      {name: validate_nodeaddr_threads=, releases: 23.02.., min: 1, max: 64}]
  SlurmdParameters:
    meaning: Further options of slurmd.
    type: options
    values: [
      allow_ecores 23.02.., config_overrides, conmgr_connect_timeout= 24.11..,
      conmgr_max_connections= 24.11.., conmgr_quiesce_timeout= 25.05.., conmgr_read_timeout= 24.11..,
      conmgr_threads= 24.11.., conmgr_use_poll 24.11.., conmgr_wait_write_delay= 24.11..,
      conmgr_write_timeout= 24.11.., contain_spank 24.05.., l3cache_as_socket 21.08..,
      numa_node_as_socket 22.05.., shutdown_on_reboot]
  SlurmctldPlugstack:
    meaning: Plugins that start and stop with the controller.
    releases: ..22.05
    type: plugins
    kind: slurmctld
    kind_optional: all
    values: [nonstop ..22.05]
  SlurmctldPrimaryOnProg:
    meaning: A program run when a controller becomes the primary.
    type: path
  SlurmctldPrimaryOffProg:
    meaning: A program run when a controller stops being the primary.
    type: path
  SlurmctldTimeout:
    meaning: How long a backup waits for the primary before it takes over.
    type: u16
    unit: seconds
    default: 120
  SlurmdTimeout:
    meaning: How long a node may stay silent before it is marked down; 0 turns the check off.
    type: u16
    unit: seconds
    default: 300
  ReturnToService:
    meaning: "When a down node comes back by itself: 0 never, 1 if it was only silent, 2 whenever it
      registers."
    type: u16
    default: 0
    max: 2
    lenient: all
  ReconfigFlags:
    meaning: Which changes made with scontrol survive a reconfigure.
    type: flags
    lenient: all
    values: [KeepPartInfo, KeepPartState, KeepPowerSaveSettings 23.02.., KeepNodeStateFuture 24.11]
  MaxNodeCount:
    meaning: The most nodes that may exist, dynamic ones included.
    releases: 22.05..
    type: u32
    max: 65536
    lenient: ..24.05
  SlurmctldDebug:
    meaning: How much the controller logs.
    type: level
    values: &levels [quiet, fatal, error, info, verbose, debug, debug2, debug3, debug4, debug5]
    default: info
  SlurmctldSyslogDebug:
    meaning: How much the controller sends to syslog.
    type: level
    values: *levels
  SlurmdDebug:
    meaning: How much slurmd logs.
    type: level
    values: *levels
    default: info
  SlurmdSyslogDebug:
    meaning: How much slurmd sends to syslog.
    type: level
    values: *levels
  SlurmctldLogFile:
    meaning: The controller's log; syslog when unset.
    type: path
  SlurmdLogFile:
    meaning: The log of slurmd; syslog when unset.
    type: path
  SlurmSchedLogFile:
    meaning: A separate log of scheduling decisions.
    type: path
  SlurmSchedLogLevel:
    meaning: Turns the log in SlurmSchedLogFile on (1) or off (0).
    type: u16
    default: 0
  LogTimeFormat:
    meaning: How times are written in the logs.
    type: options
    default: iso8601_ms
    values: [
      iso8601, iso8601_ms, rfc5424, rfc5424_ms, rfc3339 23.02.., clock, short, thread_id,
      format_stderr 23.11..24.11]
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
  MessageTimeout:
    meaning: How long a message may take to be answered.
    type: u16
    unit: seconds
    default: 10
    min: 1
    max: 100
    lenient: all
  TCPTimeout:
    meaning: How long a connection may take to open.
    type: u16
    unit: seconds
    default: 2
  TreeWidth:
    meaning: How many nodes each daemon forwards a message to.
    type: u16
    default: {..23.02: 50, 23.11..: 16}
    min: 1
    lenient: all
  CommunicationParameters:
    meaning: Options of the network connections between daemons.
    type: options
    values: [
      block_null_hash, block_zero_hash 22.05.., CheckGhalQuiesce ..23.11, disable_http 25.11.., DisableIPv4,
      EnableIPv6, getnameinfo_cache_timeout= 23.02..,
      {name: host_unreach_retry_count=, releases: 25.05.., min: 0, max: 2147483647},
      {name: keepaliveinterval=, releases: 22.05.., min: 0, max: 2147483647},
      {name: keepaliveprobes=, releases: 22.05.., min: 0, max: 2147483647},
      {name: keepalivetime=, releases: 22.05.., min: 0, max: 2147483647}, NoAddrCache ..23.02,
      NoCtldInAddrAny, NoInAddrAny]
  TopologyPlugin:
    meaning: The shape of the network, which placement follows.
    type: plugin
    kind: topology
    loader: both
    default: {..23.02: topology/none, 23.11..24.11: topology/default, 25.05..: topology/flat}
    values: [
      none, {name: default, releases: 23.11.., alias_of: none},
      {name: flat, releases: 25.05.., alias_of: none}, tree, block 23.11.., ring 26.05.., torus3d 26.05..,
      3d_torus ..24.11, hypercube ..23.02]
  TopologyParam:
    meaning: Options of the topology plugin.
    type: options
    values: [
      BlockAsNodeRank 25.11.., Dragonfly, RoutePart 23.11.., RouteTree 23.11.., SwitchAsNodeRank 23.02..,
      TopoMaxSizeUnroll= 24.11.., TopoOptional]
  SwitchType:
    meaning: The plugin for an interconnect that must be set up for each job.
    type: plugin
    kind: switch
    loader: both
    default: switch/none
    values: [none, cray_aries ..23.11, hpe_slingshot 22.05.., nvidia_imex 24.05..]
  SwitchParameters:
    meaning: Options of the switch plugin.
    releases: 21.08..
    type: list
  GroupUpdateTime:
    meaning: How often the members of AllowGroups are looked up again.
    type: u16
    unit: seconds
    default: 600
  GroupUpdateForce:
    meaning: Looks groups up again (1) even when /etc/group has not changed.
    type: u16
    default: 1
  MailProg:
    meaning: The program that mails users about their jobs.
    type: path
  MailDomain:
    meaning: The domain added to user names in mail.
  FederationParameters:
    meaning: Options for a cluster that belongs to a federation.
    type: options
    values: [fed_display]
  DataParserParameters:
    meaning: The default options for JSON and YAML output.
    releases: 24.11..
  MetricsType:
    meaning: The plugin that serves metrics over HTTP.
    releases: 25.11..
    type: plugin
    kind: metrics
    values: [openmetrics]
  MetricsParameters:
    meaning: Options of the metrics plugin.
    releases: 26.05..
    type: options
    values: [ignore_private_data 26.05..]
  MetricsAuthUsers:
    meaning: The users who may read metrics.
    releases: 26.05..
    type: list
  HttpParserType:
    meaning: The plugin that reads HTTP requests.
    releases: 25.11..
    type: plugin
    kind: http_parser
    loader: commands
    default: {25.11: http_parser/libhttp_parser}
    values: [libhttp_parser, llhttp_parser 26.05..]
  UrlParserType:
    meaning: The plugin that reads URLs.
    releases: 25.11..
    type: plugin
    kind: url_parser
    loader: commands
    default: {25.11: url_parser/libhttp_parser}
    values: [libhttp_parser, internal 26.05..]
