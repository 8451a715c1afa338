cgroup:
  AllowedDevicesFile: {}
  AllowedKmemSpace: {releases: ..23.02, type: real}
  AllowedRAMSpace: {type: real}
  AllowedSwapSpace: {type: real}
  CgroupAutomount: {releases: ..23.02, type: boolean}
  CgroupJobIdPaths: {releases: 26.05.., type: boolean}
  CgroupMountpoint: {}
  CgroupPlugin: {releases: 21.08..}
  CgroupReleaseAgentDir: {releases: ..25.05}
  CgroupSlice: {releases: 25.11..}
  ConstrainCores: {type: boolean}
  ConstrainDevices: {type: boolean}
  ConstrainKmemSpace: {releases: ..23.02, type: boolean}
  ConstrainRAMSpace: {type: boolean}
  ConstrainSwapSpace: {type: boolean}
  EnableControllers: {releases: 23.02.., type: boolean}
  EnableExtraControllers: {releases: 25.05..}
  IgnoreSystemd: {releases: 22.05.., type: boolean}
  IgnoreSystemdOnFailure: {releases: 22.05.., type: boolean}
  MaxKmemPercent: {releases: ..23.02, type: real}
  MaxRAMPercent: {type: real}
  MaxSwapPercent: {type: real}
  MemoryLimitEnforcement: {type: boolean}
  MemoryLimitThreshold: {type: real}
  MemorySwappiness: {type: u64}
  MinKmemSpace: {releases: ..23.02, type: u64}
  MinRAMSpace: {type: u64}
  RootOwnedCgroups: {releases: 23.02..23.02, type: boolean}
  SignalChildrenProcesses: {releases: 23.11.., type: boolean}
  SystemdTimeout: {releases: 24.05.., type: u64}
  TaskAffinity: {releases: ..21.08, type: boolean}
