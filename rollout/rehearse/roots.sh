# shellcheck shell=sh disable=SC2154
# Builds a root for each side of stage.sh, which shows the host's files and keeps every write in memory.

newline='
'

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
  (umask 077 && head -c 64 /dev/urandom >"$work/munge.key") || return
  unshare --net munged --foreground --force --group-update-time=-1 --key-file="$work/munge.key" \
    --socket="$work/munge" --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >/dev/null 2>&1 3>&- &
  munged=$! own_munge="$work/munge"
}

# Where that munged does not come up, they share the host's.
await_munge() {
  while [ -n "$own_munge" ] && [ ! -S "$own_munge" ]; do
    sleep 0.005
    kill -0 "$munged" 2>/dev/null || own_munge=''
  done
}

mount_table() { mount --no-mtab --no-canonicalize --all --fstab "$work/fstab"; }

mount_all_at_once() {
  make_layers a || return
  for side in $sides; do
    root=$work/$side/root number=0
    for point in $folders; do overlay_entry "$point" "$work/$side/a$((number += 1))"; done
    shared_entries
  done >"$work/fstab"
  mount_table 2>/dev/null
}

# Some file systems, such as vfat and GPFS, take no overlay. They are read-only, but for Slurm's folder.
mount_one_by_one() {
  make_layers b || return
  for side in $sides; do
    root=$work/$side/root number=0
    for point in $folders; do
      overlay_entry "$point" "$work/$side/b$((number += 1))" >"$work/fstab"
      # shellcheck disable=SC2046
      set -- $(cat "$work/fstab")
      mount --no-mtab -t overlay -o "$4" confc "$2" 2>/dev/null && continue
      [ "$point" != / ] || unable "the controller cannot lay an overlay file system over /"
      [ -d "$2" ] || continue
      mount --no-mtab --bind "$point" "$2" && mount --no-mtab -o remount,bind,ro,nodev "$2" || return
    done
    if cd -P "$config_dir" 2>/dev/null && [ ! -w "$root$PWD" ]; then
      cp -a "$PWD" "$work/$side/etc" && mount --no-mtab --bind "$work/$side/etc" "$root$PWD" || return
    fi
    shared_entries >"$work/fstab"
    while read -r source target type options; do
      mount --no-mtab -t "$type" -o "$options" "$source" "$target" || return
    done <"$work/fstab"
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
