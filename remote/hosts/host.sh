# shellcheck shell=sh
# The side of a rollout that runs on each host. confc feeds this text to `sh -s`, then one line for each
# request: calls of the functions below with quoted words, in braces so that a line cut short runs nothing.
#
# Whatever a run does to a host is first noted in its lock file. A watchdog reads those notes to finish or
# undo the run when confc falls silent. Builtins are used where they will do: processes are the main cost.

set -u
umask 077
export LC_ALL=C SYSTEMD_PAGER=
mark='' journal='' locks='' notes='' stamp='' nonce='' watchdog='' job='' request='' statuses='' failed=''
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

# Reading.

# inspect PATH...: prints a letter for each (file, missing, other), then the checksums of the files.
inspect() {
  kinds=''
  for path; do
    shift
    if [ -f "$path" ]; then
      kinds=${kinds}f
      set -- "$@" "$path"
    elif [ -e "$path" ]; then kinds=${kinds}o; else kinds=${kinds}m; fi
  done
  echo "$kinds"
  [ $# = 0 ] || sha256sum -- "$@"
}

# access PATH...: prints the mode, owner and path of each that exists, and of the folders above it.
access() {
  for path; do
    shift
    [ -e "$path" ] || continue
    target=''
    if [ -L "$path" ] && target=$(readlink -f -- "$path"); then printf 'link %s\nto %s\n' "$path" "$target"; fi
    for above in "$path" "$target"; do
      while [ "$above" != "${above%/*}" ]; do
        set -- "$@" "$above"
        above=${above%/*}
      done
    done
  done
  [ $# = 0 ] || stat -L -c '%a %U:%G %n' -- "$@"
}

# matches FOLDER PATTERN...: prints the files that they match, as glob(3) would, and then "/".
matches() {
  folder=$1 IFS=''
  shift
  for pattern; do
    case $pattern in /*) base='' ;; *) base=$folder/ ;; esac
    for path in "$base"$pattern; do
      case $path in *"$newline"*) continue ;; esac
      [ ! -f "$path" ] || printf '%s\n' "${path#"$base"}"
    done
  done
  unset IFS
  echo /
}

fetch() {
  [ -e "$1" ] || return 3
  [ -f "$1" ] && cat -- "$1"
}

run() { command "$@"; }

# interpret SCRIPT BYTES: runs a script that finds its own text in $script, and the bytes on standard input.
interpret() { printf %b "$2" | script=$1 sh -c 'eval "$script"'; }

# usable FOLDERS PROGRAM LIBRARY [TEST USER PATH]...: prints the number and the fault of each test that fails, and
# then "/". Libraries are looked for in FOLDERS, or where the host has none of those, beside PROGRAM's LIBRARY.
usable() {
  libraries=$1 program=$2 companion=$3 number=0
  shift 3
  while [ $# -ge 3 ]; do
    fault=''
    # shellcheck disable=SC3067
    if [ -O / ] || is_visible "$3"; then "test_$1" "$2" "$3"; fi
    [ -z "$fault" ] || printf '%s %s\n' "$number" "$fault"
    number=$((number + 1))
    shift 3
  done
  echo /
}

nearest_folder() {
  folder=$1
  until [ -d "$folder/" ]; do case $folder in */*) folder=${folder%/*} ;; *) folder='' ;; esac done
  folder=$folder/
}

is_visible() { nearest_folder "$1" && [ -x "$folder" ]; }

# lets USER PATH r|w|x...: only root can tell what another may do. Without a user, root itself is meant.
lets() {
  # shellcheck disable=SC3067
  [ -O / ] || return 0
  if [ -z "$1" ]; then test "-$3" "$2"; else
    chroot --userspec="$1" / test "-$3" "$2" ${4:+-a "-$4" "$2"} 2>/dev/null
  fi
  [ $? != 1 ]
}

test_user() { id -u -- "$2" >/dev/null 2>&1 || fault='does not exist'; }

test_reach() { nearest_folder "$2" && lets "$1" "$folder" x || fault="lies in $folder, which is closed"; }

test_read() {
  if [ ! -e "$2" ]; then fault='does not exist'; elif [ -d "$2" ]; then fault='is a folder'; else
    lets "$1" "$2" r || fault='cannot be read'
  fi
}

test_run() {
  test_read '' "$2"
  [ -z "$fault" ] || return
  line=''
  [ ! -f "$2" ] || [ ! -r "$2" ] || IFS= read -r line <"$2"
  case $line in '#!'*) line=${line#??} line=${line#"${line%%[! ]*}"} line=${line%%[ 	]*} ;; *) line='' ;; esac
  if ! lets "$1" "$2" x ${line:+r}; then fault='cannot be run'; elif [ -n "$line" ] && [ ! -x "$line" ]; then
    fault="needs $line, which is missing"
  fi
}

test_folder() { [ -d "$2" ] || fault='is no folder'; }

# A folder to write in, which its user makes if only its last part is missing.
test_write() {
  folder=$2
  [ -e "$folder" ] || folder=${2%/*}/
  if [ ! -d "$folder" ]; then fault='is no folder, and cannot be made'; else
    lets "$1" "$folder" w x || fault='cannot be written'
  fi
}

test_library() {
  case $2 in /*)
    library=$2 && test_read "$@"
    return
    ;;
  esac
  known='' rest=$libraries:
  while [ -n "$rest" ]; do
    folder=${rest%%:*} rest=${rest#*:} library=$folder/$2
    [ -z "$folder" ] || [ ! -d "$folder" ] || known=1
    [ -z "$folder" ] || [ ! -f "$library" ] || return 0
  done
  library=''
  if [ -n "$known" ] || [ -z "$program" ]; then
    fault="is not in $libraries"
  else
    libraries=$(ldd "$(command -v "$program")" 2>/dev/null | sed -n "s,.* => \(.*\)/$companion .*,\1,p") program=''
    [ -n "$libraries" ] || companion=''
    test_library "$@"
  fi
  [ -n "$companion" ] || fault=''
}

# A library, and those to which it is linked.
test_load() {
  test_library "$@"
  [ -z "$fault" ] && [ -n "$library" ] || return 0
  lacking=$(ldd "$library" 2>/dev/null | sed -n 's/^\s*\(.*\) => not found/\1/p' | head -n 1)
  [ -z "$lacking" ] || fault="needs $lacking, which is missing"
}

# test_open USER "LIBRARY STEM": the same for one that opens STEM.so when it runs. Its text has the name and folder.
test_open() {
  test_load "$1" "${2% *}"
  [ -z "$fault" ] && [ -n "$library" ] || return 0
  names=$(grep -azE "^(/[^ %]*/lib[^ %]*|${2#* }\.so[.0-9]*)\$" -- "$library" | tr '\0' ' ')
  for lacking in $names; do
    case $lacking in /*) continue ;; esac
    for folder in $names $(ldconfig -p | sed -n "s,.* => \(.*\)/$lacking\$,\1,p"); do
      [ ! -f "$folder/$lacking" ] || return 0
    done
    fault="needs $lacking, which is missing"
  done
}

# daemon PROGRAM [UNIT]: describes its unit and its process. Without a name, the process tells the unit.
daemon() {
  facts=$(describe_unit "${2:-$1}") || return
  case $facts in *MainPID=[1-9]*) ;; *)
    if pid=$(pgrep -o -x "$1" 2>/dev/null); then
      unit=${2:-}
      [ -n "$unit" ] || while IFS= read -r line; do
        case $line in */*.service | */*.service/*) unit=${line%.service*}.service unit=${unit##*/} ;; esac
      done <"/proc/$pid/cgroup"
      other=$(describe_unit "${unit:-$1}")
      case $other$newline in *"MainPID=$pid$newline"*) facts=$other ;; *) echo "Stray=$pid" ;; esac
    fi
    ;;
  esac
  printf '%s\n' "$facts"
  unit_variables
  pid=${facts#*MainPID=} pid=${pid%%[!0-9]*}
  [ "$1" != sackd ] || ! grep -qsz ^SACKD_DISABLE_RECONFIG= "/proc/$pid/environ" || echo Unregistered=1
  [ "${pid:-0}" = 0 ] || { printf Command= && tr '\0\n' '  ' <"/proc/$pid/cmdline"; }
}

newline='
'

describe_unit() { systemctl show -p Id,LoadState,ActiveState,MainPID,KillMode,ExecStart,Environment,EnvironmentFiles "$1"; }

# Prints the lines of the unit's environment files that set a variable of its command, and no others.
unit_variables() {
  rest=$facts
  while [ "${rest#*EnvironmentFile}" != "$rest" ]; do
    rest=${rest#*EnvironmentFile} rest=${rest#*=} file=${rest%% (ignore_errors*}
    [ -f "$file" ] || continue
    while read -r line || [ -n "$line" ]; do
      case $line in [A-Za-z_]*=*) ;; *) continue ;; esac
      case $facts in *"\$${line%%[ =]*}"* | *"\${${line%%[ =]*}}"*) printf 'Variable=%s\n' "$line" ;; esac
    done <"$file"
  done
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

