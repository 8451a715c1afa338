topology:
  SwitchName:
    meaning: Defines a switch of topology/tree.
    opens: switch_line
    repeats: all
  BlockName:
    meaning: Defines a block of topology/block.
    releases: 23.11..
    opens: block
    repeats: all
  BlockSizes:
    meaning: The sizes, in nodes, at which blocks are planned.
    releases: 24.05..
  BlockLevels:
    meaning: The levels at which blocks are joined.
    releases: 23.11
    advice: Use BlockSizes, which lists sizes in nodes.
  RingName:
    meaning: Defines a ring of topology/ring.
    releases: 26.05..
    opens: ring
    repeats: all

switch_line:
  Nodes:
    type: hosts
    meaning: The nodes on a leaf switch.
  Switches:
    type: hosts
    meaning: The switches below this one.
  LinkSpeed:
    meaning: The speed of the link, which Slurm only displays.
    type: u32

block:
  Nodes:
    type: hosts
    meaning: The nodes in the block.
    releases: 23.11..

ring:
  Nodes:
    type: hosts
    meaning: The nodes in the ring, in order.
    releases: 26.05..
