#!/bin/bash
# Checks a job's GPUs before it starts. On a fault it drains the node with the reason and fails, which makes
# Slurm requeue a batch job. slurmd runs it as root, without a PATH.
set -u
export PATH=${GPU_SCRIPTS_PATH:-/usr/local/bin:/usr/bin:/bin}

drain() {
  echo "gpu-prolog: $1" >&2
  scontrol update "NodeName=$SLURMD_NODENAME" State=DRAIN "Reason=gpu-prolog: $1"
  exit 1
}

gpus=${SLURM_JOB_GPUS:-}
[[ -n $gpus ]] || exit 0

# A GPU that has fallen off the bus can make nvidia-smi hang.
report=$(timeout -k 5 30 nvidia-smi "--id=$gpus" --format=csv,noheader,nounits \
  --query-gpu=index,ecc.errors.uncorrected.volatile.total) || drain "nvidia-smi failed for GPUs $gpus"

declare -A errors
while IFS=', ' read -r index count; do
  [[ -z $index ]] || errors[$index]=$count
done <<<"$report"

for gpu in ${gpus//,/ }; do
  case ${errors[$gpu]:-missing} in
    0 | '[N/A]') ;; # N/A: this GPU has no error-correcting memory
    missing) drain "GPU $gpu is missing" ;;
    *[!0-9]*) drain "GPU $gpu reports ${errors[$gpu]}" ;;
    *) drain "GPU $gpu has ${errors[$gpu]} uncorrected memory errors" ;;
  esac
done
