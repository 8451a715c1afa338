# The fields of QOS, accounts, users, associations and reservations, in the order in which they are written.
# Each is named as in a spec, which is also its name in `enum Attribute` (compiler/accounting/field.h).
#
#   name       in accounts.cfg or reservations.cfg
#   command    in sacctmgr's or scontrol's commands on every release, where that is not `name`
#   column     in `sacctmgr show ... format=` or `scontrol show`, where that is not `command`
#   spec       in a spec, where that is not the field's own name
#   also       more words that Slurm takes. `WORD/N` may be cut to N letters; `WORD/N=cpu` sets one TRES.
#   of         who has it: qos, account, user, association, reservation
#   kind       count, minutes, seconds, shares, factor, tres, text, name, choice, names or flags
#   values     `NAME [RELEASES] [=ALIAS...]`. One whose releases are `none` is only ever printed, and is dropped.
#   releases   as in keys/README.md
#   limit      it counts only with AccountingStorageEnforce=limits
#   inherited  an association without it has its parent's
#   keeps_case Slurm does not turn it to lower case
#   bare_seconds  commands take it only as a number of seconds
#   clear      what unsets it; -1 for numbers and TRES unless stated, `never` if nothing does
#   fallback   the value that means the same as none, where it is not inherited

description:
  {name: Description, also: [Description/3], of: [qos, account], kind: text, clear: never,
   meaning: "Free text. sacctmgr stores it in lower case."}
organization:
  {name: Organization, also: [Organization/1], of: [account], kind: text, clear: never,
   meaning: "The organization to which the account belongs, for reports."}
account_flags:
  {name: Flags, spec: flags, of: [account], kind: flags, releases: 24.05.., clear: NoUsersAreCoords,
   values: [UsersAreCoords, NoUsersAreCoords none, Deleted none, None none],
   meaning: "UsersAreCoords makes each of the account's users its coordinator."}
qos_flags:
  {name: Flags, also: [Flags/2], spec: flags, of: [qos], kind: flags, clear: "-1",
   values: [DenyOnLimit, EnforceUsageThreshold, NoDecay, NoReserve, OverPartQOS, PartitionMaxNodes,
            PartitionMinNodes, PartitionTimeLimit, Relative 23.11.., RequiresReservation, UsageFactorSafe,
            PartQOS none, Deleted none, None none],
   meaning: "How the limits of the QOS are enforced, and which of the partition's they override."}
default_account:
  {name: DefaultAccount, also: [DefaultAccount/8], of: [user], kind: name, clear: never,
   meaning: "The account of a job that names none. A new user without it gets the first one listed."}
default_wckey:
  {name: DefaultWCKey, also: [DefaultWCKey/8], of: [user], kind: name, clear: never,
   meaning: "The workload characterization key of a job that names none."}
admin_level:
  {name: AdminLevel, also: [AdminLevel/2], of: [user], kind: choice, clear: None,
   values: [Operator, Administrator =Admin =SuperUser, None none],
   meaning: "What the user may change in the database and on the cluster."}
coordinator:
  {name: Coordinator, column: Coordinators, also: [Coordinator/2], of: [user], kind: names,
   meaning: "The accounts whose users, limits and jobs this user may manage."}
wckeys:
  {name: WCKeys, also: [WCKeys/2], of: [user], kind: names, clear: never,
   meaning: "The workload characterization keys that the user may give to jobs."}
comment:
  {name: Comment, also: [Comment/3], of: [association], kind: text, releases: 23.02..,
   meaning: "Free text on the association."}
default_qos:
  {name: DefaultQOS, also: [DefaultQOS/8], of: [association], kind: name, inherited: true, clear: "-1",
   meaning: "The QOS of a job that names none."}
fairshare:
  {name: Fairshare, also: [Fairshare/1, Shares/1], of: [association], kind: shares, fallback: "1",
   meaning: "Shares among its siblings, or `parent` to count as part of the account above."}
grace_time:
  {name: GraceTime, also: [GraceTime/3], of: [qos], kind: seconds, bare_seconds: true, fallback: "0",
   meaning: "How long a job may go on after it is chosen for preemption."}
grp_tres_mins:
  {name: GrpTRESMins, also: [GrpTRESMins/8, GrpCPUMins/7=cpu], of: [qos, association], kind: tres, limit: true,
   meaning: "TRES minutes that all its jobs may use together, past ones included."}
