"""What the parts of the oracle share."""
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Record = dict[str, str]
Json = dict[str, Any]

ETC = Path("/etc/slurm")
RUN = Path("/oracle")
STUB = "/bin/true"
MEMORY_LIBRARY = "/memory.so"
TREE = os.environ.get("CONFC_SLURM", "").rstrip("/")
SUBMITTER_UID = 1000
# Messages caused by an empty state directory, by this build of Slurm or by the sandbox and its load.
NOISE = re.compile(
    r"state file|state save file|mpi/pmix|High latency for|MessageTimeout is too high"
    r"|http_parser|_shutdown_bu_thread|/oracle/state|OOM adjustment|oom_score_adj"
    r"|very large processing time"
)


class Verdict(Exception):
    """Slurm did not come up. The arguments are the verdict and the lines that explain it."""


def put(path: Path | str, text: str = "", mode: int = 0o644) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode("latin-1"))
    os.chmod(path, mode)


def wait_until(condition: Callable[[], object], seconds: float = 120, pause: float = 0.01) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Slurm made no progress in {seconds} s")
        time.sleep(pause)


def problems(log: str) -> list[str]:
    lines = re.findall(r"\b(?:error|fatal|warning): .*", log)
    return list(dict.fromkeys(x for x in lines if x.startswith("fatal") or not NOISE.search(x)))


def project(record: Record, fields: Record) -> Json:
    values = {name: record[key] for name, key in fields.items() if key in record}
    return {
        name: None
        if v == "(null)"
        else int(v)
        if v.isdigit() and name not in ("name", "nodes", "features", "partition")
        else v
        for name, v in values.items()
    }
