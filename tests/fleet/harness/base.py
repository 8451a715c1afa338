"""What every kind of fleet offers: commands on its hosts, their files, and confc on an admin host."""

import os
import re
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shlex import quote
from typing import Any, Callable, Iterable, Optional, TypeVar, Union

REPOSITORY = Path(__file__).resolve().parents[3]
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# Only a hang should reach this, even on a busy machine.
PATIENCE = int(os.environ.get("CONFC_PATIENCE", 180))

T = TypeVar("T")
Hosts = Union[str, Iterable[str]]
Completed = subprocess.CompletedProcess[str]


class CommandFailed(AssertionError):
    pass


def expand(hosts: Hosts) -> list[str]:
    """The names in a host list such as "ctl,n[01-04,07]"."""
    if not isinstance(hosts, str):
        return list(hosts)
    names = []
    for prefix, ranges, suffix in re.findall(r"([^,\[\]]+)(?:\[([^\]]+)\]([^,]*))?", hosts):
        if not ranges:
            names.append(prefix)
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", ranges):
            numbers = range(int(first), int(last or first) + 1)
            names += [f"{prefix}{number:0{len(first)}}{suffix}" for number in numbers]
    return names


def wait_until(condition: Callable[[], T], what: str, seconds: float = PATIENCE) -> T:
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    pause = 0.05
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {seconds} s in vain until {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.5)
    return value


def run(argv: list[str], check: bool = True, input: str = "", **options: Any) -> Completed:
    done = subprocess.run(argv, input=input, capture_output=True, text=True, errors="surrogateescape",
                          timeout=options.pop("timeout", 2 * PATIENCE), **options)
    if check and done.returncode != 0:
        raise CommandFailed(f"`{argv[-1]}` ended with status {done.returncode}\n{done.stdout}{done.stderr}")
    return done


class Fleet(ABC):
    """Runs from its construction until close(), or until this process ends in any way."""

    def __init__(self, hosts: Hosts) -> None:
        self.hosts = expand(hosts)
        self.binary = os.path.abspath(os.environ.get("CONFC", REPOSITORY / "build" / "confc"))
        self.state = Path(tempfile.mkdtemp(prefix="confc-fleet-"))
        self.work = self.state / "work"  # where confc runs
        self.work.mkdir()

    def __enter__(self: T) -> T:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def admin_argv(self, *argv: str) -> list[str]:
        """The command line that runs `argv` on the admin host, in `work`."""

    @abstractmethod
    def host_argv(self, host: str, script: str) -> list[str]:
        """The command line that runs a shell script on a host, without ssh."""

    def confc_argv(self, *arguments: str) -> list[str]:
        return self.admin_argv(self.binary, *arguments)

    def confc(self, *arguments: str, input: str = "") -> Completed:
        return run(self.confc_argv(*arguments), check=False, input=input)

    def admin(self, script: str, check: bool = True) -> str:
        return run(self.admin_argv("sh", "-ec", script), check).stdout

    def on(self, host: str, script: str, check: bool = True, input: str = "") -> str:
        return run(self.host_argv(host, script), check, input).stdout

    def succeeds(self, host: str, script: str) -> bool:
        return run(self.host_argv(host, script), check=False).returncode == 0

    def on_each(self, script: str, hosts: Optional[Hosts] = None, input: str = "") -> dict[str, str]:
        """Runs a script on several hosts at once, by default on all."""
        names = self.hosts if hosts is None else expand(hosts)
        with ThreadPoolExecutor(16) as pool:
            return dict(zip(names, pool.map(lambda host: self.on(host, script, input=input), names)))

    def read(self, host: str, path: str) -> str:
        return self.on(host, f"cat {quote(path)}")

    def write(self, hosts: Hosts, path: str, text: str, mode: str = "644") -> None:
        folder = quote(os.path.dirname(path))
        self.on_each(f"mkdir -p {folder}; cat >{quote(path)}; chmod {mode} {quote(path)}", hosts, text)

    def save(self, name: str, text: str) -> str:
        """Writes a file for confc to read, and returns its name."""
        (self.work / name).parent.mkdir(parents=True, exist_ok=True)
        (self.work / name).write_text(text)
        return name
