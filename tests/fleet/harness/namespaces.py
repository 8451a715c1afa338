"""Hosts in namespaces, each with its own files, processes, name and address."""

import functools
import os
import shutil
import subprocess
from pathlib import Path
from typing import Optional

from .base import PATIENCE, SYSTEM_PATH, Fleet, Hosts, run, wait_until

LAB = str(Path(__file__).with_name("lab"))
NSENTER = shutil.which("nsenter", path=SYSTEM_PATH) or "nsenter"


def child_of(pid: int) -> Optional[int]:
    children = run(["pgrep", "-P", str(pid)], check=False).stdout.split()
    return int(children[0]) if children else None


@functools.cache
def missing_for_namespaces(kind: str = "systemd", root: str = "/") -> Optional[str]:
    """Why such a fleet cannot run here; None when it can."""
    if os.geteuid() != 0:
        return "namespaces need root"
    for program in "unshare", "nsenter", "setpriv", "ip", "pgrep", "ssh-keygen":
        if not shutil.which(program, path=SYSTEM_PATH):
            return f"{program} is not installed"
    daemons = ["usr/sbin/munged", "usr/sbin/slurmctld", "usr/sbin/slurmd", "lib/systemd/systemd"]
    for program in ["usr/sbin/sshd"] + (daemons if kind == "systemd" else []):
        if not os.path.lexists(Path(root, program)):
            return f"{Path(root, program)} is not installed"
    probe = ("mount -t tmpfs lab /mnt; cd /mnt; mkdir upper scratch root; ip link add type veth; "
             "mount -t overlay lab -o lowerdir=/,upperdir=upper,workdir=scratch root")
    if kind == "systemd":
        probe += '; test -w "$(findmnt -nt cgroup2 -o TARGET | head -1)"'
    tried = run(["unshare", "-nmuipfC", "sh", "-ec", probe], check=False, env={"PATH": SYSTEM_PATH})
    if tried.returncode != 0:
        return f"namespaces are not available ({tried.stderr.strip() or 'no writable cgroup2'})"
    return None


class Running:
    """A command in the background on the admin host."""

    def __init__(self, argv: list[str], log: Path) -> None:
        self._log = log
        with log.open("w") as file:
            self._process = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=file, stderr=file)

    def output(self) -> str:
        """Standard output and error so far."""
        return self._log.read_text(errors="replace")

    def ended(self) -> bool:
        return self._process.poll() is not None

    def signal(self, number: int) -> None:
        os.kill(wait_until(lambda: child_of(self._process.pid), "the command runs", 30), number)

    def wait(self) -> int:
        return self._process.wait(2 * PATIENCE)


class NamespaceFleet(Fleet):
    """`kind` and `root` are explained in the script `lab`. All hosts share the folder /shared."""

    def __init__(self, hosts: Hosts, kind: str = "stub", root: str = "/") -> None:
        super().__init__(hosts)
        self.ssh_folder = f"{self.state}/run/home/.ssh"  # seen only on the admin host
        self._background: list[Running] = []
        self._lab = subprocess.Popen([LAB, str(self.state), kind, os.path.abspath(root), *self.hosts],
                                     stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd="/",
                                     env={"PATH": SYSTEM_PATH}, start_new_session=True)
        if self._lab.stdout.readline() != "ready\n":
            self.close()
            raise RuntimeError("the fleet did not start")
        self._admin_pid = child_of(child_of(self._lab.pid))
        folder = Path(f"/proc/{self._admin_pid}/root{self.state}/run/hosts")
        self._pids = {host: (folder / host / "pid").read_text().strip() for host in self.hosts}

    def close(self) -> None:
        self._lab.stdin.close()
        for command in self._background:
            command.wait()
        self._lab.wait(PATIENCE)
        self._lab.stdout.close()

    def admin_argv(self, *argv: str) -> list[str]:
        return [NSENTER, "-t", str(self._admin_pid), "-n", "-m", "-u", "-i", "-p", "env", "-i", "-C",
                str(self.work), f"PATH={SYSTEM_PATH}", f"HOME={self.state}/run/home", "LANG=C.UTF-8", *argv]

    def host_argv(self, host: str, script: str) -> list[str]:
        return self.admin_argv("HOME=/root", "nsenter", "-a", "-t", self._pids[host], "sh", "-ec", script)

    def start_confc(self, *arguments: str) -> Running:
        log = self.state / f"background-{len(self._background)}.log"
        self._background.append(Running(self.confc_argv(*arguments), log))
        return self._background[-1]

    def address(self, host: str) -> str:
        return self.admin(f"getent hosts {host}").split()[0]

    def cut(self, host: str) -> None:
        """Unplugs a host: packets to and from it vanish."""
        self.admin(f"ip link set v{self.hosts.index(host)} nomaster")

    def mend(self, host: str) -> None:
        self.admin(f"ip link set v{self.hosts.index(host)} master br0; ip neigh flush all")

    def cut_admin(self) -> None:
        """Unplugs the admin host. The others still reach each other."""
        self.admin("ip link set adm-br nomaster")

    def mend_admin(self) -> None:
        self.admin("ip link set adm-br master br0; ip neigh flush all")

    def delay_admin(self, milliseconds: float) -> None:
        """Delays the admin host's packets each way, in user space since many kernels lack netem."""
        self.admin(f"""
            for tap in near far; do ip tuntap add $tap mode tap; ip link set $tap txqueuelen 10000 up; done
            ip link add br1 up type bridge
            ip link set adm-br master br1; ip link set near master br1; ip link set far master br0
            exec </dev/null >/dev/null 2>&1
            vde_switch --daemon --hub --tap near --sock /run/vde
            setsid -f sh -c 'sleep infinity | wirefilter -v /run/vde:tap://far -d {milliseconds}'""")

    def forget_host_key(self, host: str) -> None:
        self.admin(f"ssh-keygen -q -R {host}")

    def change_host_key(self, host: str) -> None:
        """A recent sshd shows the new key only after a restart."""
        self.on(host, "rm /etc/ssh/hostkey*; ssh-keygen -qN '' -t ed25519 -f /etc/ssh/hostkey")