grp_tres_run_mins:
  {name: GrpTRESRunMins, also: [GrpTRESRunMins/8, GrpCPURunMins/7=cpu], of: [qos, association], kind: tres,
   limit: true, meaning: "TRES minutes that its running jobs may have left together."}
grp_tres:
  {name: GrpTRES, also: [GrpCPUs/7=cpu, GrpMemory/4=mem, GrpNodes/4=node], of: [qos, association], kind: tres,
   limit: true, meaning: "TRES that its running jobs may hold together."}
grp_jobs:
  {name: GrpJobs, also: [GrpJobs/4], of: [qos, association], kind: count, limit: true,
   meaning: "Jobs that may run at once, all users together."}
grp_jobs_accrue:
  {name: GrpJobsAccrue, also: [GrpJobsAccrue/8], of: [qos, association], kind: count, limit: true,
   meaning: "Pending jobs that may gain age priority at once, all users together."}
grp_submit_jobs:
  {name: GrpSubmitJobs, also: [GrpSubmitJobs/4], of: [qos, association], kind: count, limit: true,
   meaning: "Jobs that may be pending or running at once, all users together."}
grp_wall:
  {name: GrpWall, also: [GrpWall/4], of: [qos, association], kind: minutes, limit: true,
   meaning: "Run time that all its jobs may use together."}
limit_factor:
  {name: LimitFactor, also: [LimitFactor/6], of: [qos], kind: factor, releases: 21.08.., limit: true,
   meaning: "Multiplies the TRES limits of the association, for jobs in this QOS."}
max_jobs_per_account:
  {name: MaxJobsPA, command: MaxJobsPerAccount, also: [MaxJobsPerAccount/11], of: [qos], kind: count,
   limit: true, meaning: "Jobs that each account may run at once."}
max_jobs_per_user:
  {name: MaxJobsPU, command: MaxJobsPerUser, also: [MaxJobsPerUser/4], of: [qos], kind: count, limit: true,
   meaning: "Jobs that each user may run at once."}
max_jobs_accrue_per_account:
  {name: MaxJobsAccruePA, command: MaxJobsAccruePerAccount, also: [MaxJobsAccruePerAccount/17], of: [qos],
   kind: count, limit: true, meaning: "Pending jobs of each account that may gain age priority at once."}
max_jobs_accrue_per_user:
  {name: MaxJobsAccruePU, command: MaxJobsAccruePerUser, also: [MaxJobsAccruePerUser/17], of: [qos],
   kind: count, limit: true, meaning: "Pending jobs of each user that may gain age priority at once."}
max_submit_jobs_per_account:
  {name: MaxSubmitJobsPA, command: MaxSubmitJobsPerAccount, also: [MaxSubmitJobsPerAccount/17], of: [qos],
   kind: count, limit: true, meaning: "Jobs that each account may have pending or running."}
max_submit_jobs_per_user:
  {name: MaxSubmitJobsPU, command: MaxSubmitJobsPerUser, also: [MaxSubmitJobsPerUser/4], of: [qos],
   kind: count, limit: true, meaning: "Jobs that each user may have pending or running."}
max_tres_mins_per_job:
  {name: MaxTRESMinsPerJob, also: [MaxTRESMinsPerJob/8, MaxTRESMinsPJ, MaxCPUMinsPerJob/7=cpu],
   of: [qos, association], kind: tres, limit: true, inherited: true,
   meaning: "TRES minutes that one job may use."}
max_tres_run_mins:
  {name: MaxTRESRunMins, also: [MaxTRESRunMins/8, MaxCPURunMins/7=cpu], of: [association], kind: tres,
   limit: true, inherited: true, meaning: "Kept by slurmdbd, and not enforced. GrpTRESRunMins is."}
max_tres_per_account:
  {name: MaxTRESPerAccount, also: [MaxTRESPerAccount/11, MaxTRESPA], of: [qos], kind: tres, limit: true,
   meaning: "TRES that the running jobs of each account may hold."}
max_tres_per_job:
  {name: MaxTRESPerJob, also: [MaxTRESPerJob/7, MaxTRESPJ, MaxCPUsPerJob/7=cpu, MaxNodesPerJob/4=node],
   of: [qos, association], kind: tres, limit: true, inherited: true, meaning: "TRES that one job may hold."}
