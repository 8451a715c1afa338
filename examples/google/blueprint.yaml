# A Cluster Toolkit blueprint: machines made on demand, and racks of A4X that are always on.
blueprint_name: training

vars:
  project_id:  # not needed for Slurm's files
  deployment_name: training
  region: us-central1
  zone: us-central1-b
  racks:  # give it with --set racks=2
  reservation: training-racks

deployment_groups:
- group: cluster
  modules:
  - id: network
    source: modules/network/vpc

  - id: cpu
    source: community/modules/compute/schedmd-slurm-gcp-v6-nodeset
    use: [network]
    settings:
      machine_type: c2-standard-60
      node_count_dynamic_max: 20

  - id: cpu_partition
    source: community/modules/compute/schedmd-slurm-gcp-v6-partition
    use: [cpu]
    settings:
      partition_name: cpu
      is_default: true
      partition_conf: {MaxTime: "1-00:00:00"}

  - id: a4x
    source: community/modules/compute/schedmd-slurm-gcp-v6-nodeset
    use: [network]
    settings:
      machine_type: a4x-highgpu-4g
      disk_type: hyperdisk-balanced
      node_count_static: $(vars.racks * 18)
      node_count_dynamic_max: 0
      accelerator_topology: 1x72
      reservation_name: $(vars.reservation)
      advanced_machine_features: {threads_per_core: null}
      node_conf: {SocketsPerBoard: 2, CoresPerSocket: 70, ThreadsPerCore: 1}

  - id: a4x_partition
    source: community/modules/compute/schedmd-slurm-gcp-v6-partition
    use: [a4x]
    settings:
      partition_name: a4x
      exclusive: false
      partition_conf: {OverSubscribe: EXCLUSIVE, ResumeTimeout: 3600}

  - id: login
    source: community/modules/scheduler/schedmd-slurm-gcp-v6-login
    use: [network]

  - id: controller
    source: community/modules/scheduler/schedmd-slurm-gcp-v6-controller
    use: [network, cpu_partition, a4x_partition, login]
    settings:
      cloud_parameters: {slurmd_timeout: 600}
      prolog_scripts:
      - filename: log_start.sh
        content: |
          #!/bin/sh
          logger "job $SLURM_JOB_ID of $(vars.deployment_name) starts on \$(hostname)"
