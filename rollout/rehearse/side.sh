# shellcheck shell=sh disable=SC2154,SC2016
# One side of stage.sh: starts its copy of slurmctld and asks it. Every path is within that side's own root.

# put PATH MODE OWNER BYTES
put() {
  [ -d "${1%/*}/" ] || mkdir -p -- "${1%/*}" || return
  printf %b "$4" >"$1" || return
  [ -z "$3" ] || chown -- "$3" "$1" || return
  [ -z "$2" ] || chmod "$2" "$1"
}

drop() { rm -f -- "$1"; }

# The first write to a log would copy all of it into memory.
empty() { [ ! -f "$1" ] || { true >"$1"; } 2>/dev/null || :; }

# disarm PATH: the program keeps its mode, which slurmctld checks, and does nothing.
disarm() {
  # shellcheck disable=SC3013
  if [ ! -f "$1" ] || [ ! -x "$1" ] || [ "$1" -ef /bin/true ] || [ "$1" -ef /bin/sh ]; then return 0; fi
  if [ -L "$1" ]; then
    rm -f -- "$1" && put "$1" 755 '' '#!/bin/sh\n'
  else
    put "$1" '' '' '#!/bin/sh\n'
  fi 2>/dev/null || :
}

# network NAME ADDRESSES OWN_NAMES OTHER_HOSTS: the copy is the primary, and no route leads to any other host.
network() {
  own=${2:-127.0.0.1} own=${own%% *}
  [ -z "$1" ] || hostname "$1" || return
  read -r name </proc/sys/kernel/hostname
  {
    echo "127.0.0.1 localhost"
    for each in $3 $name; do case $unknown_hosts in *" $each "*) ;; *) echo "$own $each" ;; esac done
    for each in $4; do case $unknown_hosts in *" $each "*) ;; *) echo "198.51.100.1 $each" ;; esac done
  } >/etc/hosts || return
  printf '%s\n' "$accounts" >>/etc/passwd || return
  # glibc resolves nothing in a family of which the host has only the loopback address.
  # shellcheck disable=SC2086
  { echo link set lo up && printf 'address add %s dev lo\n' 192.0.2.1 2001:db8::1 $2; } |
    ip -force -batch - 2>/dev/null
  return 0
}

# as USER COMMAND...: without the powers that reach beyond a namespace, should that user be root.
as() {
  who=$1
  shift
  # A limit that is lower already stays, as sudo's on cores. One of a single byte also stops a piped core dump.
  # shellcheck disable=SC3045
  { ulimit -d "$memory"; [ "$(ulimit -Hc)" = 0 ] && core=0 || core=1; } 2>/dev/null
  exec prlimit --core="$core" setpriv --bounding-set \
    -sys_admin,-sys_boot,-sys_module,-sys_time,-sys_rawio,-sys_resource,-sys_ptrace,-mknod \
    chroot --userspec="$who" / "$@"
}

start_daemon() {
  USER=root
  while IFS= read -r line; do
    case $line in
    NOTIFY_SOCKET=* | JOURNAL_STREAM=* | LISTEN_* | SLURMCTLD_* | SLURM_* | USER= | PATH=*) ;;
    [A-Z]*=*) case ${line%%=*} in *[!A-Z0-9_]*) ;; *) export "${line?}" ;; esac ;;
    esac
  done <<-END
	$environment
	END
  unset environment accounts
  # The unit makes this folder, for the socket of auth/slurm.
  [ -d /run/slurmctld ] || install -d -o "${slurm_user:-root}" /run/slurmctld 2>/dev/null
  # shellcheck disable=SC2086
  as "$USER" "$daemon" -D -v $daemon_options
}

listens() {
  for table in /proc/net/tcp /proc/net/tcp6; do
    [ -f $table ] || continue
    while read -r _ _ _ socket_state _; do [ "$socket_state" != 0A ] || return 0; done <$table
  done
  return 1
}

ask() {
  name=$side.$1
  shift
  "$@" 2>&1
  set -- $?
  part "$name" "$1"
  return "$1"
}

# A large state takes longer to load than a command waits.
ask_first() {
  tries=0
  until listens; do sleep 0.01; done
  until answer=$("$@" 2>&1); do
    if grep -q 'Running as primary controller' /dev/daemon.log && [ $((tries += 1)) -ge 2 ]; then
      echo "$answer"
      return 1
    fi
    sleep 0.05
  done
  echo "$answer"
}

passes() { sdiag | sed -n '/^Main schedule/,/^Backfilling/s/.*Total cycles: *//p'; }

# Only a pass that begins after the test jobs are in has seen them all.
await_scheduling() {
  tries=0 earlier=$(passes)
  while [ $((tries += 1)) -le 100 ] && [ "$(passes)" = "$earlier" ]; do sleep 0.1; done
}

# submit SCRIPT OPTION...
submit() {
  text=$1
  shift
  if [ -n "$text" ]; then printf %b "$text" >/dev/job && set -- "$@" /dev/job; else set -- --wrap=true "$@"; fi
  (export USER="$user" LOGNAME="$user" HOME=/ && as "$user" sbatch "$@") >/dev/sbatch 2>&1 &
  while IFS= read -r line; do
    printf '%s\n' "$line"
    # It would go on trying for minutes.
    case $line in *retrying*) kill -s KILL $! ;; esac
  done </dev/sbatch
  wait $! 2>/dev/null
}

perform() {
  side=$1
  # shellcheck disable=SC1091
  . /proc/self/fd/0 || return
  exec </dev/null
  unset script
  set -f
  export SLURM_CONF="$config_dir/slurm.conf"
  "set_up_$side" || return
  part "$side.ready"
  start_daemon >/dev/daemon.log 2>&1 &
  copy=$!
  { unset environment accounts && questions && part "$side.asked" && kill -s KILL $copy; } &
  asker=$!
  wait $copy 2>/dev/null
  set -- $?
  kill -s KILL $asker 2>/dev/null
  part "$side.ended" "$1"
}
