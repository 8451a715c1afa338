mpi:
  PMIxCliTmpDirBase: {meaning: The folder for PMIx's temporary files., releases: 22.05.., type: path}
  PMIxCollFence:
    meaning: How nodes gather data at a fence.
    releases: 22.05..
    type: choice
    values: [mixed, tree, ring]
    lenient: all
  PMIxDebug: {meaning: How much the PMIx plugin logs., releases: 22.05.., type: u32, default: 0}
  PMIxDirectConn: {meaning: Lets steps on different nodes talk directly., releases: 22.05.., type: boolean, default: "YES"}
  PMIxDirectConnEarly: {meaning: Connects to the parent node ahead of need., releases: 22.05.., type: boolean, default: "NO"}
  PMIxDirectConnUCX: {meaning: Uses UCX for direct connections., releases: 22.05.., type: boolean, default: "NO"}
  PMIxDirectSameArch:
    meaning: Takes all nodes of a job to have one architecture.
    releases: 22.05..
    type: boolean
    default: "NO"
  PMIxEnv: {meaning: "Variables for PMIx jobs, with semicolons between them.", releases: 22.05..}
  PMIxFenceBarrier: {meaning: Makes a fence a barrier that gathers no data., releases: 22.05.., type: boolean, default: "NO"}
  PMIxNetDevicesUCX: {meaning: The network devices that UCX may use., releases: 22.05..}
  PMIxShareServerTopology:
    meaning: Gives clients the server's copy of the node's topology.
    releases: 25.11..
    type: boolean
    default: {25.11..: "NO"}
  PMIxTimeout: {meaning: How long hosts may take to answer., releases: 22.05.., type: u32, unit: seconds, default: 300}
  PMIxTlsUCX: {meaning: The transports that UCX may use., releases: 22.05..}

helpers:
  AllowUserBoot: {meaning: The users who may change a node's features., releases: 21.08.., type: list}
  BootTime: {meaning: How long a node may take to reboot., releases: 21.08.., type: u32, unit: seconds, default: 300}
  ExecTime: {meaning: How long a helper may run., releases: 21.08.., type: u32, unit: seconds, default: 10}
  Feature:
    meaning: Features of every node that a helper can change.
    releases: 21.08..
    opens: helper_line
    repeats: all
  MutuallyExclusive:
    meaning: Features of which a job may ask for only one.
    releases: 21.08..
    type: list
    repeats: all
  NodeName:
    meaning: Describes features of the named nodes that a helper can change.
    releases: 23.02..
    type: hosts
    opens: helper_line
    repeats: all
  NodeRebootWeight:
    meaning: The weight of a node that must reboot first.
    releases: 21.08..22.05
    type: u32
    advice: Delete it.

helper_line:
  Feature: {meaning: The features that the helper can change., releases: 23.02.., type: list}
  Flags:
    meaning: Says that the features change without a reboot.
    releases: 24.05..
    type: flags
    values: [rebootless]
    lenient: all
  Helper: {meaning: The program that reports and sets the features., releases: 21.08.., type: path}

burst_buffer:
  AllowUsers: {meaning: The only users who may use burst buffers.}
  AltPool: {meaning: A second pool., releases: ..20.11}
  CreateBuffer: {meaning: A program that no current plugin runs., type: path}
  DefaultPool: {meaning: The DataWarp pool of a job that names none.}
  DenyUsers: {meaning: The users who may not use burst buffers.}
  DestroyBuffer: {meaning: A program that no current plugin runs., type: path}
  Directive: {meaning: The word after `#` with which a batch script asks for a buffer., releases: 21.08..}
  Flags:
    meaning: Options of the burst buffer plugin.
    type: options
    values: [DisablePersistent, EmulateCray, EnablePersistent, PrivateData, TeardownFailure]
  GetSysState: {meaning: DataWarp's dw_wlm_cli program., type: path}
  GetSysStatus: {meaning: DataWarp's dwstat program., type: path}
  Granularity: {meaning: The step in which space is given out.}
  OtherTimeout: {meaning: How long any other operation may take., type: u32, unit: seconds, default: 300}
  PollInterval: {meaning: The time between looks at the buffers., releases: 24.05.., type: u32, unit: seconds}
  Pools: {meaning: "The pools, each with its size after a colon.", releases: 21.08..}
  StageInTimeout: {meaning: How long staging in may take., type: u32, unit: seconds, default: 86400}
  StageOutTimeout: {meaning: How long staging out may take., type: u32, unit: seconds, default: 86400}
  StartStageIn: {meaning: A program that no current plugin runs., type: path}
  StartStageOut: {meaning: A program that no current plugin runs., type: path}
  StopStageIn: {meaning: A program that no current plugin runs., type: path}
  StopStageOut: {meaning: A program that no current plugin runs., type: path}
  ValidateTimeout: {meaning: How long the check of a job's request may take., type: u32, unit: seconds, default: 5}
