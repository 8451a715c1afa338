# slurm.conf: the lines that define nodes, partitions and their like.
slurm:
  NodeName:
    meaning: Defines nodes. DEFAULT sets values for the node lines after it.
    opens: node
    type: hosts
    repeats: all
  PartitionName:
    meaning: Defines a partition. DEFAULT sets values for the partition lines after it.
    opens: partition
    repeats: all
  NodeSet:
    meaning: Names a set of nodes, for use in partitions.
    opens: node_set
    repeats: all
  DownNodes:
    meaning: Starts nodes in a state such as DOWN or DRAIN.
    opens: down_nodes
    type: hosts
    repeats: all
  FrontendName:
    meaning: Defines hosts that run slurmd on behalf of other nodes.
    releases: ..24.11
    opens: frontend
    type: hosts
    repeats: all
    advice: "Front ends no longer exist: run slurmd on each node."
  PowerAction:
    meaning: Names a program that powers or reboots nodes.
    releases: 26.05..
    opens: power_action
    repeats: all

node:
  NodeHostname:
    meaning: What `hostname -s` prints on each node, if not its name.
    type: hosts
  NodeAddr:
    meaning: The address of each node, if not its host name.
    type: hosts
  BcastAddr:
    meaning: Another address of each node, for sbcast.
    type: hosts
  Port:
    meaning: The port of each node's slurmd, if not SlurmdPort.
  CPUs:
    meaning: The logical processors that are scheduled; by default all threads.
    type: u16
  Procs:
    alias_of: CPUs
  Boards:
    meaning: The node's baseboards.
    type: u16
    default: 1
  Sockets:
    meaning: The node's processor sockets.
    type: u16
    default: 1
  SocketsPerBoard:
    meaning: The sockets on each board.
    type: u16
    default: 1
  CoresPerSocket:
    meaning: The cores in each socket.
    type: u16
    default: 1
  ThreadsPerCore:
    meaning: The hardware threads in each core.
    type: u16
    default: 1
  RealMemory:
    meaning: The memory that is scheduled. A node with less is drained.
    type: u64
    unit: MB
    default: 1
  TmpDisk:
    meaning: The size of TmpFS. A node with less is drained.
    type: u32
    unit: MB
    default: 0
  CoreSpecCount:
    meaning: How many cores are reserved for the system.
    type: u16
  CPUSpecList:
    meaning: Which CPUs are reserved for the system.
  MemSpecLimit:
    meaning: The memory reserved for the system.
    type: u64
    unit: MB
  RestrictedCoresPerGPU:
    meaning: The cores beside each GPU that only GPU jobs may use.
    releases: 24.05..
    type: u16
  CpuBind:
    meaning: How tasks are bound on this node when a job does not say.
  Features:
    meaning: Labels that jobs ask for with --constraint.
    type: list
  Feature:
    alias_of: Features
  Gres:
    meaning: The node's generic resources, each as name:type:count.
    type: list
  GresConf:
    meaning: The GRES devices of the node, which gres.conf would otherwise describe.
    releases: 25.11..
  Parameters:
    meaning: Options of slurmd for this node, as in SlurmdParameters.
    releases: 25.11..
    type: list
  State:
    meaning: The state that the node starts in, such as CLOUD, FUTURE, DOWN or DRAIN.
    default: UNKNOWN
  Reason:
    meaning: Why the node is down or drained.
  SuspendTime:
    meaning: How long this node idles before it is powered down.
    releases: 26.05..
    unit: seconds
  Topology:
    meaning: The node's place in each topology.
    releases: 25.05..
  TRESWeights:
    meaning: What each resource of the node weighs, as in CPU=1,Mem=0.25G.
    type: list
  Weight:
    meaning: Nodes of lower weight are used first.
    type: u32
    default: 1

