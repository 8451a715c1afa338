#pragma once

namespace confc {

// Where a key may stand: at the top level of a file, or on a line that a certain key begins.
enum class Scope {
  slurm,         // slurm.conf
  node,          //   NodeName=
  partition,     //   PartitionName=
  node_set,      //   NodeSet=
  down_nodes,    //   DownNodes=
  frontend,      //   FrontendName=
  power_action,  //   PowerAction=
  gres,          // gres.conf
  gres_line,     //   Name= or NodeName=
  topology,      // topology.conf
  switch_line,   //   SwitchName=
  block,         //   BlockName=
  ring,          //   RingName=
  cgroup,        // cgroup.conf
  slurmdbd,      // slurmdbd.conf
};

}  // namespace confc
