# yaml-language-server: $schema=../../schemas/cluster.schema.json
# The same cluster as the hand-written slurm.conf beside this file.
version: 1
name: twoqueues
slurm_version: 22.05
controllers: [head]
output: output

settings:
  SlurmUser: slurm
  StateSaveLocation: /var/spool/slurmctld

node_types:
  eight-cores:
    sockets: 2
    cores_per_socket: 4
    threads_per_core: 1

node_sets:
  gpu:
    nodes: gpu[01-08]
    type: eight-cores
    memory: 64000MiB
  cpu:
    nodes: cpu[01-16]
    type: eight-cores
    memory: 32000MiB

# Both claim to be the default, as in slurm.conf, so confc warns and says which one wins.
partitions:
  gpu_queue:
    nodes: gpu
    default: true
    sharing: exclusive
  cpu_queue:
    nodes: cpu
    default: true
    sharing: cores
    OverSubscribe: "YES"
