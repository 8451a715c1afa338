# shellcheck shell=sh disable=SC2154,SC2016
# Runs a copy of slurmctld for each side of a change, old and new, where neither can affect the host.
#
# $script holds roots.sh, side.sh and this text, and standard input the settings that request.cpp writes.
# It runs in three roles:
#   begin    on the host, checks that the means are there
#   stage    process 1 of new mount and process namespaces, with which everything ends
#   perform  once for each side, in a network namespace and under a root whose writes go to memory
# The answer is a list of parts, each of which ends in a line "MARK NAME STATUS".

set -u
umask 022
# The work folder hides this one, which every host has and no slurmctld needs.
work=/dev/pts

part() { printf '\n%s %s %s\n' "$mark" "$1" "${2:-0}"; }

unable() { echo "unable $*" && exit; }

expect_namespaces() {
  refusal=$(unshare --mount --pid --net --uts --ipc --fork true 2>&1) ||
    unable "the controller has no namespaces ($refusal)"
}

begin() {
  [ "$(id -u)" = 0 ] || unable "confc is not root on the controller"
  for program in unshare mount setpriv prlimit chroot ip find getent; do
    command -v $program >/dev/null || unable "the controller has no $program"
  done
  nice -n 5 unshare --mount --pid --fork sh -c 'eval "$script"' confc-rehearsal stage && return
  expect_namespaces
  return 1
}

# The stage.

# Two copies and their files together take less than two thirds of the free memory.
choose_memory() {
  free=0 used=1048576
  while read -r key size _; do [ "$key" != MemAvailable: ] || free=$size; done </proc/meminfo
  if [ -r "/proc/$real_pid/status" ]; then
    while read -r key size _; do [ "$key" != VmRSS: ] || used=$size; done <"/proc/$real_pid/status"
  fi
  memory=$((1048576 + 4 * used))
  [ $memory -le $((free / 4)) ] || memory=$((free / 4))
}

# The copies start as the real one's unit starts it.
learn_from_unit() {
  if [ -r "/proc/$real_pid/environ" ]; then
    environment=$(tr '\0' '\n' <"/proc/$real_pid/environ")
  else
    environment=USER=$(systemctl show --value -p User "$unit" 2>/dev/null)
  fi
  export environment
}

# Prints the name of each user whom the real controller knows to have an account and no rank.
users_with_accounts() {
  [ -z "$needs_account" ] ||
    timeout 10 scontrol --oneliner show assoc_mgr flags=users 2>/dev/null |
    sed -n 's/^UserName=\([^(]*\)(.* DefAccount=[^( ].*AdminLevel=None.*/\1/p' | head -n 20
}

choose_user() {
  if [ -n "$chosen_user" ]; then
    user=$chosen_user
    return
  fi
  user=nobody
  # shellcheck disable=SC2046,SC2086
  set -- $likely_users $(users_with_accounts)
  known=''
  [ $# = 0 ] || known=$(getent passwd -- "$@")
  while IFS=: read -r name _ uid _; do
    case $name in '' | root | nobody | "$slurm_user") ;; *) user=$name && return ;; esac
  done <<-END
	$known
	END
  while IFS=: read -r name _ uid _; do
    case $uid in '' | *[!0-9]*) continue ;; esac
    if [ "$uid" -lt 1000 ] || [ "$uid" -ge 60000 ] || [ "$name" = "$slurm_user" ]; then continue; fi
    user=$name
    return
  done </etc/passwd
}

# The copies can ask no name server. So the names that the change brings are looked up here.
look_up_names() {
  # shellcheck disable=SC2086
  accounts=$(getent passwd -- "$user" $slurm_user $other_users) unknown_hosts=' '
  # shellcheck disable=SC2086
  if [ -n "$new_hosts" ] && ! getent ahosts -- $new_hosts >/dev/null; then
    for name in $new_hosts; do
      getent ahosts -- "$name" >/dev/null || unknown_hosts="$unknown_hosts$name "
    done
  fi
  export user accounts unknown_hosts
}

# Runs in the state folder, as its owner, since root may have no rights on NFS. Without their file there are
# no triggers. Of a job's own folder, slurmctld only checks that it is there.
copier='cd "$1" || exit
find . -maxdepth 2 -name "hash.?" -prune -o -type f -readable ! -name "*.old" ! -name "*.new" \
  ! -name trigger_state ! -name heartbeat ! -name dbd.messages \
  \( -name "*_state" -o -name "*_usage" -o -size -2000 \) \
  -exec cp -p --parents -t "$2" -- {} + || exit
