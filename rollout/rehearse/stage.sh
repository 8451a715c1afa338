# shellcheck shell=sh disable=SC2154,SC2016
# Runs a copy of slurmctld for each side of a change, old and new, where neither can affect the host.
#
# $script holds this text, and standard input the settings that request.cpp writes. It runs in three roles:
#   begin    on the host, checks that the means are there
#   stage    process 1 of new mount and process namespaces, with which everything ends
#   perform  once for each side, in a network namespace and under a root whose writes go to memory
# The answer is a list of parts, each of which ends in a line "MARK NAME STATUS".

set -u
umask 022
newline='
'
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

follow_links() {
  IFS=$newline
  # shellcheck disable=SC2086
  readlink -m -- "$(command -v "$daemon")" "$(command -v sbatch)" $named_paths
  find "$config_dir/" -type l -exec readlink -m -- {} +
} 2>/dev/null

# A remote file system may hang, so it is left out unless Slurm or its files name it.
is_wanted() {
  [ -n "${real_paths:-}" ] || real_paths=$(follow_links)
  case "$named_paths/$newline$real_paths/" in *"$1/"* | *"$1$newline"*) return 0 ;; esac
  grep -rqsF -- "$1/" "$config_dir/"
}

# Prints the mount points that the copies see, each after those above it.
list_mounts() {
  while read -r _ _ _ _ point rest; do
    rest=${rest#* - }
    case $point/:${rest%% *} in
    //:*) echo / ;;
    *[,\\]* | *:*:* | *:autofs | /proc/* | /sys/* | /dev/* | /snap/* | /run/user/* | /run/credentials/*) ;;
    */docker/* | */containers/* | */containerd/* | */kubelet/*) ;;
    *:ext[234] | *:xfs | *:btrfs | *:zfs | *:f2fs) echo "$point" ;;
    *:tmpfs | *:ramfs | *:overlay | *:squashfs | *:erofs) echo "$point" ;;
    *) ! is_wanted "$point" || echo "$point" ;;
    esac
  done </proc/self/mountinfo | sort -u
}

# Prints lines of fstab. A socket or FIFO that is seen through an overlay leads nowhere.
overlay_entry() { echo "confc $root$1 overlay nodev,lowerdir=$1,upperdir=$2/upper,workdir=$2/scratch"; }

# socket_entry PATH SOURCE: where the host has a socket, the copy finds SOURCE.
socket_entry() { if [ -S "$1" ] && cd -P "${1%/*}"; then echo "$2 $root$PWD/${1##*/} none bind"; fi; }

# The few things of the host that a copy does get: devices, and the services that know the users.
shared_entries() {
  echo "proc $root/proc proc ro"
  echo "sysfs $root/sys sysfs ro,nofail"
  echo "$work/$side/dev $root/dev none bind"
  for device in null zero random urandom; do
    : >"$work/$side/dev/$device"
    echo "/dev/$device $root/dev/$device none bind"
  done
  for socket in /var/lib/sss/pipes/nss /run/nslcd/socket /run/samba/winbindd/pipe; do
    socket_entry "$socket" "$socket"
  done
  for socket in $munge_sockets; do socket_entry "$socket" "${own_munge:-$socket}"; done
  eval "state=\$state_$side"
  if [ -d "$state" ] && cd -P "$state"; then echo "$work/$side/state $root$PWD none bind"; fi
}

# make_layers NAME: each side gets empty layers for each of $folders. The top of an overlay has the owner and
# mode of its upper layer.
make_layers() {
  layer=$1 number=0
  set --
  for point in $folders; do
    number=$((number + 1))
    for side in $sides; do
      set -- "$@" "$work/$side/$layer$number/upper" "$work/$side/$layer$number/scratch"
    done
  done
  for side in $sides; do set -- "$@" "$work/$side/root" "$work/$side/dev/shm"; done
  mkdir -p -- "$@" || return
  number=0
  # shellcheck disable=SC2086
  stat -c '%a %u:%g' -- $folders | while read -r mode owner; do
    number=$((number + 1))
    set --
    for side in $sides; do set -- "$@" "$work/$side/$layer$number/upper"; done
    [ "$mode" = 755 ] || chmod "$mode" "$@"
    [ "$owner" = 0:0 ] || chown "$owner" "$@"
  done
}

# The copies get a munged and a key of their own, so the real one neither hears nor logs anything.
start_munge() {
  own_munge='' munged=''
  for socket in $munge_sockets; do [ ! -S "$socket" ] || munged=munged; done
  [ -n "$munged" ] && command -v munged >/dev/null || return 0
  (umask 077 && head -c 64 /dev/urandom >$work/munge.key) || return
  unshare --net munged --foreground --force --group-update-time=-1 --key-file=$work/munge.key \
    --socket=$work/munge --pid-file=$work/munge.pid --seed-file=$work/munge.seed >/dev/null 2>&1 3>&- &
  munged=$! own_munge=$work/munge
}

# Where that munged does not come up, they share the host's.
await_munge() {
  while [ -n "$own_munge" ] && [ ! -S "$own_munge" ]; do
    sleep 0.005
    kill -0 "$munged" 2>/dev/null || own_munge=''
  done
}

mount_table() { mount --no-mtab --no-canonicalize --all --fstab $work/fstab; }

mount_all_at_once() {
  make_layers a || return
  for side in $sides; do
    root=$work/$side/root number=0
    for point in $folders; do overlay_entry "$point" "$work/$side/a$((number += 1))"; done
    shared_entries
  done >$work/fstab
  mount_table 2>/dev/null
}

# Some file systems, such as vfat and GPFS, take no overlay. They are read-only, but for Slurm's folder.
mount_one_by_one() {
  make_layers b || return
  for side in $sides; do
    root=$work/$side/root number=0
    for point in $folders; do
      overlay_entry "$point" "$work/$side/b$((number += 1))" >$work/fstab
      # shellcheck disable=SC2046
      set -- $(cat $work/fstab)
      mount --no-mtab -t overlay -o "$4" confc "$2" 2>/dev/null && continue
      [ "$point" != / ] || unable "the controller cannot lay an overlay file system over /"
      [ -d "$2" ] || continue
      mount --no-mtab --bind "$point" "$2" && mount --no-mtab -o remount,bind,ro,nodev "$2" || return
    done
    if cd -P "$config_dir" 2>/dev/null && [ ! -w "$root$PWD" ]; then
      cp -a "$PWD" "$work/$side/etc" && mount --no-mtab --bind "$work/$side/etc" "$root$PWD" || return
    fi
    shared_entries >$work/fstab
    while read -r source target type options; do
      mount --no-mtab -t "$type" -o "$options" "$source" "$target" || return
    done <$work/fstab
  done
}

build_roots() {
  folders='' single_files=''
  for point in $(list_mounts); do
    [ ! -d "$point" ] || folders="$folders $point"
    [ ! -f "$point" ] || single_files="$single_files $point"
  done
  await_munge
  mount_all_at_once || mount_one_by_one || return
  for side in $sides; do
    for point in $single_files; do cp -p -- "$point" "$work/$side/root$point" 2>/dev/null; done
    cd "$work/$side/dev" && ln -s /proc/self/fd fd && mkfifo sbatch || return
  done
  cd /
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

# One side. From here on, every path is within its own root.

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

"${1:-begin}" ${2:+"$2"}