# Changing files.

# name_files PATH beside|apart. Patterns such as prolog.d/* match no name that begins with a dot.
name_files() {
  target=$1 place=$2 staged=${1%/*}/.${1##*/}.confc-$nonce shelf=${1%/*}/.backups backup=$1.bak$stamp
  [ "$2" = beside ] || backup=$shelf/${backup##*/}
}

follow() {
  if [ -L "$1" ]; then target=$(readlink -f -- "$1") || return; else target=$1; fi
  name_files "$target" "$2"
}

# The notes on files read "ACTION PLACE PATH". Fails for any other.
read_note() {
  action=${1%% *}
  case $action in replace | create | remove | shelve) ;; *) return 1 ;; esac
  set -- "${1#* }"
  name_files "${1#* }" "${1%% *}"
}

make_shelf() { [ -d "$shelf" ] || mkdir -p -- "$shelf"; }

# Of the hosts that share a folder, the one that creates the staging file does the work. Status 2 for the others.
claim() {
  if [ ! -e "$staged" ] && [ ! -L "$staged" ]; then
    set -C
    true >"$staged"
    set +C -- $?
    [ "$1" != 0 ] || return 0
    [ -e "$staged" ] || return 1
  fi
  echo shared
  return 2
}

# A hard link needs no space and keeps owner, mode and label.
back_up() {
  note "$1" "$place" "$target" || return
  [ "$place" = beside ] || make_shelf || return
  ln -- "$target" "$backup" 2>/dev/null || cp -a -- "$target" "$backup"
}

