# yaml-language-server: $schema=../../schemas/cluster.schema.json
# A site with five kinds of machine, two of them with GPUs, and a partition for each.
version: 1
name: site
slurm_version: 22.05
controllers: [head(10.10.0.1)]
output: output

settings:
  SlurmUser: slurm
  StateSaveLocation: /var/spool/slurmctld
  DefMemPerCPU: 4000MiB

node_types:
  32-cores: {sockets: 2, cores_per_socket: 16, threads_per_core: 2}
  64-cores: {sockets: 2, cores_per_socket: 32, threads_per_core: 2}
  128-cores: {sockets: 2, cores_per_socket: 64, threads_per_core: 1}

node_sets:
  g5500:
    nodes: g5500-[1-8]
    type: 32-cores
    memory: 1031707MiB
    gpus: {type: v100, count: 4, cores: [0-15, 16-31]}
  g8600:
    nodes: g8600-[1-2]
    type: 64-cores
    memory: 1031828MiB
    gpus: {type: v100, count: 8, cores: [0-31, 32-63]}
  fusion:
    nodes: fusion-[1-22]
    type: 64-cores
    memory: 1031134MiB
  xh620:
    nodes: xh620-[1-4]
    type: 32-cores
    memory: 515324MiB
  tai:
    nodes: tai-[1-6]
    type: 128-cores
    memory: 522809MiB

partitions:
  DEFAULT: {max_time: 2d, sharing: cores}
  g5500: {nodes: g5500}
  g8600: {nodes: g8600}
  fusion: {nodes: fusion, default: true}
  xh620: {nodes: xh620}
  tai: {nodes: tai}