for folder in */ hash.?/job.*; do case $folder in *\**) ;; *) printf "%s\0" "$folder" ;; esac; done |
  (cd "$2" && xargs -0r mkdir -p --)'

# copy_state FOLDER SIDE
copy_state() {
  [ -d "$1" ] || return 0
  # shellcheck disable=SC2046
  set -- "$1" "$work/$2/state" $(stat -L -c '%a %u:%g' -- "$1")
  install -d -m "$3" -o "${4%:*}" -g "${4#*:}" "$2" || return
  # slurmctld replaces a file in several steps, between which it is missing.
  for _ in 1 2 3; do
    chroot --userspec="$4" / sh -c "$copier" sh "$1" "$2" 2>$work/problem || continue
    if [ -e "$2/job_state" ] || [ ! -e "$1/job_state.old" ]; then return 0; fi
  done
  [ ! -s $work/problem ] || { cat $work/problem && return 1; }
}

# slurmctld saves a change at once, or five seconds after it last saved.
await_saving() {
  tries=0
  while [ $((tries += 1)) -le 60 ] && [ "$(saved_at)" = "$stale" ] &&
    [ -n "$(find "$state_old/" -maxdepth 1 -name '*_state' -newermt '6 seconds ago' 2>/dev/null)" ]; do
    sleep 0.1
  done
}

saved_at() {
  echo "at $(stat --printf '%y, ' -- "$state_old/job_state" "$state_old/resv_state" 2>/dev/null)."
}

copy_states() {
  [ -z "$stale" ] || await_saving
  saved_at
  part saved
  copy_state "$state_new" new || return
  [ -z "$without_jobs" ] || rm -f $work/new/state/job_state
  if [ "$sides" = new ]; then
    return
  elif [ "$state_old" != "$state_new" ]; then
    copy_state "$state_old" old
  elif [ -d $work/new/state ]; then
    cp -a $work/new/state $work/old/state
  fi
}

# Ends the stage at its deadline, when confc is gone, or when a copy has begun to wait for slurmdbd.
keep_time() {
  ticks=0
  [ -z "$stale" ] || seconds=$((seconds + 6))
  while [ $((ticks += 1)) -le $((seconds * 2)) ] && sleep 0.5 && echo >&3; do
    ! grep -qs 'Unable to get any information from the state file' \
      $work/old/dev/daemon.log $work/new/dev/daemon.log || break
  done
  kill -s TERM 1
}

report() {
  trap '' TERM
  kill -s KILL "$clock" 2>/dev/null
  part stage "$1"
  for side in $sides; do
    [ -f "$work/$side/out" ] || continue
    cat "$work/$side/out"
    part "$side.rest"
    log=$work/$side/dev/daemon.log
    { grep -aE 'error|fatal' "$log" || tail -n 1 "$log"; } 2>/dev/null | tail -c 2000000
    part "$side.log"
  done
  part end
  exit 0
}

prepare() {
  start_munge || return
  learn_from_unit
  choose_user
  look_up_names
  echo "$user"
  part user
  for side in $sides; do mkdir "$work/$side" || return; done
  copy_states && build_roots || return
  set --
  for side in $sides; do
    unshare --net --uts --ipc chroot "$work/$side/root" sh -c 'eval "$script"' \
      confc-rehearsal perform "$side" <$work/settings >"$work/$side/out" 2>&1 3>&- &
    set -- "$@" $!
  done
  wait "$@" || [ -e $work/new/dev/daemon.log ] || expect_namespaces
}

stage() {
  [ $$ = 1 ] || return
  set -f
  settings=$(cat) && eval "$settings" || return
  mount --no-mtab --make-rprivate / || return
  # If memory does run out, the kernel takes these processes first.
  echo 1000 >/proc/self/oom_score_adj
  choose_memory
  mount --no-mtab -t tmpfs -o "mode=755,size=$((memory / 2))k" confc $work || return
  printf '%s\nmemory=%s\n' "$settings" "$memory" >$work/settings || return
  echo "$memory"
  part memory
  trap 'report 124' TERM
  exec 3>&1
  keep_time &
  clock=$!
  prepare &
  wait $!
  report $?
}

"${1:-begin}" ${2:+"$2"}
