# shellcheck shell=sh disable=SC2154
# Describes, stops and starts daemons. It follows host.sh, and uses its variables.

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
  command -v nft >/dev/null && command -v ss >/dev/null || echo CutsCalls=1
  pid=${facts#*MainPID=} pid=${pid%%[!0-9]*}
  [ "$1" != sackd ] || ! grep -qsz ^SACKD_DISABLE_RECONFIG= "/proc/$pid/environ" || echo Unregistered=1
  [ "${pid:-0}" = 0 ] || { printf Command= && tr '\0\n' '  ' <"/proc/$pid/cmdline"; }
}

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

# stop UNIT [gently]
stop() {
  [ -z "${2:-}" ] || finish_calls "$1"
  systemctl stop "$1"
  set -- $?
  admit_calls
  return "$1"
}

# finish_calls UNIT: refuses new connections to its ports, and gives it three seconds to answer those that it has.
# A caller tries again after a refusal, but not once it was connected. A daemon that is told to stop goes on
# listening, for as long as it saves its state, and then drops whoever has connected meanwhile.
finish_calls() {
  pid=$(systemctl show -p MainPID "$1")
  ports='' filter=''
  for port in $(ss -ltnp 2>/dev/null | sed -n "/pid=${pid#MainPID=},/s/^[^:]*[^ ]*:\([0-9]*\) .*/\1/p" | sort -u); do
    ports="${ports:+$ports, }$port timeout 60s" filter="${filter:+$filter or }sport = :$port"
  done
  [ -n "$ports" ] || return 0
  # The ports expire from the table by themselves, whatever becomes of confc.
  true >"$locks/confc.refusing" && nft -f /dev/stdin 2>/dev/null <<END
table inet confc
delete table inet confc
table inet confc {
  set ports { type inet_service; flags timeout; elements = { $ports }; }
  chain input {
    type filter hook input priority -10;
    tcp flags & (syn | ack) == syn tcp dport @ports reject with tcp reset
  }
}
END
  tries=30
  while [ "$tries" != 0 ] && has_unanswered "$filter"; do
    sleep 0.1
    tries=$((tries - 1))
  done
}

# has_unanswered FILTER. A connection that stays open between calls has been answered before.
has_unanswered() {
  ss -tni state syn-recv state established "( $1 )" | {
    open=0
    while read -r line; do
      case $line in ESTAB* | SYN-RECV*) open=$((open + 1)) ;; *bytes_acked:*) open=$((open - 1)) ;; esac
    done
    [ "$open" != 0 ]
  }
}

admit_calls() {
  [ -e "$locks/confc.refusing" ] || return 0
  nft delete table inet confc 2>/dev/null
  rm -f -- "$locks/confc.refusing"
}

# hurry UNIT: kills a daemon that was told to stop and, for a second now, has run no program but not ended.
hurry() {
  for pause in 1 0; do
    [ "$(systemctl show -p SubState "$1")" = SubState=stop-sigterm ] && [ -z "$(offspring "$1" || echo unknown)" ] || return
    sleep "$pause"
  done
  systemctl kill --kill-who=main --signal=KILL "$1"
}

# After a few quick failures systemd refuses even a good start.
start() {
  admit_calls
  systemctl start "$1" 2>/dev/null || { systemctl reset-failed "$1"; systemctl start "$1"; }
}
