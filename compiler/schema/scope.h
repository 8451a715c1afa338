#pragma once

namespace confc {

// Where a key may stand: at the top level of a file, or on a line that a certain key begins.
enum class Scope {
  slurm,           // slurm.conf
  node,            //   NodeName=
  partition,       //   PartitionName=
  node_set,        //   NodeSet=
  down_nodes,      //   DownNodes=
  frontend,        //   FrontendName=
  power_action,    //   PowerAction=
  gres,            // gres.conf
  gres_line,       //   Name= or NodeName=
  topology,        // topology.conf
  switch_line,     //   SwitchName=
  block,           //   BlockName=
  ring,            //   RingName=
  cgroup,          // cgroup.conf
  slurmdbd,        // slurmdbd.conf
  acct_gather,     // acct_gather.conf
  job_container,   // job_container.conf
  container_line,  //   BasePath= or NodeName=
  mpi,             // mpi.conf
  oci,             // oci.conf
  helpers,         // helpers.conf
  helper_line,     //   Feature= or NodeName=
  burst_buffer,    // burst_buffer.conf
  other,           // a file that has no keys, such as plugstack.conf or a script
};

}  // namespace confc
