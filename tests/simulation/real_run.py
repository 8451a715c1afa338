"""Plays a timed jobs file on a real cluster, and reads back what happened.

The file's clock ticks at most once a second, and stands still until Slurm has started and ended what the
simulation has by then. So a busy machine changes no order, a start that Slurm never makes is a wait in vain,
and one that Slurm makes sooner shows in the order of the starts.
"""

import itertools
import re
import sys
import time
from pathlib import Path
from shlex import quote
from typing import Callable, Iterator, NamedTuple, Optional

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "fleet"))

from harness import wait_until  # noqa: E402
from harness.slurm import SlurmFleet  # noqa: E402

JOB = """#!/bin/sh
[ -z "$1" ] || trap "" TERM
echo "$SLURM_JOB_ID $(date +%s.%N)" >>/shared/starts
until grep -qx "$SLURM_JOB_ID" /shared/ends; do sleep 0.3; done
"""
HOPELESS = {"DependencyNeverSatisfied", "PartitionTimeLimit"}
ENDED = {"COMPLETED", "CANCELLED", "PREEMPTED", "TIMEOUT", "FAILED", "NODE_FAIL"}


class Fate(NamedTuple):
    state: str
    nodes: str
    start: Optional[float]  # the last, in seconds
    end: Optional[float]  # only in a simulation
    preempted: bool


def commands(jobs: list[str], ignore_sigterm: bool) -> Iterator[tuple[int, str]]:
    """What is run at which second. Job ids are line numbers."""
    for number, line in enumerate(jobs, 1):
        times = {key: int(value) for key, value in re.findall(r"\b(at|cancel)=(\d+)", line)}
        options = re.sub(r"\b(at|runs|cancel)=\d+", "", line)
        argument = quote("stubborn" if ignore_sigterm else "")
        yield times["at"], f"sbatch -Q -D /tmp -o /dev/null {options} /shared/job {argument}"
        if "cancel" in times:
            yield times["cancel"], f"scancel {number}"


def await_slurm(fleet: SlurmFleet, simulated: dict[int, dict], second: int) -> None:
    """Waits for the starts and ends that the simulation has in that second."""
    def has_caught_up() -> bool:
        real = {int(job["JobId"]): job for job in records(fleet)}
        starts = [int(line.split()[0]) for line in fleet.slurm("cat /shared/starts").splitlines()]
        return all(starts.count(number) > int(real[number]["Restarts"]) for number in starting) and all(
            real[number]["JobState"] in ENDED for number in ending)

    starting = [n for n, job in simulated.items() if (job["state"], job["start"]) == ("running", second)]
    ending = [n for n, job in simulated.items() if job["end"] == second]
    if starting or ending:
        wait_until(has_caught_up, f"Slurm has started {starting} and ended {ending}, as at second {second}")


def play(fleet: SlurmFleet, jobs: list[str], simulate_until: Callable[[int], list[dict]],
         ignore_sigterm: bool = False) -> None:
    """Submits, cancels and ends the jobs. `simulate_until` gives the simulation's jobs at a second."""
    fleet.write(fleet.controller, "/shared/job", JOB, "755")
    fleet.slurm("touch /shared/starts /shared/ends")
    steps = list(commands(jobs, ignore_sigterm))
    for second in itertools.count():
        simulated = {int(job["job"]): job for job in simulate_until(second) if job["job"].isdigit()}
        script = [f"echo {number} >>/shared/ends" for number, job in simulated.items()
                  if (job["state"], job["end"]) == ("completed", second)]
        script += [command for at, command in steps if at == second]
        if script:
            fleet.slurm("\n".join(script))
        await_slurm(fleet, simulated, second)
        if second >= max(at for at, _ in steps) and all(
                job["state"].upper() in ENDED or job["reason"] in HOPELESS for job in simulated.values()):
            return
        time.sleep(1)


def records(fleet: SlurmFleet) -> list[dict[str, str]]:
    lines = fleet.slurm("scontrol -o show job").splitlines()
    return [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines]


def fates(fleet: SlurmFleet) -> dict[int, Fate]:
    """Waits until every job has ended, or can never start."""
    def final_records() -> list[dict[str, str]]:
        found = records(fleet)
        return found if all(job["JobState"] in ENDED or job["Reason"] in HOPELESS for job in found) else []

    jobs = wait_until(final_records, "every job has ended")
    starts = dict(line.split() for line in fleet.read(fleet.controller, "/shared/starts").splitlines())
    return {int(job["JobId"]): Fate(
        job["JobState"].lower(),
        job["NodeList"].replace("(null)", ""),
        float(starts[job["JobId"]]) if job["JobId"] in starts else None,
        None,
        job["Restarts"] != "0" or job["JobState"] == "PREEMPTED" or job.get("SuspendTime", "None") != "None",
    ) for job in jobs}
