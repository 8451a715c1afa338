# yaml-language-server: $schema=../../schemas/cluster.schema.json
# A3 and A4 machines: a reserved core that is always on, and spot and flex-start capacity on demand.
# Two A4X racks, each one NVLink domain of 18 nodes.
version: 1
name: training
slurm_version: 24.11
controllers: [training-controller]
output: output

settings:
  SlurmUser: slurm
  StateSaveLocation: /var/spool/slurmctld
  DefMemPerCPU: 8GiB
  SlurmctldParameters: [cloud_dns, idle_on_node_suspend]
  # The prolog runs on every node of a job before the job starts on any.
  PrologFlags: [Alloc]

node_types:
  a3-mega: {machine_type: a3-megagpu-8g}
  a4: {machine_type: a4-highgpu-8g}
  a4x: {machine_type: a4x-highgpu-4g}

node_sets:
  a3: {type: a3-mega, static: 4, capacity: reservation, reservation: a3-block}
  a3-spot: {type: a3-mega, dynamic: 8, capacity: spot, weight: 10}
  a4: {type: a4, static: 2, capacity: reservation, reservation: a4-block}
  a4-flex: {type: a4, dynamic: 4, capacity: flex-start, weight: 10}
  a4x: {type: a4x, static: 36, capacity: reservation, reservation: a4x-racks}

partitions:
  a3: {nodes: [a3, a3-spot], default: true, max_time: 7d, sharing: cores}
  a4: {nodes: [a4, a4-flex], max_time: 7d, sharing: exclusive}
  a4x: {nodes: [a4x], max_time: 7d, sharing: exclusive, DefMemPerCPU: 6GiB}

# A job stays within one rack if it fits there, and --segment keeps each part of a larger job in one.
# The other machines are in no block, and are chosen as on a flat network.
topology:
  blocks:
    rack1: {nodes: "a4x-[1-18]"}  # confc: ignore topology-nodes
    rack2: {nodes: "a4x-[19-36]"}
  block_sizes: [18, 36]

cgroups:
  constrain: [cores, memory, devices]

# Your own programs, already on the controller: they create and delete the machines.
power_saving:
  resume_program: /usr/local/sbin/slurm-resume
  suspend_program: /usr/local/sbin/slurm-suspend
  suspend_after: 10m

# These are shipped with the configuration.
prolog: scripts/gpu-prolog.sh
epilog: scripts/gpu-epilog.sh
