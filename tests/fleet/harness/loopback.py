"""Hosts for those without root: an sshd each on loopback, as the current user."""

import getpass
import os
import shutil
import socket
import subprocess
from pathlib import Path
from shlex import quote

from .base import PATIENCE, SYSTEM_PATH, Fleet, Hosts, run, wait_until

LEFT_OUT = "systemd, munge and Slurm: the hosts are sshd on loopback, with a service manager that only logs"

# Ends its command when standard input closes, as it does when the owner of the fleet ends in any way.
TETHER = 'exec 3<&0; "$@" </dev/null & pid=$!; (read -r _ <&3; kill $pid) 2>/dev/null & wait $pid'


def find_sshd() -> str:
    sshd = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:{SYSTEM_PATH}")
    if not sshd:
        raise RuntimeError("sshd is not installed: it is in the package openssh-server")
    return os.path.abspath(sshd)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class LoopbackFleet(Fleet):
    """Each host has a folder of its own, in which its commands start. It holds slurm/, which $SLURM_CONF
    points into. All hosts log their orders to systemctl in `service_log`, as "HOST VERB UNIT"."""

    def __init__(self, hosts: Hosts) -> None:
        sshd = find_sshd()
        super().__init__(hosts)
        self.service_log = self.state / "systemctl.log"
        self.ssh_config = self.state / "ssh_config"
        self.known_hosts = self.state / "known_hosts"
        self._servers: dict[str, subprocess.Popen[bytes]] = {}
        self._sweeper = subprocess.Popen(["sh", "-c", 'read -r _; rm -rf "$0"', self.state],
                                         stdin=subprocess.PIPE, start_new_session=True)
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # sshd insists on it when it runs as root
        for key in "hostkey", "userkey":
            run(["ssh-keygen", "-q", "-N", "", "-t", "ed25519", "-f", str(self.state / key)])
        stub = self.state / "bin" / "systemctl"
        stub.parent.mkdir()
        stub.write_text('#!/bin/sh\n[ "$1" = show ] || '
                        f'echo "$FLEET_HOST $*" >>{quote(str(self.service_log))}\n')
        stub.chmod(0o755)
        self.service_log.touch()

        ports = {host: self._start(sshd, host) for host in self.hosts}
        blocks = "".join(f"Host {host}\n  Port {ports[host]}\n  HostKeyAlias {host}\n" for host in ports)
        self.ssh_config.write_text(
            f'{blocks}Host {" ".join(self.hosts)}\n  HostName 127.0.0.1\n  User {getpass.getuser()}\n'
            f'  IdentityFile "{self.state}/userkey"\n  IdentityAgent none\n'
            f'  UserKnownHostsFile "{self.known_hosts}"\n  GlobalKnownHostsFile none\n')
        host_key = (self.state / "hostkey.pub").read_text()
        self.known_hosts.write_text("".join(f"{host} {host_key}" for host in self.hosts))

    def folder(self, host: str) -> Path:
        return self.state / "hosts" / host

    def _start(self, sshd: str, host: str) -> int:
        folder = self.folder(host)
        (folder / "slurm").mkdir(parents=True)
        (folder / "enter").write_text(
            f"cd {quote(str(folder))} || exit\n"
            f"export FLEET_HOST={host} SLURM_CONF=$PWD/slurm/slurm.conf CONFC_LOCK_DIR=$PWD\n"
            f"export PATH={quote(str(self.state / 'bin'))}:/usr/bin:/bin\n"
            'exec sh -c "$SSH_ORIGINAL_COMMAND"\n')
        # Another program may take a port between the asking and the binding.
        for _ in range(5):
            port = free_port()
            (folder / "sshd_config").write_text(
                f'ListenAddress 127.0.0.1:{port}\nHostKey "{self.state}/hostkey"\nPidFile "{folder}/pid"\n'
                f'AuthorizedKeysFile "{self.state}/userkey.pub"\nAuthenticationMethods publickey\n'
                f"StrictModes no\nUsePAM no\nPermitUserRC no\n"
                f"ForceCommand sh {quote(str(folder / 'enter'))}\n")
            argv = [sshd, "-D", "-f", str(folder / "sshd_config"), "-E", str(folder / "sshd.log")]
            server = subprocess.Popen(["sh", "-c", TETHER, "sh", *argv], stdin=subprocess.PIPE,
                                      start_new_session=True)
            self._servers[host] = server
            wait_until(lambda: (folder / "pid").exists() or server.poll() is not None, f"{host} listens")
            if server.poll() is None:
                return port
            self.stop_sshd(host)
        raise RuntimeError(f"sshd did not start: {(folder / 'sshd.log').read_text()}")

    def stop_sshd(self, host: str) -> None:
        server = self._servers.pop(host)
        server.stdin.close()
        server.wait(PATIENCE)

    def close(self) -> None:
        for host in list(self._servers):
            self.stop_sshd(host)
        self._sweeper.stdin.close()
        self._sweeper.wait(PATIENCE)

    def admin_argv(self, *argv: str) -> list[str]:
        return ["env", "-C", str(self.work), *argv]

    def host_argv(self, host: str, script: str) -> list[str]:
        return ["env", f"SSH_ORIGINAL_COMMAND=set -e; {script}", "sh", str(self.folder(host) / "enter")]

    def options(self) -> list[str]:
        """What confc needs to be told to reach these hosts, and to leave this machine's own files alone."""
        return ["--ssh-config", str(self.ssh_config), "--journal-dir", str(self.state / "journal"),
                "--no-health-check"]
