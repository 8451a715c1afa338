# shellcheck shell=sh disable=SC2154
# Stages, switches and restores files. It follows host.sh, and uses its variables.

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