max_tres_per_node:
  {name: MaxTRESPerNode, also: [MaxTRESPerNode/11, MaxTRESPN], of: [qos, association], kind: tres,
   limit: true, inherited: true, meaning: "TRES that one job may hold on each node."}
max_tres_per_user:
  {name: MaxTRESPerUser, of: [qos], kind: tres, limit: true,
   also: [MaxTRESPerUser/11, MaxTRESPU, MaxCPUsPerUser/11=cpu, MaxCPUsPU=cpu, MaxNodesPerUser/12=node,
          MaxNodesPU=node],
   meaning: "TRES that the running jobs of each user may hold."}
max_tres_run_mins_per_account:
  {name: MaxTRESRunMinsPerAccount, command: MaxTRESRunMinsPA, also: [MaxTRESRunMinsPerAcct], of: [qos],
   kind: tres, limit: true, meaning: "TRES minutes that the running jobs of each account may have left."}
max_tres_run_mins_per_user:
  {name: MaxTRESRunMinsPerUser, command: MaxTRESRunMinsPU, also: [MaxTRESRunMinsPU/8], of: [qos], kind: tres,
   limit: true, meaning: "TRES minutes that the running jobs of each user may have left."}
max_jobs:
  {name: MaxJobs, also: [MaxJobs/4], of: [association], kind: count, limit: true, inherited: true,
   meaning: "Jobs that each user may run at once in the account."}
max_jobs_accrue:
  {name: MaxJobsAccrue, also: [MaxJobsAccrue/8], of: [association], kind: count, limit: true, inherited: true,
   meaning: "Pending jobs of each user that may gain age priority at once."}
max_submit_jobs:
  {name: MaxSubmitJobs, also: [MaxSubmitJobs/4], of: [association], kind: count, limit: true, inherited: true,
   meaning: "Jobs that each user may have pending or running in the account."}
max_wall:
  {name: MaxWallDurationPerJob, command: MaxWall, also: [MaxWallDurationPerJob/4], of: [qos, association],
   kind: minutes, limit: true, inherited: true, meaning: "The longest time limit of a job."}
min_prio_threshold:
  {name: MinPrioThresh, also: [MinPrioThresh/4, MinPrioThreshold], of: [qos, association], kind: count,
   limit: true, inherited: true, meaning: "The priority below which a pending job reserves no resources."}
min_tres_per_job:
  {name: MinTRESPerJob, also: [MinTRESPerJob/7, MinCPUsPerJob/7=cpu], of: [qos], kind: tres, limit: true,
   meaning: "TRES that a job must at least ask for."}
preempt:
  {name: Preempt, of: [qos], kind: names,
   meaning: "The QOS whose jobs this one may preempt, with PreemptType=preempt/qos."}
preempt_mode:
  {name: PreemptMode, also: [PreemptMode/8], of: [qos], kind: flags, clear: cluster,
   values: [cancel, requeue, suspend =on, gang, within 22.05.., priority 25.05.., cluster none, off none],
   meaning: "What becomes of this QOS's jobs when they are preempted. Without it, slurm.conf decides."}
preempt_exempt_time:
  {name: PreemptExemptTime, also: [PreemptExemptTime/8], of: [qos], kind: seconds,
   meaning: "How long a job runs before it may be preempted."}
priority:
  {name: Priority, also: [Priority/2], of: [qos, association], kind: count, inherited: true, fallback: "0",
   meaning: "What PriorityWeightQOS or PriorityWeightAssoc weighs."}
qos:
  {name: QOS, also: [QosLevel/1], of: [association], kind: names, inherited: true,
   meaning: "The QOS that jobs may use. +NAME and -NAME edit the list of the account above."}
usage_factor:
  {name: UsageFactor, also: [UsageFactor/6], of: [qos], kind: factor, fallback: "1",
   meaning: "Multiplies the usage that a job is charged."}
usage_threshold:
  {name: UsageThreshold, also: [UsageThreshold/6], of: [qos], kind: factor,
   meaning: "The fair share below which jobs are held, with the flag EnforceUsageThreshold."}

start_time:
  {name: StartTime, also: [StartTime/2], of: [reservation], kind: text, keeps_case: true,
   meaning: "When it begins, in the controller's time zone: 2027-03-01T08:00, 08:00, now or now+1hour."}
