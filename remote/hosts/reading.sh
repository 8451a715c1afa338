# shellcheck shell=sh disable=SC2154
# Looks at files, programs and libraries, and changes nothing. It follows host.sh, and uses its variables.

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
