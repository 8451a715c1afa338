# The reasons that squeue gives for a job, for `confc explain` and `confc why`.
#
#   name      as squeue prints it
#   phrases   how the longer texts begin that Slurm prints in its place
#   meaning   what has happened
#   remedy    what the job's owner or an administrator can do
#   lifts     by_itself, by_hand, or ended for a job that no longer waits
#   since, until   the first and the last release that has it
#
# A limit on TRES has a reason for each kind of resource. Its entry has `names` by kind, and {} in its texts
# stands for the resource.

resources:
  cpu: CPUs
  mem: memory
  node: nodes
  gres: GPUs or other GRES
  license: licenses
  billing: billing units
  bb: burst buffer space
  energy: energy
  other: some other TRES

reasons:
  - name: None
    meaning: >-
      No scheduler has looked at the job since it was submitted or changed, or the job runs. A heterogeneous job
      shows it until backfill has planned it.
    remedy: Ask again in a minute.
    lifts: by_itself
  - name: Priority
    meaning: A job with a higher priority, or of a partition with a higher PriorityTier, waits for the same nodes.
    remedy: Backfill starts the job out of turn if that delays nobody, which a shorter --time makes likelier.
    lifts: by_itself
  - name: Resources
    phrases:
      - No suitable topology unit found
      - Insufficient resources in topology unit
      - Weight-based selection could not satisfy
      - Required nodes lack available resources
      - Required nodes do not fit topology
      - Exceeded maximum node limit during topology
      - No available nodes in topology
    meaning: >-
      The job is next in its partition, and waits for running jobs to free CPUs, memory, GRES or nodes. Under a
      topology, enough of them must be free in one block or below one switch.
    remedy: A smaller request fits sooner.
    lifts: by_itself
  - name: Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions
    phrases: [Nodes required for job are]
    meaning: >-
      Too few of the partition's nodes are left once those are taken away that are out of service, or kept for a
      job that waits ahead in another partition with the same nodes.
    remedy: "`sinfo -R` lists the nodes that are out of service. If there are none, the job only waits its turn."
    lifts: by_itself
  - name: ReqNodeNotAvail
    phrases: ["ReqNodeNotAvail,"]
    meaning: >-
      A node that the job names or needs is down, drained, reserved, or kept for another job. Before a maintenance
      reservation, every job shows it whose time limit would reach into the maintenance.
    remedy: Drop --nodelist, or shorten --time so that the job ends before the reservation begins.
    lifts: by_itself
  - name: Dependency
    meaning: A job that --dependency names has not yet started or ended.
    remedy: "`scontrol update JobId=JOB Dependency=` drops the dependency."
    lifts: by_itself
  - name: DependencyNeverSatisfied
    meaning: A job that --dependency names has ended in the wrong way, as when it failed under afterok.
    remedy: Cancel the job, or drop the dependency with `scontrol update JobId=JOB Dependency=`.
    lifts: by_hand
  - name: BeginTime
    meaning: The job may not start before the time that --begin gave. A requeued job also waits for two minutes.
    remedy: "`scontrol update JobId=JOB StartTime=now` lets it start."
    lifts: by_itself
  - name: JobArrayTaskLimit
    meaning: As many tasks of the array run as the number after % in --array allows.
    remedy: "`scontrol update JobId=JOB ArrayTaskThrottle=N` changes that number."
    lifts: by_itself
  - name: JobHeldUser
    phrases: [job requeued in held state, job requeued in special exit state]
    meaning: The job was submitted with --hold, held later, or requeued into a hold by its exit code or by scontrol.
    remedy: "`scontrol release JOB` lets it go."
    lifts: by_hand
  - name: JobHeldAdmin
    phrases:
      - launch failed requeued held
      - launch failure limit exceeded requeued held
      - user env retrieval failed requeued held
    meaning: >-
      An administrator has held the job, or Slurm did after it failed to launch it, as when a prolog fails or the
      user's login environment cannot be read.
    remedy: Look for a failed launch in the slurmd log. An administrator lets the job go with `scontrol release JOB`.
    lifts: by_hand
  - name: JobHoldMaxRequeue
    meaning: The job has been requeued as often as MaxBatchRequeue allows, and is now held.
    remedy: Find out why its launches fail, then run `scontrol release JOB`.
    lifts: by_hand
  - name: Licenses
    meaning: Too few of the licenses that the job asks for are free.
    remedy: "`scontrol show licenses` tells how many are in use and reserved."
    lifts: by_itself
  - name: Reservation
    meaning: The reservation that the job names has not begun, or has no room for it now.
    remedy: "`scontrol show reservation` tells when it begins and ends."
    lifts: by_itself
  - name: ReservationDeleted
    meaning: The reservation that the job names has been deleted or has ended, so the job is held.
    remedy: Run `scontrol update JobId=JOB Reservation=`, and then `scontrol release JOB`.
    lifts: by_hand
  - name: ReservationInvalid
    since: "23.02"
    meaning: The reservation that the job names no longer admits it.
    remedy: Move the job with `scontrol update JobId=JOB Reservation=NAME`, or have its user or account admitted.
    lifts: by_hand
  - name: PartitionDown
    meaning: The partition has State=DOWN, so it takes jobs but starts none.
    remedy: An administrator sets State=UP. `scontrol update JobId=JOB Partition=NAME` moves the job.
    lifts: by_hand
  - name: PartitionInactive
    meaning: The partition has State=INACTIVE, so it neither takes jobs nor starts them.
    remedy: An administrator sets State=UP. `scontrol update JobId=JOB Partition=NAME` moves the job.
    lifts: by_hand
  - name: PartitionNodeLimit
    meaning: The job asks for more nodes than the partition has or its MaxNodes allows, or for fewer than MinNodes.
    remedy: Change the number with `scontrol update JobId=JOB NumNodes=N`, or use another partition.
    lifts: by_hand
  - name: PartitionTimeLimit
    meaning: The job's time limit is above the partition's MaxTime.
    remedy: Lower it with `scontrol update JobId=JOB TimeLimit=MINUTES`, or use another partition.
    lifts: by_hand
  - name: PartitionConfig
    meaning: The partition as it is configured cannot hold the job, as when it has too few CPUs in all.
    remedy: Ask for less, or use another partition. With EnforcePartLimits such a job is refused at once.
    lifts: by_hand
  - name: MaxMemPerLimit
    meaning: The job asks for more memory than MaxMemPerCPU or MaxMemPerNode allows in its partition.
    remedy: Ask for less memory or for more CPUs, or use another partition.
    lifts: by_hand
  - name: BadConstraints
    meaning: No set of the partition's nodes could satisfy the job's layout and features, even if all were idle.
    remedy: Submit it again with a request that `confc place` accepts.
    lifts: by_hand
  - name: Constraints
    since: "23.11"
    meaning: Nodes could satisfy the job's --constraint or --extra, but none does at present.
    remedy: Compare the request with ActiveFeatures and Extra in `scontrol show nodes`.
    lifts: by_itself
  - name: AccountNotAllowed
    phrases: ["Job's account not permitted", "Job's account not known"]
    meaning: The partition's AllowAccounts or DenyAccounts shuts out the job's account.
    remedy: Use another account or partition, with `scontrol update JobId=JOB`.
    lifts: by_hand
  - name: QOSNotAllowed
    phrases: ["Job's QOS not permitted", "Job's QOS not known"]
    meaning: The partition's AllowQos or DenyQos shuts out the job's QOS.
    remedy: Use another QOS or partition, with `scontrol update JobId=JOB`.
    lifts: by_hand
  - name: InvalidAccount
    meaning: The association under which the job was submitted no longer exists.
    remedy: Add the user to the account again, or run `scontrol update JobId=JOB Account=NAME`.
    lifts: by_hand
  - name: InvalidQOS
    meaning: The job's QOS no longer exists, or its association may no longer use it.
    remedy: Give the association that QOS again, or run `scontrol update JobId=JOB QOS=NAME`.
    lifts: by_hand
  - name: AccountingPolicy
    meaning: A limit of an association or a QOS holds the job, and Slurm has not recorded which.
    remedy: "`confc why JOB` names the limit."
    lifts: by_itself
  - name: AssociationJobLimit
    meaning: The job's association has as many jobs as one of its limits allows.
    remedy: Wait for its other jobs to end.
    lifts: by_itself
  - name: AssociationResourceLimit
    meaning: The job's association holds as much of some resource as one of its limits allows.
    remedy: Wait for its other jobs to end, or ask for less.
    lifts: by_itself
  - name: AssociationTimeLimit
    meaning: The job's association has used as much time as one of its limits allows.
    remedy: Shorten --time, or have the limit raised.
    lifts: by_itself
  - name: QOSJobLimit
    meaning: The job's QOS has as many jobs as one of its limits allows.
    remedy: Wait for its other jobs to end.
    lifts: by_itself
  - name: QOSResourceLimit
    meaning: The job's QOS holds as much of some resource as one of its limits allows.
    remedy: Wait for its other jobs to end, or ask for less.
    lifts: by_itself
  - name: QOSTimeLimit
    meaning: The job's QOS has used as much time as one of its limits allows.
    remedy: Shorten --time, or have the limit raised.
    lifts: by_itself
  - name: QOSUsageThreshold
    meaning: The association's usage is too high for its shares to meet the UsageThreshold of the job's QOS.
    remedy: Wait for the usage to decay, or use another QOS.
    lifts: by_itself
  - name: Prolog
    meaning: The job has its nodes, and a prolog is still running.
    remedy: If it lasts, look at PrologSlurmctld on the controller and at Prolog on those nodes.
    lifts: by_itself
  - name: Cleaning
    meaning: The job was requeued, and its last run is still being cleaned up.
    remedy: If it lasts, look on its old nodes for an epilog or a process that does not end.
    lifts: by_itself
  - name: SchedDefer
    meaning: The job asked to start at once, but SchedulerParameters=defer keeps Slurm from trying on submission.
    remedy: Submit it without --immediate.
    lifts: by_itself
  - name: FedJobLock
    meaning: Another cluster of the federation is trying to start the job.
    remedy: If it lasts, check `scontrol show federation`.
    lifts: by_itself
  - name: BurstBufferResources
    meaning: Too little burst buffer space is free for the job.
    remedy: "`scontrol show burstbuffer` tells who holds it."
    lifts: by_itself
  - name: BurstBufferStageIn
    meaning: The job's files are being copied into its burst buffer.
    remedy: "`scontrol show burstbuffer` tells how far that has come."
    lifts: by_itself
  - name: BurstBufferOperation
    phrases: [burst_buffer/, Burst buffer, Could not find burst buffer, Error managing persistent burst]
    meaning: Setting up the job's burst buffer, or copying its files, has failed.
    remedy: The job's SystemComment in `scontrol show job` has the error. Mend that, and release the job.
    lifts: by_hand
  - name: MaxPoweredUpNodes
    since: "24.05"
    meaning: Starting the job would power up more nodes than max_powered_nodes in SlurmctldParameters allows.
    remedy: Wait for nodes to be freed or powered down, or ask for fewer.
    lifts: by_itself
  - name: MpiPortsBusy
    since: "24.05"
    meaning: Too few of the ports in MpiParams are free on the nodes for the job's --resv-ports.
    remedy: Ask for fewer ports, or have the range widened.
    lifts: by_itself
  - name: NvidiaImexChannels
    since: "25.11"
    meaning: Every IMEX channel that the switch plugin may give out is taken.
    remedy: Wait for other jobs to end, or have imex_channel_count in SwitchParameters raised.
    lifts: by_itself
  - name: FrontEndDown
    until: "24.11"
    meaning: No front end node is up to run the job's script.
    remedy: "`scontrol show frontend` gives their states."
    lifts: by_hand
  - name: PowerNotAvail
    until: "23.11"
    meaning: Starting the job would take the cluster above its cap on electric power.
    remedy: Wait for other jobs to end, or ask for fewer nodes.
    lifts: by_itself
  - name: PowerReserved
    until: "23.11"
    meaning: The electric power that the job needs is set aside by a reservation.
    remedy: Wait for the reservation to end.
    lifts: by_itself
  - name: BlockMaxError
    until: "22.05"
    meaning: The job's block on an IBM Blue Gene had too many failed nodes. No supported release sets it.
    remedy: Submit the job again.
    lifts: by_hand
  - name: BlockFreeAction
    until: "22.05"
    meaning: The job's block on an IBM Blue Gene was being freed. No supported release sets it.
    remedy: Submit the job again.
    lifts: by_itself

  - name: NodeDown
    meaning: A node of the job went down, or was removed from the configuration.
    remedy: "`sinfo -R` says why. With --requeue a job starts again on other nodes."
    lifts: ended
  - name: SystemFailure
    meaning: Slurm itself failed the job, as when it could not read the job's saved script.
    remedy: Look for the job's number in the slurmctld log.
    lifts: ended
  - name: JobLaunchFailure
    meaning: The job could not be started on its node, as when its output file cannot be opened.
    remedy: Check that its folders exist there and can be written, and read the slurmd log.
    lifts: ended
  - name: NonZeroExitCode
    meaning: The job's script ended with a status other than 0.
    remedy: Read the job's output. `sacct -j JOB` has the status of each step.
    lifts: ended
  - name: RaisedSignal
    since: "23.02"
    phrases: ["RaisedSignal:"]
    meaning: A signal ended the job's script. Its number follows the colon.
    remedy: Read the job's output. Signal 53 usually means that its output file could not be opened.
    lifts: ended
  - name: TimeLimit
    phrases: [Job is at or exceeds]
    meaning: The job was ended at its time limit, or when the minutes of its association or QOS ran out.
    remedy: Submit it with a longer --time.
    lifts: ended
  - name: InactiveLimit
    meaning: The job's srun or salloc did not answer for as long as InactiveLimit allows.
    remedy: Use sbatch for work that must outlive a terminal.
    lifts: ended
  - name: DeadLine
    meaning: The job could no longer end before its --deadline, and was removed.
    remedy: Give a later deadline, or a --time-min to which Slurm may shorten the job.
    lifts: ended
  - name: OutOfMemory
    meaning: The job used more memory than it had asked for, and was killed.
    remedy: Raise --mem or --mem-per-cpu.
    lifts: ended

  # Limits of associations. `limit` is the name that sacctmgr has for it.
  - name: AssocGrpJobsLimit
    limit: GrpJobs
    meaning: The job's association, or an account above it, already runs as many jobs as its GrpJobs allows.
    remedy: &wait_for_jobs Wait for one of those jobs to end.
    lifts: by_itself
  - name: AssocGrpSubmitJobsLimit
    limit: GrpSubmitJobs
    meaning: >-
      The job's association, or an account above it, has as many running and pending jobs as its GrpSubmitJobs
      allows. Each task of an array counts.
    remedy: &submit_later Submit it again when some have ended.
    lifts: by_itself
  - name: AssocGrpWallLimit
    limit: GrpWall
    meaning: The jobs of the association, or of an account above it, have used up the running time of its GrpWall.
    remedy: &allowance >-
      The count falls with PriorityDecayHalfLife and is cleared by PriorityUsageResetPeriod. Otherwise the limit
      must be raised. Under AccountingStorageEnforce=safe a shorter --time may fit in what is left.
    lifts: by_itself
  - name: AssocMaxJobsLimit
    limit: MaxJobs
    meaning: The user already runs as many jobs in this account as MaxJobs allows. It may be inherited from above.
    remedy: *wait_for_jobs
    lifts: by_itself
  - name: AssocMaxSubmitJobLimit
    limit: MaxSubmitJobs
    meaning: >-
      The user has as many running and pending jobs in this account as MaxSubmitJobs allows. Each task of an array
      counts.
    remedy: *submit_later
    lifts: by_itself
  - name: AssocMaxWallDurationPerJobLimit
    limit: MaxWall
    meaning: The job's time limit is above the MaxWall of its association.
    remedy: &shorten Lower it with `scontrol update JobId=JOB TimeLimit=MINUTES`.
    lifts: by_hand
  - limit: GrpTRES
    names: {cpu: AssocGrpCpuLimit, mem: AssocGrpMemLimit, node: AssocGrpNodeLimit, gres: AssocGrpGRES,
            license: AssocGrpLicense, billing: AssocGrpBilling, bb: AssocGrpBB, energy: AssocGrpEnergy,
            other: AssocGrpUnknown}
    meaning: With this job, the running jobs of its association or of an account above it would exceed GrpTRES for {}.
    remedy: &wait_or_shrink Wait for some of those jobs to end. A job that exceeds the limit by itself must ask for less.
    lifts: by_itself
  - limit: GrpTRESMins
    names: {cpu: AssocGrpCPUMinutesLimit, mem: AssocGrpMemMinutes, node: AssocGrpNodeMinutes,
            gres: AssocGrpGRESMinutes, license: AssocGrpLicenseMinutes, billing: AssocGrpBillingMinutes,
            bb: AssocGrpBBMinutes, energy: AssocGrpEnergyMinutes, other: AssocGrpUnknownMinutes}
    meaning: The job's association, or an account above it, has too little left of its GrpTRESMins budget for {}.
    remedy: *allowance
    lifts: by_itself
  - limit: GrpTRESRunMins
    names: {cpu: AssocGrpCPURunMinutesLimit, mem: AssocGrpMemRunMinutes, node: AssocGrpNodeRunMinutes,
            gres: AssocGrpGRESRunMinutes, license: AssocGrpLicenseRunMinutes, billing: AssocGrpBillingRunMinutes,
            bb: AssocGrpBBRunMinutes, energy: AssocGrpEnergyRunMinutes, other: AssocGrpUnknownRunMinutes}
    meaning: >-
      GrpTRESRunMins for {} bounds what the running jobs of an association hold, times the minutes that they have
      left. This job would exceed it, for its association or an account above it.
    remedy: &run_minutes The sum falls as those jobs run. A shorter --time or a smaller job fits sooner.
    lifts: by_itself
  - limit: MaxTRES
    names: {cpu: AssocMaxCpuPerJobLimit, mem: AssocMaxMemPerJob, node: AssocMaxNodePerJobLimit,
            gres: AssocMaxGRESPerJob, license: AssocMaxLicensePerJob, billing: AssocMaxBillingPerJob,
            bb: AssocMaxBBPerJob, energy: AssocMaxEnergyPerJob, other: AssocMaxUnknownPerJob}
    meaning: The job by itself exceeds its association's MaxTRES for {}.
    remedy: &shrink Ask for less, or have the limit raised.
    lifts: by_hand
  - limit: MaxTRESPerNode
    names: {cpu: AssocMaxCpuPerNode, mem: AssocMaxMemPerNode, gres: AssocMaxGRESPerNode,
            billing: AssocMaxBillingPerNode, bb: AssocMaxBBPerNode, energy: AssocMaxEnergyPerNode,
            other: AssocMaxUnknownPerNode}
    meaning: What the job asks of each node exceeds its association's MaxTRESPerNode for {}.
    remedy: &spread Spread it over more nodes, or ask for less.
    lifts: by_hand
  - limit: MaxTRESMins
    names: {cpu: AssocMaxCpuMinutesPerJobLimit, mem: AssocMaxMemMinutesPerJob, node: AssocMaxNodeMinutesPerJob,
            gres: AssocMaxGRESMinutesPerJob, license: AssocMaxLicenseMinutesPerJob,
            billing: AssocMaxBillingMinutesPerJob, energy: AssocMaxEnergyMinutesPerJob,
            bb: AssocMaxBBMinutesPerJob, other: AssocMaxUnknownMinutesPerJob}
    meaning: The job's request times its time limit exceeds its association's MaxTRESMins for {}.
    remedy: &shorten_or_shrink Shorten --time, or ask for less.
    lifts: by_hand

  # Limits of a QOS, which is the job's own or that of its partition.
  - name: QOSGrpJobsLimit
    limit: GrpJobs
    meaning: As many jobs run under the job's QOS, or that of its partition, as GrpJobs allows for all users together.
    remedy: *wait_for_jobs
    lifts: by_itself
  - name: QOSGrpSubmitJobsLimit
    limit: GrpSubmitJobs
    meaning: The job's QOS, or that of its partition, has as many running and pending jobs as GrpSubmitJobs allows.
    remedy: *submit_later
    lifts: by_itself
  - name: QOSGrpWallLimit
    limit: GrpWall
    meaning: The jobs of the job's QOS, or of that of its partition, have used up the running time of its GrpWall.
    remedy: *allowance
    lifts: by_itself
  - name: QOSMaxJobsPerUserLimit
    limit: MaxJobsPerUser
    meaning: The user already runs as many jobs as MaxJobsPerUser allows in the job's QOS, or in that of its partition.
    remedy: *wait_for_jobs
    lifts: by_itself
  - name: MaxJobsPerAccount
    limit: MaxJobsPerAccount
    meaning: The account already runs as many jobs as the job's QOS, or that of its partition, allows each account.
    remedy: *wait_for_jobs
    lifts: by_itself
  - name: QOSMaxSubmitJobPerUserLimit
    limit: MaxSubmitJobsPerUser
    meaning: The user has as many running and pending jobs as the job's QOS, or that of its partition, allows each user.
    remedy: *submit_later
    lifts: by_itself
  - name: MaxSubmitJobsPerAccount
    limit: MaxSubmitJobsPerAccount
    meaning: >-
      The account has as many running and pending jobs as the job's QOS, or that of its partition, allows each
      account.
    remedy: *submit_later
    lifts: by_itself
  - name: QOSMaxWallDurationPerJobLimit
    limit: MaxWall
    meaning: The job's time limit is above the MaxWall of its QOS, or of that of its partition.
    remedy: *shorten
    lifts: by_hand
  - limit: GrpTRES
    names: {cpu: QOSGrpCpuLimit, mem: QOSGrpMemLimit, node: QOSGrpNodeLimit, gres: QOSGrpGRES,
            license: QOSGrpLicense, billing: QOSGrpBilling, bb: QOSGrpBB, energy: QOSGrpEnergy, other: QOSGrpUnknown}
    meaning: With this job, the running jobs of its QOS, or of that of its partition, would exceed GrpTRES for {}.
    remedy: *wait_or_shrink
    lifts: by_itself
  - limit: GrpTRESMins
    names: {cpu: QOSGrpCPUMinutesLimit, mem: QOSGrpMemoryMinutes, node: QOSGrpNodeMinutes, gres: QOSGrpGRESMinutes,
            license: QOSGrpLicenseMinutes, billing: QOSGrpBillingMinutes, bb: QOSGrpBBMinutes,
            energy: QOSGrpEnergyMinutes, other: QOSGrpUnknownMinutes}
    meaning: The job's QOS, or that of its partition, has too little left of its GrpTRESMins budget for {}.
    remedy: *allowance
    lifts: by_itself
  - limit: GrpTRESRunMins
    names: {cpu: QOSGrpCPURunMinutesLimit, mem: QOSGrpMemoryRunMinutes, node: QOSGrpNodeRunMinutes,
            gres: QOSGrpGRESRunMinutes, license: QOSGrpLicenseRunMinutes, billing: QOSGrpBillingRunMinutes,
            bb: QOSGrpBBRunMinutes, energy: QOSGrpEnergyRunMinutes, other: QOSGrpUnknownRunMinutes}
    meaning: >-
      GrpTRESRunMins for {} bounds what the running jobs of a QOS hold, times the minutes that they have left. This
      job would exceed it, for its QOS or that of its partition.
    remedy: *run_minutes
    lifts: by_itself
  - limit: MaxTRES
    names: {cpu: QOSMaxCpuPerJobLimit, mem: QOSMaxMemoryPerJob, node: QOSMaxNodePerJobLimit, gres: QOSMaxGRESPerJob,
            license: QOSMaxLicensePerJob, billing: QOSMaxBillingPerJob, bb: QOSMaxBBPerJob,
            energy: QOSMaxEnergyPerJob, other: QOSMaxUnknownPerJob}
    meaning: The job by itself exceeds MaxTRES for {} in its QOS, or in that of its partition.
    remedy: *shrink
    lifts: by_hand
  - limit: MaxTRESPerNode
    names: {cpu: QOSMaxCpuPerNode, mem: QOSMaxMemoryPerNode, gres: QOSMaxGRESPerNode, billing: QOSMaxBillingPerNode,
            bb: QOSMaxBBPerNode, energy: QOSMaxEnergyPerNode, other: QOSMaxUnknownPerNode}
    meaning: What the job asks of each node exceeds MaxTRESPerNode for {} in its QOS, or in that of its partition.
    remedy: *spread
    lifts: by_hand
  - limit: MaxTRESMins
    names: {cpu: QOSMaxCpuMinutesPerJobLimit, mem: QOSMaxMemoryMinutesPerJob, node: QOSMaxNodeMinutesPerJob,
            gres: QOSMaxGRESMinutesPerJob, license: QOSMaxLicenseMinutesPerJob, billing: QOSMaxBillingMinutesPerJob,
            energy: QOSMaxEnergyMinutesPerJob, other: QOSMaxUnknownMinutesPerJob}
    meaning: The job's request times its time limit exceeds MaxTRESMins for {} in its QOS, or in that of its partition.
    remedy: *shorten_or_shrink
    lifts: by_hand
  - limit: MaxTRESPerUser
    names: {cpu: QOSMaxCpuPerUserLimit, mem: QOSMaxMemoryPerUser, node: QOSMaxNodePerUserLimit,
            gres: QOSMaxGRESPerUser, license: QOSMaxLicensePerUser, billing: QOSMaxBillingPerUser,
            bb: QOSMaxBBPerUser, energy: QOSMaxEnergyPerUser, other: QOSMaxUnknownPerUser}
    meaning: With this job, its user would exceed MaxTRESPerUser for {} in the job's QOS, or in that of its partition.
    remedy: *wait_or_shrink
    lifts: by_itself
  - limit: MaxTRESPerAccount
    names: {cpu: MaxCpuPerAccount, mem: MaxMemoryPerAccount, node: MaxNodePerAccount, gres: MaxGRESPerAccount,
            license: MaxLicensePerAccount, billing: MaxBillingPerAccount, bb: MaxBBPerAccount,
            energy: MaxEnergyPerAccount, other: MaxUnknownPerAccount}
    meaning: >-
      With this job, its account would exceed MaxTRESPerAccount for {} in the job's QOS, or in that of its partition.
    remedy: *wait_or_shrink
    lifts: by_itself
  - limit: MaxTRESRunMinsPerUser
    since: "24.05"
    names: {cpu: MaxCpuRunMinsPerUser, mem: MaxMemoryRunMinsPerUser, node: MaxNodeRunMinsPerUser,
            gres: MaxGRESRunMinsPerUser, license: MaxLicenseRunMinsPerUser, billing: MaxBillingRunMinsPerUser,
            bb: MaxBBRunMinsPerUser, energy: MaxEnergyRunMinsPerUser, other: MaxUnknownRunMinsPerUser}
    meaning: >-
      MaxTRESRunMinsPerUser for {} bounds what one user's running jobs hold in a QOS, times the minutes that they
      have left. This job would exceed it.
    remedy: *run_minutes
    lifts: by_itself
  - limit: MaxTRESRunMinsPerAccount
    since: "24.05"
    names: {cpu: MaxCpuRunMinsPerAccount, mem: MaxMemoryRunMinsPerAccount, node: MaxNodeRunMinsPerAccount,
            gres: MaxGRESRunMinsPerAccount, license: MaxLicenseRunMinsPerAccount,
            billing: MaxBillingRunMinsPerAccount, bb: MaxBBRunMinsPerAccount, energy: MaxEnergyRunMinsPerAccount,
            other: MaxUnknownRunMinsPerAccount}
    meaning: >-
      MaxTRESRunMinsPerAccount for {} bounds what one account's running jobs hold in a QOS, times the minutes that
      they have left. This job would exceed it.
    remedy: *run_minutes
    lifts: by_itself
  - limit: MinTRES
    names: {cpu: QOSMinCpuNotSatisfied, mem: QOSMinMemory, node: QOSMinNode, gres: QOSMinGRES, license: QOSMinLicense,
            billing: QOSMinBilling, bb: QOSMinBB, energy: QOSMinEnergy, other: QOSMinUnknown}
    meaning: The job asks for less than MinTRES for {} demands in its QOS, or in that of its partition.
    remedy: Ask for at least that much, or use another QOS or partition.
    lifts: by_hand
