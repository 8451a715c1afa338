# shellcheck shell=sh
# What the hosts' shells need to know of Slurm. It follows host.sh.

export SLURM_TIME_FORMAT=%s
unset SQUEUE_ACCOUNT SQUEUE_PARTITION SQUEUE_USERS SQUEUE_NAMES SQUEUE_QOS SQUEUE_LICENSES SQUEUE_STATES
unset SQUEUE_ARRAY SQUEUE_PRIORITY SQUEUE_SORT SCONTROL_FUTURE SLURM_CLUSTERS SLURM_DEBUG_FLAGS
unset SINFO_PARTITION SINFO_FORMAT SINFO_SORT
PATH=$PATH:/opt/slurm/bin:/opt/slurm/sbin
own_conf=${SLURM_CONF:-}

# locate given|any FOLDER...: prints the first that holds a slurm.conf, and points Slurm's commands at it.
# With `any`, the host's own SLURM_CONF comes first, unless it leads to files that a controller served.
locate() {
  case $1:$own_conf in
  any:/run/slurm*/conf/* | any:*/conf-cache/*) ;;
  any:/*/slurm.conf) printf %s "${own_conf%/*}" && return ;;
  esac
  shift
  for folder; do
    [ -f "$folder/slurm.conf" ] || continue
    export SLURM_CONF="$folder/slurm.conf"
    printf %s "$folder"
    return
  done
  return 1
}

# These are for the controller's watchdog, which must not hang.

control() { timeout 60 scontrol "$@" </dev/null; }

# The nodes recover at the same moment, and should be back before they are given jobs.
await_controller() {
  for _ in 1 2 3 4; do sleep 4 && timeout 15 scontrol show partition && break; done
}

# undrain NODES REASON: those of them whose reason still begins so. Somebody else may have drained one since.
undrain() {
  timeout 60 sinfo --all --noheader --nodes="$1" --format='%N %E' | while read -r nodes why; do
    case $why in "$2"*) control update NodeName="$nodes" State=UNDRAIN ;; esac
  done
}
