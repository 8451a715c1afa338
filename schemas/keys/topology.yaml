block:
  Nodes: {releases: 23.11..}
ring:
  Nodes: {releases: 26.05..}
switch_line:
  LinkSpeed: {type: u32}
  Nodes: {}
  Switches: {}
topology:
  BlockName: {releases: 23.11.., opens: block}
  BlockLevels: {releases: 23.11}
  BlockSizes: {releases: 24.05..}
  RingName: {releases: 26.05.., opens: ring}
  SwitchName: {opens: switch_line}
