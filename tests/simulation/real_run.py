"""Plays a timed jobs file on a real cluster, and reads back what happened."""

import re
import sys
from pathlib import Path
from shlex import quote
from typing import NamedTuple, Optional

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "fleet"))

from harness import wait_until  # noqa: E402
from harness.slurm import SlurmFleet  # noqa: E402

# Counts its seconds one by one, so that none pass while it is suspended.
JOB = """#!/bin/sh
[ -z "$2" ] || trap "" TERM
echo "$SLURM_JOB_ID $(date +%s.%N)" >>/shared/starts
for _ in $(seq "$1"); do sleep 1; done
"""
HOPELESS = {"DependencyNeverSatisfied", "PartitionTimeLimit"}
ENDED = {"COMPLETED", "CANCELLED", "PREEMPTED", "TIMEOUT", "FAILED", "NODE_FAIL"}


class Fate(NamedTuple):
    state: str
    nodes: str
    start: Optional[float]  # the last, in seconds
    end: Optional[float]
    preempted: bool


def play(fleet: SlurmFleet, jobs: list[str], ignore_sigterm: bool = False) -> None:
    """Submits and cancels at the times that the lines give. Job ids are line numbers."""
    fleet.write(fleet.controller, "/shared/job", JOB, "755")
    steps = []
    for number, line in enumerate(jobs, 1):
        times = {key: int(value) for key, value in re.findall(r"\b(at|runs|cancel)=(\d+)", line)}
        options = re.sub(r"\b(at|runs|cancel)=\d+", "", line)
        arguments = f"{times['runs']} {quote('stubborn' if ignore_sigterm else '')}"
        sbatch = f"sbatch -Q -D /tmp -o /dev/null {options} /shared/job {arguments}"
        steps.append((times["at"], number, sbatch))
        if "cancel" in times:
            steps.append((times["cancel"], number, f"scancel {number}"))
    script = ["zero=$(date +%s%3N)", "echo $zero >/shared/zero"]
    for at, _, command in sorted(steps):
        script += [f"while [ $(($(date +%s%3N) - zero)) -lt {at * 1000} ]; do sleep 0.1; done", command]
    fleet.slurm("\n".join(script))


def fates(fleet: SlurmFleet) -> dict[int, Fate]:
    """Waits until every job has ended, or can never start."""
    def records() -> list[dict[str, str]]:
        lines = fleet.slurm("SLURM_TIME_FORMAT=%s scontrol -o show job").splitlines()
        found = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines]
        live = [job for job in found if job["JobState"] not in ENDED]
        return found if all(job["Reason"] in HOPELESS for job in live) else []

    jobs = wait_until(records, "every job has ended")
    zero = int(fleet.read(fleet.controller, "/shared/zero")) / 1000
    starts = dict(line.split() for line in fleet.read(fleet.controller, "/shared/starts").splitlines())
    return {int(job["JobId"]): Fate(
        job["JobState"].lower(),
        job["NodeList"].replace("(null)", ""),
        float(starts[job["JobId"]]) - zero if job["JobId"] in starts else None,
        int(job["EndTime"]) - zero if job["JobState"] in ENDED else None,
        job["Restarts"] != "0" or job["JobState"] == "PREEMPTED" or job.get("SuspendTime", "None") != "None",
    ) for job in jobs}
