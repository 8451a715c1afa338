"""Starts slurmctld and asks it questions."""
import os
import re
import socket
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

from .common import ETC, RUN, Record, Verdict, problems, wait_until
from .config import Config

# Failures that say nothing about the configuration.
ENVIRONMENT = re.compile(
    r"dlopen\(|Munge (en|de)code|slurmdbd and/or|cannot create job_submit context|not built in"
)


def is_at_rest(pid: int) -> bool:
    """Whether no thread of the process runs, or waits for a CPU."""
    try:
        return all(") R " not in (task / "stat").read_text() for task in Path(f"/proc/{pid}/task").iterdir())
    except OSError:  # A thread has just ended.
        return False


class Controller:
    """A running slurmctld whose nodes accept every connection and never answer."""

    def __init__(self, prefix: Path, conf: Config, gres: Config) -> None:
        self.prefix, self.conf, self.gres = prefix, conf, gres
        self.env = {"SLURM_CONF": f"{ETC}/slurm.conf", "TZ": "UTC"}
        self.version = self.run("sbin/slurmctld", "-V").stdout.split()[-1]
        self.may_guess = not gres.files or any(v.lower() != "off" for v in gres.values("AutoDetect"))

    def run(self, tool: str, *args: str, uid: int = 0) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.prefix / tool, *args],
            env=self.env,
            user=uid,
            group=uid,
            timeout=120,
            extra_groups=[],
            input="",
            capture_output=True,
            encoding="latin-1",
        )

    def spawn(
        self, tool: str, until: str, *args: str, **env: str
    ) -> tuple[subprocess.Popen[bytes], Callable[[], str]]:
        """Start a daemon and wait until it ends or logs `until`. Return it and a reader of its log."""
        with (path := RUN / f"{os.urandom(8).hex()}.log").open("wb") as out:
            daemon = subprocess.Popen(
                [self.prefix / tool, "-D", *args], env=self.env | env, stdout=out, stderr=out
            )
        wait_until(lambda: daemon.poll() is not None or re.search(until, path.read_text("latin-1")))
        return daemon, lambda: path.read_text("latin-1")

    def start(self) -> list[str]:
        """Return slurmctld's complaints once it answers; raise Verdict if it never will."""
        if self.version < "23":  # These versions hide powered-down cloud nodes.
            self.conf.set("PrivateData", "cloud", merge=True)
        self.conf.write(ETC)
        missing = "retrying in 1sec"  # Slurm would wait a minute for a missing file, then fail.
        daemon, log = self.spawn("sbin/slurmctld", f"Running as primary|{missing}", "-c", "-v")
        wait_until(
            lambda: daemon.poll() is not None
            or missing in log()
            or re.match(".* UP", self.run("bin/scontrol", "ping").stdout)
        )
        if daemon.returncode is not None or missing in log():
            errors = problems(log()) or [f"slurmctld ended with status {daemon.returncode}"]
            raise Verdict("environment" if ENVIRONMENT.search("\n".join(errors)) else "rejected", errors)
        self.settings = dict(
            re.findall(r"(?m)^(\w+) += (.*)", self.run("bin/scontrol", "show", "config").stdout)
        )
        self.nodes = self.show("node")
        # A launch request sent to one of these sockets stays in flight, so its job keeps its allocation.
        ports = {int(n.get("Port", self.settings["SlurmdPort"])) for n in self.nodes}
        self.silent = [socket.create_server(("", port), backlog=4096) for port in ports]
        # Some threads read their settings, and complain, after the first answer.
        wait_until(lambda: is_at_rest(daemon.pid))
        return problems(log())

    def show(self, *what: str) -> list[Record]:
        text = self.run("bin/scontrol", "--all", "--future", "--oneliner", "--details", "show", *what).stdout
        return [
            dict(reversed(re.findall(r"(\S+?)=(.*?)(?= +[A-Z][\w/:]*=| *$)", line)), line=line)
            for line in text.splitlines()
            if re.match(r"\w+=", line)
        ]

    @cache
    def expand(self, hostlist: str) -> list[str]:
        plain = not re.search(r"[\[,]", hostlist)
        return [hostlist] if plain else self.run("bin/scontrol", "show", "hostnames", hostlist).stdout.split()
