#!/bin/bash
# Checks that a job left its GPUs free. If a process still holds one, it drains the node with the reason, so
# that the next job does not find the memory taken. slurmd runs it as root, without a PATH.
set -u
export PATH=${GPU_SCRIPTS_PATH:-/usr/local/bin:/usr/bin:/bin}

drain() {
  echo "gpu-epilog: $1" >&2
  scontrol update "NodeName=$SLURMD_NODENAME" State=DRAIN "Reason=gpu-epilog: $1"
  exit 1
}

gpus=${SLURM_JOB_GPUS:-}
[[ -n $gpus ]] || exit 0

# A process that was just killed takes a few seconds to give its memory back.
for _ in {1..10}; do
  holders=$(timeout -k 5 30 nvidia-smi "--id=$gpus" --format=csv,noheader --query-compute-apps=pid) ||
    drain "nvidia-smi failed for GPUs $gpus"
  [[ -n $holders ]] || exit 0
  sleep 2
done
drain "job $SLURM_JOB_ID left processes ${holders//$'\n'/,} on GPUs $gpus"