partition:
  Nodes:
    type: hosts
    meaning: The partition's nodes and node sets, or ALL.
  Default:
    meaning: Takes the jobs that name no partition.
    type: boolean
    default: NO
  State:
    meaning: "Whether jobs are accepted and started: UP, DOWN, DRAIN or INACTIVE."
    default: UP
  Hidden:
    meaning: Leaves the partition out of the usual listings.
    type: boolean
    default: NO
  MaxTime:
    meaning: The longest time limit of a job.
    type: time
    unit: minutes
    default: UNLIMITED
  DefaultTime:
    meaning: The time limit of a job that names none; by default MaxTime.
    type: time
    unit: minutes
  OverTimeLimit:
    meaning: How far a job may run past its time limit.
    unit: minutes
  GraceTime:
    meaning: How long a preempted job may go on.
    type: u32
    unit: seconds
    default: 0
  MaxNodes:
    meaning: The most nodes of one job.
    type: u32
    default: UNLIMITED
  MinNodes:
    meaning: The fewest nodes of one job.
    type: u32
    default: 0
  MaxCPUsPerNode:
    meaning: The most CPUs of a node that the partition's jobs use together.
    type: u32
    default: UNLIMITED
  MaxCPUsPerSocket:
    meaning: The most CPUs of a socket that the partition's jobs use together.
    releases: 23.02..
    type: u32
    default: UNLIMITED
  DefMemPerCPU:
    meaning: The memory for each CPU of a job that asks for none.
    type: u64
    unit: MB
  DefMemPerNode:
    meaning: The memory on each node of a job that asks for none.
    type: u64
    unit: MB
  DefMemPerGPU:
    meaning: The memory for each GPU of a job that asks for none.
    type: u64
    unit: MB
  DefCPUPerGPU:
    meaning: The CPUs for each GPU of a job that names no number.
    type: u64
  MaxMemPerCPU:
    meaning: The most memory for each CPU; a job that wants more is given more CPUs.
    type: u64
    unit: MB
  MaxMemPerNode:
    meaning: The most memory that a job may have on a node.
    type: u64
    unit: MB
  OverSubscribe:
    meaning: Whether jobs share the same cores (YES, FORCE), do not (NO), or get whole nodes (EXCLUSIVE).
    default: NO
  Shared:
    alias_of: OverSubscribe
  Exclusive:
    meaning: What each job has to itself, such as its nodes.
    releases: 26.05..
  ExclusiveUser:
    meaning: Lets only one user's jobs run on a node at a time.
    type: boolean
    default: NO
  ExclusiveTopo:
    meaning: Lets only one job run in a topology segment at a time.
    releases: 24.05..
    type: boolean
    default: NO
  LLN:
    meaning: Places jobs on the least loaded nodes.
    type: boolean
    default: NO
  SelectTypeParameters:
    meaning: The unit in which this partition's nodes are shared out.
  CpuBind:
    meaning: How tasks are bound when neither the job nor the node says.
  Topology:
    meaning: The topology that the partition uses.
    releases: 25.05..
  AllocNodes:
    meaning: The hosts from which jobs may be submitted.
    default: ALL
  AllowAccounts:
    meaning: The accounts that may use the partition.
    type: list
    default: ALL
  AllowGroups:
    meaning: The Unix groups that may use the partition.
    type: list
    default: ALL
  AllowQos:
    meaning: The QOS that may use the partition.
    type: list
    default: ALL
  DenyAccounts:
    meaning: The accounts that may not use the partition.
    type: list
  DenyQos:
    meaning: The QOS that may not use the partition.
    type: list
  QOS:
    meaning: A QOS whose limits apply to the partition.
  RootOnly:
    meaning: Lets only root submit jobs.
    type: boolean
    default: NO
  DisableRootJobs:
    meaning: Refuses jobs from root.
    type: boolean
  ReqResv:
    meaning: Refuses jobs without a reservation.
    type: boolean
    default: NO
  Alternate:
    meaning: The partition that takes new jobs while this one is drained or inactive.
  Priority:
    meaning: Sets both PriorityJobFactor and PriorityTier.
    type: u16
  PriorityJobFactor:
    meaning: The partition's factor in the priority of its jobs.
    type: u16
    default: 1
  PriorityTier:
    meaning: Jobs of a higher tier are scheduled first, and may preempt.
    type: u16
    default: 1
  PreemptMode:
    meaning: What happens to this partition's jobs when they are preempted.
  TRESBillingWeights:
    meaning: What each resource costs, as in CPU=1,Mem=0.25G.
    type: list
  PowerDownOnIdle:
    meaning: Powers a node down as soon as its jobs have ended.
    releases: 23.02..
    type: boolean
    default: NO
  SuspendTime:
    meaning: How long the partition's nodes idle before they are powered down.
    releases: 21.08..
    unit: seconds
  SuspendTimeout:
    meaning: How long powering one of the partition's nodes down takes.
    releases: 21.08..
    type: u16
    unit: seconds
  ResumeTimeout:
    meaning: How long one of the partition's nodes may take to come up.
    releases: 21.08..
    type: u16
    unit: seconds

node_set:
  Nodes:
    type: hosts
    meaning: The nodes in the set.
  Feature:
    meaning: Adds every node that has this feature.

down_nodes:
  State:
    meaning: The state that the nodes start in.
    default: DOWN
  Reason:
    meaning: Why the nodes are out of service.

frontend:
  FrontendAddr:
    meaning: The address of each front end.
    releases: ..24.11
    type: hosts
  Port:
    meaning: The port of the front end's slurmd.
    releases: ..24.11
    type: u16
  State:
    meaning: The state that the front end starts in.
    releases: ..24.11
  Reason:
    meaning: Why the front end is down or drained.
    releases: ..24.11
  AllowGroups:
    meaning: The groups that may use the front end.
    releases: ..24.11
    type: list
  AllowUsers:
    meaning: The users who may use the front end.
    releases: ..24.11
    type: list
  DenyGroups:
    meaning: The groups that may not use the front end.
    releases: ..24.11
    type: list
  DenyUsers:
    meaning: The users who may not use the front end.
    releases: ..24.11
    type: list

power_action:
  Location:
    meaning: The daemon that runs the program.
    releases: 26.05..
    type: choice
    values: [slurmctld, slurmd]
  Program:
    meaning: The program, with its arguments.
    releases: 26.05..
    type: path
