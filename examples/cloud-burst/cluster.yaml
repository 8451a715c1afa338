# yaml-language-server: $schema=../../schemas/cluster.schema.json
# Two nodes are always on. Slurm asks for up to eight more when jobs wait, and gives them back when they idle.
version: 1
name: burst
slurm_version: 22.05
controllers: [burst-controller]
output: output

settings:
  SlurmUser: slurm
  StateSaveLocation: /var/spool/slurmctld
  DefMemPerCPU: 3GiB
  # Names come from the cloud's DNS, and a node that failed to start may be tried again.
  SlurmctldParameters: [cloud_dns, idle_on_node_suspend]

node_sets:
  compute:
    nodes: burst-compute[1-10]
    machine_type: n1-standard-2
    static: 2
    dynamic: 8

partitions:
  debug: {nodes: compute, default: true, max_time: 1d, sharing: cores}

# Your own programs, already on the controller: they create and delete the machines.
power_saving:
  resume_program: /usr/local/sbin/slurm-resume
  suspend_program: /usr/local/sbin/slurm-suspend
  suspend_after: 5m