backup_is_free() {
  [ ! -e "$backup" ] && [ ! -L "$backup" ] && return
  rm -f -- "$staged"
  echo "$backup exists already"
  return 1
}

# stage PATH OLD_SUM NEW_SUM MODE OWNER PLACE BYTES. OLD_SUM is empty for a new file, MODE and OWNER to keep them.
stage() {
  follow "$1" "$6" || return
  [ -d "${target%/*}/" ] || (umask 022 && mkdir -p -- "${target%/*}") || return
  claim || return $(($? % 2))
  backup_is_free || return
  if [ -e "$target" ]; then
    back_up replace && cp -a -- "$target" "$staged" || return
    # The new text may be more private than the old.
    [ -z "$4" ] || chmod 600 "$staged" || return
    set -- "$1" "${2:-absent}" "$3" "$4" "$5" "$backup" "$7"
  else
    note create "$place" "$target" || return
    set -- "$1" "$2" "$3" "${4:-644}" "$5" '' "$7"
  fi
  printf %b "$7" >"$staged" || { echo "cannot write $1: the disk may be full" && return 1; }
  flush "$staged" || return
  [ -z "$5" ] || chown -- "$5" "$staged" 2>/dev/null || { echo "cannot give $1 to ${5%:}" && return 1; }
  [ -z "$4" ] || chmod "$4" "$staged" || return
  sums=$(sha256sum -- ${6:+"$6"} "$staged") || return
  case $sums in
  *"$2"*"$3"*) return 0 ;;
  *"$3"*) echo "$1 has changed since the plan was made" ;;
  *) echo "the copy of $1 has the wrong checksum: the disk may be full" ;;
  esac
  return 1
}

