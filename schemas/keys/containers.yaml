job_container:
  AutoBasePath: &auto_base_path {meaning: Makes BasePath if it does not exist., type: boolean}
  BasePath:
    meaning: The folder that holds the jobs' private folders on every node, or none.
    opens: container_line
    repeats: all
  NodeName:
    meaning: Describes the private folders of jobs on the named nodes.
    type: hosts
    opens: container_line
    repeats: all
  CloneNSEpilog: &clone_epilog
    meaning: A program to run before a job's namespace is taken down.
    releases: 24.11..
    type: path
  CloneNSEpilog_Wait: &clone_epilog_wait
    meaning: How long CloneNSEpilog may take.
    releases: 24.11..
    type: u32
    unit: seconds
  CloneNSScript: &clone_script
    meaning: A program to run once a job's namespace is made.
    releases: 24.11..
    type: path
  CloneNSScript_Wait: &clone_script_wait
    meaning: How long CloneNSScript may take.
    releases: 24.11..
    type: u32
    unit: seconds
  Dirs: &dirs
    meaning: The folders of which each job gets its own. By default /tmp and /dev/shm.
    releases: 23.02..
    type: list
  EntireStepInNS: &entire_step
    meaning: Puts slurmstepd itself into the job's namespace.
    releases: 24.11..
    type: boolean
  Shared: &shared
    meaning: Lets a job see later mounts of the node, as autofs needs.
    releases: 23.02..
    type: boolean

container_line:
  AutoBasePath: *auto_base_path
  BasePath: {meaning: "The folder that holds the jobs' private folders on these nodes, or none.", type: path}
  CloneNSEpilog: *clone_epilog
  CloneNSEpilog_Wait: *clone_epilog_wait
  CloneNSScript: *clone_script
  CloneNSScript_Wait: *clone_script_wait
  Dirs: *dirs
  EntireStepInNS: *entire_step
  InitScript: {meaning: A program to run before a job's namespace is made., type: path}
  Shared: *shared

oci:
  ContainerPath: {meaning: The pattern of the folder in which a step's bundle is made., releases: 21.08..}
  CreateEnvFile:
    meaning: Writes the environment to a file, with null or newline after each variable.
    releases: 21.08..
  DebugFlags: {meaning: The debug flags for work on containers., releases: 23.02.., type: list}
  DisableCleanup: {meaning: Keeps the files that were made for the runtime., releases: 23.02.., type: boolean}
  DisableHooks: {meaning: The kinds of OCI hook that are not run., releases: 23.02.., type: list}
  EnvExclude: {meaning: A regular expression for variables that a container does not get., releases: 23.02..}
  FileDebug: {meaning: The level of the log file for work on containers., releases: 23.02..}
  IgnoreFileConfigJson: {meaning: Does not read a bundle's config.json., releases: 23.02.., type: boolean}
  MountSpoolDir: {meaning: Where ContainerPath is mounted inside the container., releases: 23.02..}
  RunTimeCreate: {meaning: The command that creates a container., releases: 21.08..}
  RunTimeDelete: {meaning: The command that deletes a container., releases: 21.08..}
  RunTimeEnvExclude: {meaning: A regular expression for variables that the runtime does not get., releases: 23.02..}
  RunTimeKill: {meaning: The command that ends a container., releases: 21.08..}
  RunTimeQuery: {meaning: The command that prints a container's state., releases: 21.08..}
  RunTimeRun: {meaning: The command that creates and starts a container in one., releases: 21.08..}
  RunTimeStart: {meaning: The command that starts a container., releases: 21.08..}
  SrunArgs: {meaning: One further argument that scrun gives to srun., releases: 23.02.., repeats: all}
  SrunPath: {meaning: The srun that scrun calls., releases: 23.02.., type: path}
  StdIODebug: {meaning: The level of the log on standard error for work on containers., releases: 23.02..}
  SyslogDebug: {meaning: The level of the system log for work on containers., releases: 23.02..}
