# shellcheck shell=sh
# The side of a rollout that runs on each host. confc feeds this text and the other scripts of this folder to
# `sh -s`, then one line for each request: calls of their functions with quoted words, in braces so that a line cut
# short runs nothing.
#
# Whatever a run does to a host is first noted in its lock file. A watchdog reads those notes to finish or
# undo the run when confc falls silent. Builtins are used where they will do: processes are the main cost.

set -u
umask 077
export LC_ALL=C SYSTEMD_PAGER=
mark='' journal='' locks='' notes='' stamp='' nonce='' watchdog='' job='' request='' statuses='' failed=''
newline='
'
trap '' HUP PIPE USR1 USR2
trap hang_up EXIT

# setup MARK JOURNAL_DIR PATH
setup() {
  mark=$1 journal=$2 locks=${CONFC_LOCK_DIR:-/run}
  [ -w "$locks" ] || locks=$journal
  PATH=${3:+$3:}$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
}

# Requests. Output is cut by lines with MARK, which no file or command can know.

# frame [begin|end]: reports the steps since the last frame. What was printed meanwhile belongs to the last.
# shellcheck disable=SC2120
frame() {
  printf '\n%s %s %s\n' "$mark" "$request" "$statuses${1:-}"
  statuses=''
}

begin() {
  [ -z "$job" ] || wait "$job"
  request=$1 statuses='' failed='' job=''
}

may() {
  [ -z "$failed" ] && kill -0 $$ 2>/dev/null || return 0
  "$@" </dev/null 2>&1
  set -- $?
  statuses="$statuses$1 "
  [ "$1" = 0 ] || frame
  return "$1"
}

must() { may "$@" || failed=1; }

# The rest of a request runs in the background, so that this shell goes on hearing confc.
detached() { job=$!; }

# end_offspring PID SPARED: kills all that descends from a process, but for one child. Each is stopped before
# its own children are listed, so that it starts no more.
end_offspring() {
  for stat in /proc/[0-9]*/stat; do
    { read -r line <"$stat"; } 2>/dev/null || continue
    set -- "$1" "$2" "${line%% *}"
    line=${line##*) } line=${line#* }
    if [ "${line%% *}" != "$1" ] || [ "$3" = "$2" ]; then continue; fi
    kill -s STOP "$3" && end_offspring "$3" '' && kill -s KILL "$3"
  done 2>/dev/null
  return 0
}

# A command that was given up on must not act later.
abandon() { end_offspring $$ "$watchdog"; }

beat() {
  [ ! -e "$notes" ] || kill -s USR1 "$watchdog"
  echo >&2
}

hang_up() {
  [ -z "$job" ] || wait "$job"
  [ ! -e "$notes" ] || kill -s USR2 "$watchdog"
}

# The lock.

note() { printf '%s\n' "$*" >>"$notes"; }

# holder [aside]: prints who else holds this host, or has stepped aside. A lock dies with its processes,
# and /run is emptied at boot.
# shellcheck disable=SC2120
holder() {
  for file in "$locks"/confc.lock.*; do
    if [ ! -f "$file" ] || [ "$file" = "$notes" ]; then continue; fi
    alive='' owner='' stands=''
    [ ! -d "/proc/${file##*.}" ] || alive=1
    while read -r key first rest; do
      case $key in
      run) owner=$rest && [ "$first" = "$nonce" ] && continue 2 ;;
      stands) stands=$first ;;
      watchdog) [ ! -d "/proc/$first" ] || alive=1 ;;
      esac
    done <"$file"
    [ -z "$alive" ] || [ "$stands" != "${1:-}" ] || { printf '%s (%s)' "${owner:-another run}" "$file" && return; }
  done
  return 1
}

