# slurm.conf: powering nodes up and down, and checking their health.
slurm:
  SuspendTime:
    meaning: How long a node idles before it is powered down; INFINITE turns power saving off.
    unit: seconds
    default: INFINITE
  SuspendProgram:
    meaning: The program that powers nodes down.
    type: path
  SuspendTimeout:
    meaning: How long powering a node down takes.
    type: u16
    unit: seconds
    default: 30
  SuspendRate:
    meaning: The most nodes powered down in a minute; 0 is no limit.
    type: u16
    default: 60
  SuspendExcNodes:
    meaning: Nodes that stay on; `n[1-8]:2` keeps two of them on.
  SuspendExcParts:
    meaning: Partitions whose nodes stay on.
    type: list
  SuspendExcStates:
    meaning: States in which a node stays on.
    releases: 23.02..
    type: list
  ResumeProgram:
    meaning: The program that powers nodes up.
    type: path
  ResumeFailProgram:
    meaning: A program run for nodes that did not come up in time.
    type: path
  ResumeTimeout:
    meaning: How long a node may take to come up.
    type: u16
    unit: seconds
    default: 60
  ResumeRate:
    meaning: The most nodes powered up in a minute; 0 is no limit.
    type: u16
    default: 300
  RebootProgram:
    meaning: The program that reboots a node for scontrol reboot.
    type: path
  HealthCheckProgram:
    meaning: A program that checks each node from time to time.
    type: path
  HealthCheckInterval:
    meaning: The time between health checks; 0 turns them off.
    type: u16
    unit: seconds
    default: 0
  HealthCheckTimeout:
    meaning: How long a health check may run.
    releases: 26.05..
    type: u16
    unit: seconds
    default: 60
    min: 1
    lenient: all
  HealthCheckNodeState:
    meaning: The states in which nodes are checked.
    type: flags
    lenient: all
    default: ANY
    values: [ANY, ALLOC, CYCLE, IDLE, MIXED, NONDRAINED_IDLE 23.02.., START_ONLY 25.11.., REBOOT_ONLY 26.05..]