# retire PATH PLACE: marks a file for removal. Of a symlink, only the link goes.
retire() {
  name_files "$1" "$2"
  claim || return $(($? % 2))
  backup_is_free && back_up remove
}

# shelve PATH: marks an old backup to be moved out of a pattern's reach. No restore brings it back.
shelve() {
  name_files "$1" apart
  claim || return $(($? % 2))
  note shelve apart "$target" && make_shelf
}

switch() {
  while IFS= read -r line; do
    read_note "$line" || continue
    case $action in
    replace | create) mv -f -- "$staged" "$target" ;;
    remove) rm -f -- "$target" && rm -f -- "$staged" ;;
    shelve) mv -f -- "$target" "$shelf/" && rm -f -- "$staged" ;;
    esac || return
  done <"$notes"
}

# Undoes stage, retire and switch, however far they came. A staging file that is still there was not switched.
restore() {
  [ -e "$notes" ] || return 0
  status=0
  while IFS= read -r line; do
    read_note "$line" || continue
    if [ "$action" = shelve ]; then
      rm -f -- "$staged"
    elif [ -e "$staged" ] && { [ -e "$target" ] || [ "$action" != remove ]; }; then
      rm -f -- "$backup" && rm -f -- "$staged"
    elif [ "$action" = create ]; then
      rm -f -- "$target"
    elif [ -e "$backup" ] || [ -L "$backup" ]; then
      mv -f -- "$backup" "$target"
    fi || status=1
    [ "$place" = beside ] || rmdir -- "$shelf" 2>/dev/null
  done <"$notes"
  return $status
}

# prune PATH KEEP STAMPS: removes the backups of those runs, given newest first, but for KEEP of them.
prune() {
  follow "$1" apart || return
  keep=$2 stamps=$3
  set --
  for old in $stamps; do
    for backup in "$target.bak$old" "$shelf/${target##*/}.bak$old"; do
      [ -e "$backup" ] || continue
      if [ "$keep" -gt 0 ]; then keep=$((keep - 1)); else set -- "$@" "$backup"; fi
    done
  done
  [ $# = 0 ] || [ ! -w "${target%/*}/" ] || rm -f -- "$@"
}

# Daemons.

# offspring UNIT: prints the processes that its main one has started, such as a prolog.
offspring() {
  pid=$(systemctl show -p MainPID "$1") || return
  pid=${pid#MainPID=}
  [ "$pid" != 0 ] || return 0
  for stat in /proc/[0-9]*/stat; do
    { read -r line <"$stat"; } 2>/dev/null || continue
    case ${line##*) } in Z*) ;; ?" $pid "*) echo "${line%% *}" ;; esac
  done
}

stop() { systemctl stop "$1"; }

# hurry UNIT: kills a daemon that was told to stop and, for a second now, has run no program but not ended.
hurry() {
  for pause in 1 0; do
    [ "$(systemctl show -p SubState "$1")" = SubState=stop-sigterm ] && [ -z "$(offspring "$1" || echo unknown)" ] || return
    sleep "$pause"
  done
  systemctl kill --kill-who=main --signal=KILL "$1"
}

# After a few quick failures systemd refuses even a good start.
start() { systemctl start "$1" 2>/dev/null || { systemctl reset-failed "$1"; systemctl start "$1"; }; }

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