# lock STAMP NONCE TICK WHO. Each contender shows itself before it looks for others, so two never both win.
# shellcheck disable=SC2034
lock() {
  stamp=$1 nonce=$2 notes=$locks/confc.lock.$$
  [ -d "$locks" ] || mkdir -p -- "$locks" || return
  if ! printf '%s\n' "run $2 run $1 by $4" >"$notes" || holder; then
    rm -f -- "$notes"
    notes=''
    return 4
  fi
  watch "$3" </dev/null >/dev/null 2>&1 &
  watchdog=$!
  note watchdog "$watchdog"
}

# A run that only waits lets others take the lock, and keeps its watchdog.
step_aside() { note stands aside; }

step_in() {
  note stands || return
  ! holder || { step_aside && return 4; }
}

release() {
  [ -e "$notes" ] || return 0
  admit_calls
  rm -f -- "$notes" && kill -s KILL "$watchdog"
}

# Before coreutils 8.24, `sync FILE` waits for every file system, a dead NFS mount too.
flush() { dd if=/dev/null of="$1" conv=notrunc,fsync status=none; }

# The journal.

last_run() {
  last=''
  for file in "$journal"/*.run; do [ ! -f "$file" ] || last=$file; done
}

# runs: prints every run's name on one line, then the record of the last.
runs() {
  [ ! -d "$journal" ] || [ -r "$journal" ] || { echo "$journal: Permission denied" && return 1; }
  for file in "$journal"/*.run; do [ ! -f "$file" ] || printf '%s ' "${file##*/}"; done
  echo
  last_run
  [ -z "$last" ] || cat -- "$last"
}

records() {
  last_run
  [ -z "$last" ] || cat -- "$journal"/*.run
}

expect_last() {
  last_run
  [ "${last##*/}" = "$1" ] || { echo "another rollout has run since this one was planned" && return 1; }
}

# record NAME BYTES
record() {
  [ -d "$journal" ] || mkdir -p -- "$journal" || return
  printf %b "$2" >"$journal/.$1" && flush "$journal/.$1" && mv -f -- "$journal/.$1" "$journal/$1" && return
  rm -f -- "$journal/.$1"
  return 1
}

# Self-recovery.

# arm back|keep DELAY UNIT...: which files to end on if confc falls silent, and the units to have running.
arm() { note arm "$@"; }

# owe COMMAND...: the shell commands to run then, in place of any earlier ones.
owe() {
  note settled || return
  for line; do note owe "$line" || return; done
}

watch() {
  quiet=0
  trap 'quiet=0' USR1
  trap 'quiet=8' USR2 TERM
  while [ "$quiet" -lt 8 ] && kill -0 $$; do
    sleep "$1" &
    wait $! && quiet=$((quiet + 1))
  done
  [ -e "$notes" ] || return 0
  # No late order may cross the recovery.
  kill -s STOP $$
  read -r watchdog _ </proc/self/stat
  abandon
  kill -s KILL $$
  recover
  rm -f -- "$notes"
}

recover() {
  set -f -- back 0
  commands=''
  while read -r key rest; do
    # shellcheck disable=SC2086
    case $key in
    arm) set -- $rest ;;
    settled) commands='' ;;
    owe) commands=$commands$rest$newline ;;
    esac
  done <"$notes"
  ending=$1 delay=$2
  shift 2
  [ "$ending" = keep ] || restore
  sleep "$delay"
  if [ "$ending" = keep ] && [ $# != 0 ] && ! revive start "$1"; then
    restore
    ending=back
  fi
  for unit; do
    if [ "$ending" = keep ]; then revive start "$unit"; else revive restart "$unit"; fi
  done
  set +f
  printf %s "$commands" | while read -r line; do eval "$line" </dev/null; done
}

revive() {
  admit_calls
  for _ in 1 2 3; do
    systemctl reset-failed "$2"
    timeout 10 systemctl "$1" "$2"
    sleep 2
    case $(systemctl show -p ActiveState,SubState "$2") in
    *=failed* | *=inactive* | *=auto-restart*) ;;
    *) return 0 ;;
    esac
  done
  return 1
}
