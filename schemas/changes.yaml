# What a change needs before it takes effect, and whether it may lose jobs. docs/diff.md says which entries
# were tried on running daemons; the others rest on the manuals and source of each release.
#
# The first rule whose conditions all hold decides. A condition that is left out always holds.
#   area      setting, node, partition, gres, topology, cgroup or file
#   keys      the subjects of the change: usual names of keys, or names of files
#   releases  22.05, ..23.02, 23.11.. or 21.08..23.02; both ends are included
#   when      added, removed, changed, raised, lowered or `first replaced` (of a list); unused, ignored or
#             unknown; `preemption widens` or `budgets begin`, which compiler/diff/risks.h defines
#   from, to  the old or new value; of a plugin, the part after the slash
#   option    an item that joins or leaves a comma-separated value
#   with      KEY=ITEM: an item of the new configuration
# A rule then gives `needs` (nothing, reconfigure, restart or manual), `why`, and `may_lose_jobs` if so: true
# for any job that the change is about, or a narrower kind, by which `confc plan` picks the jobs. A rule without
# `needs` decides nothing: it adds its `why` and `may_lose_jobs` to the rule that does.
#
# Up to 23.02 a reconfigure rereads the files inside the running daemons. From 23.11 it starts new processes,
# and so takes nearly everything but ports and authentication.
version: 1
rules:
  - when: unknown
    needs: manual
    why: This release does not take the key, and a daemon that reads it will not start.
  - when: ignored
    needs: nothing
    why: &ignored This release reads the key and ignores it.
  - {keys: [FastSchedule], from: 1, when: removed, needs: nothing, why: *ignored}

  # What a new limit does to the jobs and reservations that are there already
  - keys: [OverTimeLimit]
    when: lowered
    may_lose_jobs: past their time limit
    why: Jobs that are further past their time limit than this are ended at once.
  - keys: [ResvOverRun]
    when: lowered
    may_lose_jobs: past their reservation
    why: Jobs that are further past the end of their reservation than this are ended at once.
  - keys: [MaxJobCount]
    releases: 24.05..
    when: lowered
    may_lose_jobs: beyond the count
    why: slurmctld drops the saved jobs that it has no room for, even running ones.
  - {keys: [MaxNodeCount], when: lowered, may_lose_jobs: on dynamic nodes,
     why: &no_room "slurmctld drops the dynamic nodes that it has no room for, and their jobs fail."}
  - {keys: [MaxNodeCount], when: removed, may_lose_jobs: on dynamic nodes, why: *no_room}
  - keys: [Licenses]
    when: lowered
    why: A reservation that holds more than is left is deleted, and its jobs are held. Running jobs go on.
  - keys: [PreemptType, PreemptMode, PriorityTier, Nodes]
    when: preemption widens
    may_lose_jobs: preemptable
    why: Jobs that wait may then cancel or requeue jobs that run.
  - keys: [AccountingStorageEnforce, AccountingStorageType, QOS]
    when: budgets begin
    may_lose_jobs: past a budget
    why: Without `safe`, running jobs that have used up GrpTRESMins, GrpWall or MaxTRESMins are ended.
  - keys: [JobAcctGatherParams]
    option: OverMemoryKill
    with: JobAcctGatherParams=OverMemoryKill
    may_lose_jobs: running
    why: &over_memory slurmd cancels the running jobs that use more memory than they may.
  - {keys: [VSizeFactor], from: 0, with: JobAcctGatherParams=OverMemoryKill, may_lose_jobs: running,
     why: *over_memory}
  - {keys: [VSizeFactor], when: lowered, with: JobAcctGatherParams=OverMemoryKill, may_lose_jobs: running,
     why: *over_memory}

  # The identity and state of the cluster
  - keys: [Slurm release]
    needs: manual
    why: An upgrade is installed by hand, slurmdbd first, then slurmctld, then slurmd.
  - area: setting
    keys: [ClusterName]
    needs: manual
    may_lose_jobs: true
    why: The saved state carries the old name, and slurmctld will not start on it under another.
  - area: setting
    keys: [StateSaveLocation]
    needs: manual
    may_lose_jobs: true
    why: Unless the state is copied to the new folder while slurmctld is stopped, every job is forgotten.
  - area: setting
    keys: [SlurmdSpoolDir]
    needs: manual
    may_lose_jobs: running
    why: slurmd finds its running jobs through this folder, so drain the nodes and make the new one first.
  - area: setting
    keys: [SlurmUser, SlurmdUser]
    needs: manual
    may_lose_jobs: true
    why: The state, spool and log files must be handed to the new user while the daemons are stopped.
  - area: setting
    keys: [SlurmctldHost]
    when: first replaced
    releases: ..23.02
    needs: restart
    may_lose_jobs: true
    why: A new controller needs the saved state, and running jobs go on calling the old one, so drain first.
  - area: setting
    keys: [SlurmctldHost]
    when: first replaced
    needs: restart
    why: &controllers The controllers must be started where they now belong, each with the saved state at hand.
  - {area: setting, keys: [SlurmctldHost], releases: ..23.02, needs: restart, why: *controllers}
  - area: setting
    keys: [SlurmctldHost]
    needs: reconfigure
    why: The daemons reread it on a reconfigure. Start a new backup with the saved state at hand.
  - area: setting
    keys: [Include]
    needs: restart
    may_lose_jobs: true
    why: The included file could not be read, so it may change anything.

  # Ports and authentication
  - area: setting
    keys: [SlurmctldPort]
    needs: restart
    may_lose_jobs: true
    why: &ports The daemons open their ports only when they start, and running job steps keep using the old ones.
  - {area: setting, keys: [SlurmdPort], needs: restart, may_lose_jobs: running, why: *ports}
  - area: setting
    keys: [AuthType, CredType, TLSType]
    needs: restart
    may_lose_jobs: true
    why: All daemons and commands must stop first, and running job steps cannot follow the change.
  - area: setting
    keys: [AuthAltTypes, AuthAltParameters, AuthInfo, TLSParameters, JobCredentialPrivateKey,
           JobCredentialPublicCertificate]
    needs: restart
    why: A reconfigure does not change how the daemons authenticate.
  - {area: setting, keys: [CommunicationParameters], option: EnableIPv6, needs: restart,
     why: &sockets The daemons open their sockets only when they start.}
  - {area: setting, keys: [CommunicationParameters], option: DisableIPv4, needs: restart, why: *sockets}
  - {area: setting, keys: [CommunicationParameters], option: NoInAddrAny, needs: restart, why: *sockets}
  - {area: setting, keys: [CommunicationParameters], option: NoCtldInAddrAny, needs: restart, why: *sockets}
  - area: setting
    keys: [SlurmctldPidFile, SlurmdPidFile]
    needs: restart
    why: A daemon writes this file when it starts, and its service unit may name it too.

  # Plugins
  - area: setting
    keys: [SelectType]
    releases: ..23.02
    from: cons_res
    to: cons_tres
    needs: restart
    why: The daemons load this plugin when they start. cons_tres reads the jobs that cons_res saved.
  - area: setting
    keys: [SelectType]
    releases: ..23.02
    from: cons_tres
    to: cons_res
    needs: restart
    may_lose_jobs: true
    why: Jobs that use what only cons_tres offers, such as --gpus, are cancelled.
  - area: setting
    keys: [SelectType]
    releases: ..23.02
    needs: restart
    may_lose_jobs: true
    why: &select Each plugin saves jobs in its own format, and by Slurm's manual all jobs are lost.
  - {area: setting, keys: [SelectType], from: cons_res, to: cons_tres, needs: reconfigure,
     why: cons_tres reads the jobs that cons_res saved.}
  - {area: setting, keys: [SelectType], needs: reconfigure, may_lose_jobs: true, why: *select}
  - area: setting
    keys: [SwitchType]
    needs: restart
    may_lose_jobs: true
    why: If jobs are running when slurmctld starts with another switch plugin, it may lose every job.
  - area: setting
    keys: [JobAcctGatherType]
    releases: ..22.05
    needs: restart
    may_lose_jobs: running
    why: Running job steps keep the old plugin, whose messages the daemons then cannot read.
  - area: setting
    keys: [GresTypes]
    releases: ..23.02
    needs: restart
    why: The daemons load GRES plugins only when they start.
  - area: setting
    keys: [ProctrackType, JobContainerType, NamespaceType]
    needs: restart
    why: slurmd loads this plugin when it starts. Running jobs keep the old one, so drain first if you can.
  - area: setting
    releases: ..23.02
    keys: [AccountingStorageEnforce, CoreSpecPlugin, MaxJobCount, MaxNodeCount, PluginDir, PowerPlugin,
           SchedulerType, SelectTypeParameters]
    needs: restart
    why: This release applies the setting only when the daemons start.
  - area: setting
    releases: ..23.02
    keys: [AccountingStorageType, AcctGatherEnergyType, AcctGatherFilesystemType, AcctGatherInterconnectType,
           AcctGatherProfileType, BurstBufferType, ExtSensorsType, JobAcctGatherType, JobCompType,
           PriorityType, PrioritySiteFactorPlugin, RoutePlugin, SlurmctldPlugstack, TaskPlugin, TopologyPlugin]
    needs: restart
    why: This release keeps the plugin that a daemon loaded when it started.
  - {area: setting, keys: [SlurmctldParameters], releases: ..23.02, option: enable_configless, needs: restart,
     why: &at_start This release applies the option only when slurmctld starts.}
  - {area: setting, keys: [SchedulerParameters], releases: ..23.02, option: no_backup_scheduling,
     needs: restart, why: *at_start}
  - area: setting
    keys: [FrontendName]
    needs: restart
    may_lose_jobs: true
    why: Front ends run the batch scripts of jobs, and the daemons learn of them when they start.
  - area: setting
    keys: [CliFilterPlugins, CliFilterParameters, InteractiveStepOptions, SallocDefaultCommand, SrunProlog,
           SrunEpilog]
    needs: reconfigure
    why: Commands read it each time they run; a reconfigure keeps the daemons' copy of the file in step.
  - area: setting
    needs: reconfigure
    why: &reread The daemons reread it on a reconfigure.

  # Nodes
  - {area: node, keys: [NodeName], when: removed, releases: ..23.02, needs: restart, may_lose_jobs: true,
     why: "Jobs that run on these nodes or name them fail. A reconfigure would kill slurmctld."}
  - {area: node, keys: [NodeName], when: removed, releases: ..24.05, needs: restart, may_lose_jobs: true,
     why: "Jobs that run on these nodes or name them fail. The manual asks for a restart of all daemons."}
  - {area: node, keys: [NodeName], when: removed, needs: reconfigure, may_lose_jobs: true,
     why: Jobs that run on these nodes or name them fail.}
  - area: node
    keys: [NodeName]
    releases: ..23.02
    needs: restart
    why: The table of nodes is fixed while the daemons run, and a reconfigure would kill slurmctld.
  - area: node
    keys: [NodeName]
    releases: ..24.05
    needs: restart
    why: This release's manual asks for a restart of all daemons when the set of nodes changes.
  - area: node
    keys: [NodeName]
    needs: reconfigure
    why: A reconfigure takes new nodes. slurmd must then be started on them.
  - area: node
    keys: [Boards, Sockets, CoresPerSocket, ThreadsPerCore, CPUs]
    releases: ..24.05
    needs: restart
    may_lose_jobs: true
    why: &cores Jobs hold numbered cores, and are aborted when the layout of their node changes.
  - {area: node, keys: [Boards, Sockets, CoresPerSocket, ThreadsPerCore, CPUs], needs: reconfigure,
     may_lose_jobs: true, why: *cores}
  - area: node
    keys: [Features]
    needs: reconfigure
    why: The daemons reread it on a reconfigure. Pending jobs that ask for a lost feature can no longer start.
  - area: node
    keys: [CoreSpecCount, CPUSpecList, MemSpecLimit]
    releases: ..24.05
    needs: restart
    why: slurmd sets these resources aside when it starts, and must agree with slurmctld on them.
  - area: node
    keys: [Port]
    needs: restart
    why: slurmd opens its port only when it starts.
  - area: node
    keys: [NodeAddr, NodeHostname]
    releases: ..23.02
    needs: restart
    may_lose_jobs: true
    why: &address If this names another machine, the jobs on the old one are lost.
  - {area: node, keys: [NodeAddr, NodeHostname], needs: reconfigure, may_lose_jobs: true, why: *address}
  - {area: node, keys: [State], to: DOWN, needs: reconfigure, may_lose_jobs: true,
     why: Jobs are killed on a node that is configured down.}
  - {area: node, keys: [State], to: FUTURE, needs: reconfigure, may_lose_jobs: true,
     why: &absent "slurmctld stops talking to a node that it takes to be absent, whatever runs there."}
  - {area: node, keys: [State], to: CLOUD, needs: restart, may_lose_jobs: true, why: *absent}
  - area: node
    keys: [State, Reason]
    needs: reconfigure
    why: The saved state outranks the file, so a node that is drained or down also needs scontrol update.
  - area: node
    keys: [RealMemory, TmpDisk]
    when: raised
    needs: reconfigure
    why: The daemons reread it on a reconfigure. A node that has less than this is drained.
  - {area: node, keys: [Gres], when: added, releases: ..23.02, needs: restart,
     why: &new_gres slurmd reports new resources when it registers. No running job uses them yet.}
  - {area: node, keys: [Gres], when: added, needs: reconfigure, why: *new_gres}
  - {area: node, keys: [Gres], releases: ..23.02, needs: restart, may_lose_jobs: holding GRES,
     why: &devices Jobs that hold a resource are aborted when the node's devices of that name change.}
  - {area: node, keys: [Gres, GresConf], needs: reconfigure, may_lose_jobs: holding GRES, why: *devices}
  - {area: node, needs: reconfigure, why: *reread}

  # Partitions
  - {area: partition, keys: [PartitionName], when: added, needs: reconfigure, why: *reread}
  - area: partition
    keys: [PartitionName]
    releases: ..23.02
    with: ReconfigFlags=KeepPartInfo
    needs: restart
    may_lose_jobs: true
    why: Its running and pending jobs fail. With KeepPartInfo, a reconfigure keeps the partition.
  - area: partition
    keys: [PartitionName]
    with: ReconfigFlags=KeepPartInfo
    needs: manual
    may_lose_jobs: true
    why: With KeepPartInfo, slurmctld brings the partition back from its saved state. Use scontrol delete too.
  - area: partition
    keys: [PartitionName]
    releases: ..25.05
    needs: reconfigure
    may_lose_jobs: true
    why: Its running and pending jobs fail, and so do jobs that list it among other partitions.
  - area: partition
    keys: [PartitionName]
    needs: reconfigure
    may_lose_jobs: true
    why: Jobs that run in it or wait for it alone fail, and a reservation that names it may be deleted.
  - area: partition
    releases: ..23.02
    with: ReconfigFlags=KeepPartInfo
    needs: restart
    why: With KeepPartInfo, a reconfigure keeps the values that slurmctld holds.
  - area: partition
    with: ReconfigFlags=KeepPartInfo
    needs: manual
    why: With KeepPartInfo, the saved values outrank the file, even after a restart. Use scontrol update too.
  - area: partition
    keys: [State]
    releases: ..23.02
    with: ReconfigFlags=KeepPartState
    needs: restart
    why: With KeepPartState, a reconfigure keeps the state that slurmctld holds.
  - area: partition
    keys: [State]
    with: ReconfigFlags=KeepPartState
    needs: manual
    why: With KeepPartState, the saved state outranks the file, even after a restart. Use scontrol update too.
  - area: partition
    keys: [Nodes]
    when: removed
    needs: reconfigure
    why: Running jobs go on. Pending jobs that need these nodes can no longer start.
  - area: partition
    keys: [MaxTime, MaxNodes]
    when: lowered
    needs: reconfigure
    why: Running jobs keep their limits. Pending jobs that ask for more can no longer start.
  - area: partition
    keys: [QOS]
    needs: reconfigure
    why: The daemons reread it on a reconfigure. A QOS that the database lacks stops slurmctld.
  - {area: partition, needs: reconfigure, why: *reread}

  # gres.conf
  - area: gres
    when: unused
    needs: reconfigure
    why: slurm.conf gives these hosts no such resource, but a device file that they lack stops their slurmd.
  - {area: gres, keys: [Name], when: added, releases: ..23.02, needs: restart, why: *new_gres}
  - {area: gres, keys: [Name], when: added, needs: reconfigure, why: *new_gres}
  - {area: gres, keys: [Cores], needs: restart,
     why: "By Slurm's manual, slurmctld takes a device's new cores only when it starts."}
  - {area: gres, keys: [Links, Flags], needs: reconfigure, why: *reread}
  - {area: gres, releases: ..23.02, needs: restart, may_lose_jobs: holding GRES, why: *devices}
  - {area: gres, needs: reconfigure, may_lose_jobs: holding GRES, why: *devices}

  # Topology
  - {area: topology, when: unused, needs: nothing, why: This configuration does not make Slurm read the file.}
  - {area: topology, keys: [LinkSpeed], needs: nothing, why: Slurm reads it and makes no use of it.}
  - {area: topology, needs: reconfigure, why: *reread}

  # cgroup.conf
  - area: cgroup
    keys: [CgroupPlugin, CgroupMountpoint, CgroupSlice, IgnoreSystemd]
    needs: manual
    may_lose_jobs: running
    why: Running jobs stay in the old hierarchy, where slurmd no longer looks. Drain the nodes, then restart it.
  - {area: cgroup, releases: ..23.02, needs: restart,
     why: slurmd sets up cgroups when it starts. Running jobs keep their limits.}
  - {area: cgroup, needs: reconfigure, why: slurmd rereads it on a reconfigure. Running jobs keep their limits.}

  # Extra files. One that is included has the cost of the file that includes it.
  - {area: file, when: unused, needs: nothing, why: This release does not read the file.}
  - area: file
    keys: [munge.key, slurm.key, slurm.jwks]
    when: changed
    needs: manual
    why: Hosts with different keys cannot talk, so all must take the new one at once, with Slurm stopped.
  - area: file
    keys: [job_submit.lua, cli_filter.lua]
    needs: nothing
    why: Slurm loads the script again when it has changed.
  - area: file
    keys: [job_container.conf, namespace.yaml]
    needs: restart
    may_lose_jobs: in namespaces
    why: slurmd reads it only when it starts. Where its plugin is in use, the node must have no job then.
  - area: file
    keys: [acct_gather.conf, oci.conf, helpers.conf, burst_buffer.conf, burst_buffer_lua.conf,
           burst_buffer_datawarp.conf, burst_buffer.lua, ext_sensors.conf]
    releases: ..23.02
    needs: restart
    why: The plugin that uses this file reads it when its daemon starts.
  - area: file
    keys: [acct_gather.conf, oci.conf, helpers.conf, burst_buffer.conf, burst_buffer_lua.conf,
           burst_buffer_datawarp.conf, burst_buffer.lua, ext_sensors.conf, plugstack.conf, mpi.conf,
           resources.yaml, rpc_queue.yaml]
    needs: reconfigure
    why: *reread
  - area: file
    needs: nothing
    why: No daemon holds it in memory, so the next run sees the new file.