end_time:
  {name: EndTime, also: [EndTime/1], of: [reservation], kind: text, keeps_case: true,
   meaning: "When it ends, instead of a duration."}
duration:
  {name: Duration, also: [Duration/1], of: [reservation], kind: minutes, meaning: "How long it lasts."}
nodes:
  {name: Nodes, of: [reservation], kind: text, keeps_case: true, meaning: "The nodes to reserve, or ALL."}
node_count:
  {name: NodeCnt, also: [NodeCnt/5, NodeCount/5], of: [reservation], kind: count,
   meaning: "How many nodes Slurm is to choose."}
core_count:
  {name: CoreCnt, also: [CoreCnt/5, CoreCount/5, CPUCnt/5, CPUCount/5], of: [reservation], kind: count,
   meaning: "How many cores to reserve, instead of whole nodes."}
features:
  {name: Features, also: [Features/2], of: [reservation], kind: text, keeps_case: true,
   meaning: "What the chosen nodes must have, as for --constraint."}
partition:
  {name: PartitionName, also: [PartitionName/1], of: [reservation], kind: text, keeps_case: true,
   meaning: "The partition from which the nodes come."}
licenses:
  {name: Licenses, also: [Licenses/2], of: [reservation], kind: text, keeps_case: true,
   meaning: "The licenses to reserve, as in matlab:4,ansys."}
burst_buffer:
  {name: BurstBuffer, also: [BurstBuffer/2], of: [reservation], kind: text, keeps_case: true,
   meaning: "The burst buffer space to reserve."}
tres:
  {name: TRES, also: [TRES/1], of: [reservation], kind: tres, meaning: "The TRES to reserve in all."}
tres_per_node:
  {name: TRESPerNode, also: [TRESPerNode/5], of: [reservation], kind: tres, releases: 23.11..,
   meaning: "The TRES to reserve on each node."}
watts:
  {name: Watts, also: [Watts/1], of: [reservation], kind: text, keeps_case: true, releases: ..23.11,
   meaning: "The power to reserve."}
users:
  {name: Users, also: [Users/1], of: [reservation], kind: names, keeps_case: true,
   meaning: "Who may use it. With -NAME, everybody else may."}
groups:
  {name: Groups, also: [Groups/1], of: [reservation], kind: names, keeps_case: true,
   meaning: "The Unix groups that may use it, instead of users."}
accounts:
  {name: Accounts, also: [Accounts/1], of: [reservation], kind: names,
   meaning: "The accounts that may use it. With -NAME, all others may."}
allowed_qos:
  {name: QOS, also: [QOS/1], spec: qos, of: [reservation], kind: names, releases: 25.11..,
   meaning: "The QOS that may use it. With -NAME, all others may."}
allowed_partitions:
  {name: AllowedPartitions, also: [AllowedPartitions/2], of: [reservation], kind: names, keeps_case: true,
   releases: 25.11.., meaning: "The partitions whose jobs may use it. With -NAME, all others may."}
max_start_delay:
  {name: MaxStartDelay, also: [MaxStartDelay/2], of: [reservation], kind: seconds, fallback: "0", clear: "0",
   meaning: "How long another job may delay one that asks for the reservation."}
reservation_flags:
  {name: Flags, also: [Flags/2], spec: flags, of: [reservation], kind: flags,
   values: [ANY_NODES =LICENSE_ONLY, DAILY, FIRST_CORES ..23.02, FLEX, FORCE_START 25.05.., HOURLY 22.05..,
            IGNORE_JOBS, MAGNETIC =PROMISCUOUS, MAINT =MAINTENANCE, NO_HOLD_JOBS_AFTER_END, OVERLAP, PART_NODES,
            PURGE_COMP, REPLACE, REPLACE_DOWN, STATIC_ALLOC, TIME_FLOAT, USER_DELETE 24.05.., WEEKDAY, WEEKEND,
            WEEKLY, SPEC_NODES none, ALL_NODES none],
   meaning: "How it repeats and which nodes it takes. PURGE_COMP may have a time, as in PURGE_COMP=10:00."}
reservation_comment:
  {name: Comment, also: [Comment/3], spec: comment, of: [reservation], kind: text, keeps_case: true,
   releases: 23.02.., meaning: "Free text."}
