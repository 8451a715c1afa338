# slurm.conf: what is measured and where it is stored.
slurm:
  AccountingStorageType:
    meaning: Whether jobs are recorded in slurmdbd.
    type: plugin
    kind: accounting_storage
    default: accounting_storage/none
    values: [none, slurmdbd, {name: filetxt, releases: none}, ctld_relay 24.05.., mysql]
  AccountingStorageHost:
    meaning: The host of slurmdbd.
    default: localhost
  AccountingStorageBackupHost:
    meaning: The host of the backup slurmdbd.
  AccountingStorageExternalHost:
    meaning: Further slurmdbd hosts with which the cluster registers.
    type: list
  AccountingStoragePort:
    meaning: The port of slurmdbd.
    type: u16
    default: 6819
  AccountingStoragePass:
    meaning: The munge socket for talking to slurmdbd.
    secret: true
  AccountingStorageParameters:
    meaning: Options of the connection to slurmdbd.
    type: list
  AccountingStorageEnforce:
    meaning: Which of the database's users, limits and QOS are enforced.
    type: flags
    lenient: ..20.11
    values: [
      associations, limits, safe, qos, wckeys, all, nojobs, nosteps, {name: 1, alias_of: associations},
      {name: 2, alias_of: limits}]
  AccountingStorageTRES:
    meaning: Resources to record besides the usual ones, such as gres/gpu.
    type: list
  AccountingStoreFlags:
    meaning: Further parts of each job to record.
    releases: 21.08..
    type: options
    values: [job_comment, job_env, job_extra 23.02.., job_script, no_stdio 24.05..]
  MaxDBDMsgs:
    meaning: How many messages the controller queues while slurmdbd is away.
    type: u32
    min: 10000
  TrackWCKey:
    meaning: Records the workload key of each job.
    type: boolean
    default: NO
  JobAcctGatherType:
    meaning: How the CPU time and memory of jobs are measured.
    type: plugin
    kind: jobacct_gather
    loader: both
    default: jobacct_gather/none
    values: [none, cgroup, linux]
  JobAcctGatherFrequency:
    meaning: The seconds between measurements, as in 30 or task=30,energy=60.
    default: 30
  JobAcctGatherParams:
    meaning: Options for measuring jobs.
    type: options
    values: [
      NoShared, UsePss, OverMemoryKill, NoOverMemoryKill, DisableGPUAcct 23.02.., no_file_cache 25.11..]
  AcctGatherEnergyType:
    meaning: How the energy use of nodes is measured.
    type: plugins
    kind: acct_gather_energy
    loader: both
    kind_optional: all
    default: acct_gather_energy/none
    values: [none, gpu 22.05.., ibmaem, ipmi, pm_counters, rapl, rsmi, xcc]
  AcctGatherFilesystemType:
    meaning: How file system traffic is measured.
    type: plugin
    kind: acct_gather_filesystem
    loader: both
    default: acct_gather_filesystem/none
    values: [none, lustre]
  AcctGatherInterconnectType:
    meaning: How network traffic is measured.
    type: plugins
    kind: acct_gather_interconnect
    loader: both
    kind_optional: all
    default: acct_gather_interconnect/none
    values: [none, ofed, sysfs 22.05..]
  AcctGatherInfinibandType:
    alias_of: AcctGatherInterconnectType
  AcctGatherProfileType:
    meaning: Where the detailed profiles of jobs are written.
    type: plugin
    kind: acct_gather_profile
    loader: both
    default: acct_gather_profile/none
    values: [none, hdf5, influxdb]
  AcctGatherNodeFreq:
    meaning: The time between measurements of a node's energy; 0 turns them off.
    type: u16
    unit: seconds
    default: 0
  JobCompType:
    meaning: Where a record of each finished job is written.
    type: plugin
    kind: jobcomp
    lenient: ..22.05
    default: jobcomp/none
    values: [none, elasticsearch, filetxt, kafka 23.02.., lua, mysql, script]
  JobCompLoc:
    meaning: The file, script, URL or database for finished jobs.
  JobCompHost:
    meaning: The host of the database for finished jobs.
    default: localhost
  JobCompPort:
    meaning: The port of the database for finished jobs.
    type: u32
  JobCompUser:
    meaning: The user of the database for finished jobs.
    default: root
  JobCompPass:
    meaning: The password of the database for finished jobs.
    secret: true
  JobCompPassScript:
    meaning: A program that prints the password of the database for finished jobs.
    releases: 25.11..
    type: path
  JobCompParams:
    meaning: Options of the plugin in JobCompType.
    type: list
