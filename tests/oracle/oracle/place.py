"""The `place` question: where does Slurm put each of a list of jobs?"""
import re
import shlex
import time

from .common import ETC, Json, Record, Verdict, project, wait_until
from .controller import Controller
from .people import People
from .rewrite import freeze
from .slurmd import register_gres

JOB_FIELDS = dict(
    slurm_state="JobState",
    partition="Partition",
    account="Account",
    qos="QOS",
    priority="Priority",
    time_limit="TimeLimit",
    num_nodes="NumNodes",
    num_cpus="NumCPUs",
    num_tasks="NumTasks",
    array_task="ArrayTaskId",
    het_offset="HetJobOffset",
)


def cycles(controller: Controller) -> list[int]:
    """Passes completed by the main scheduler and by the backfill scheduler."""
    return [int(n) for n in re.findall(r"Total cycles:\s*(\d+)", controller.run("bin/sdiag").stdout)]


def passes_since(controller: Controller, before: int) -> int:
    """Of the main scheduler. Slurm starts counting again at midnight."""
    now = cycles(controller)[0]
    return now - before if now >= before else now


def pending(controller: Controller, reasons: str, *job_id: str) -> bool:
    return any(
        j["JobState"] == "PENDING" and re.fullmatch(reasons, j["Reason"])
        for j in controller.show("job", *job_id)
    )


def await_second() -> None:
    """Passes begin on the second, and to ask before then only costs CPU time."""
    time.sleep(1.05 - time.time() % 1)


def settle(controller: Controller, job_id: str, wake_nodes: bool) -> None:
    """Wait until the main scheduler has considered a job. The first pass counted may predate it."""
    before = cycles(controller)[0]
    while pending(controller, ".*", job_id):
        await_second()
        wait_until(lambda: passes_since(controller, before), pause=0.2)
        if not pending(controller, "None", job_id) or passes_since(controller, before) > 1:
            break
    wait_until(
        lambda: not wake_nodes
        or not any(re.match("(ALLOCATED|MIXED).*POWERED_DOWN", n["State"]) for n in controller.show("node")),
        pause=0.1,
    )


def await_pass(controller: Controller) -> None:
    """Wait for a pass that begins after now and starts no job."""
    def waiting() -> list[str]:
        return [job["JobId"] for job in controller.show("job") if job["JobState"] == "PENDING"]

    last: list[str] = []
    while (now := waiting()) and now != last:
        last, before = now, cycles(controller)[0]
        await_second()
        wait_until(lambda: passes_since(controller, before), pause=0.2)


def run_backfill(controller: Controller) -> None:
    """Turn on the backfill scheduler, which was off while the jobs came, and wait for its first pass."""
    controller.conf.edit("SchedulerParameters", lambda v: v.replace("bf_interval=-1", "bf_interval=3", 1))
    controller.conf.write(ETC)
    controller.run("bin/scontrol", "reconfigure").check_returncode()
    wait_until(lambda: cycles(controller)[1] or not pending(controller, "Priority|Resources|None"), pause=0.2)


def describe(controller: Controller, job: Record) -> Json:
    state = {"PENDING": "pending", "RUNNING": "running", "CONFIGURING": "running"}.get(
        job["JobState"], "other"
    )
    result = {"state": state} | project(job, JOB_FIELDS)
    if state != "running":
        return result | {"reason": job["Reason"]}
    nodes = []
    for hosts, ids, memory, gres in re.findall(
        r" Nodes=(\S+) CPU_IDs=(\S*) Mem=(\d+) GRES=(\S*)", job["line"]
    ):
        cpus = sum(int(b or a) - int(a) + 1 for a, b in re.findall(r"(\d+)(?:-(\d+))?", ids))
        nodes += [
            {"name": n, "cpus": cpus, "cpu_ids": ids, "memory": int(memory), "gres": gres or None}
            for n in controller.expand(hosts)
        ]
    return result | {"node_list": job["NodeList"], "nodes": nodes}


def reserve(controller: Controller, reservations: str) -> None:
    for words in filter(None, (shlex.split(line, comments=True) for line in reservations.splitlines())):
        done = controller.run("bin/scontrol", "create", "reservation", *words)
        if done.returncode:
            raise Verdict("rejected", [f"{shlex.join(words)}: {done.stderr.strip()}"])


def place(controller: Controller, jobs: list[str], people: People, reservations: str, keep_states: bool,
          backfill: bool) -> Json:
    freeze(controller.conf, keep_states)
    errors = controller.start()
    awake = [n for n in controller.nodes if not re.search("CLOUD|FUTURE|DOWN", n["State"])]
    checks = register_gres(controller, awake, one_per_kind=False)
    if dead := ",".join(c["node"] for c in checks if not c["slurmd_started"]):
        controller.run("bin/scontrol", "update", f"NodeName={dead}", "State=DOWN", "Reason=slurmd failed")
    not_idle = {n["NodeName"]: n["State"] for n in controller.show("node") if n["State"] != "IDLE"}
    wake_nodes = (
        keep_states
        and "power_save module disabled" not in "".join(errors)
        and any(v.isdigit() for v in controller.conf.values("SuspendTime"))
    )
    reserve(controller, reservations)
    has_policy = reservations or "slurmdbd" in controller.conf.get("AccountingStorageType")
    results: list[Json] = []
    for options in jobs:
        uid, words = people.submission(options)
        command = [] if words and words[-1].endswith(".sh") else ["--wrap=true"]
        reply = controller.run("bin/sbatch", "--parsable", *command, *words, uid=uid)
        backfill |= ":" in words  # Only backfill starts a heterogeneous job.
        results.append({"options": options, "messages": reply.stderr.splitlines(), "state": "rejected"})
        if not reply.returncode and (job_id := re.match(r"\d+", reply.stdout)):
            results[-1]["id"] = int(job_id[0])
            # Under limits, one job's start can change why others wait.
            if has_policy and not wake_nodes:
                await_pass(controller)
            else:
                settle(controller, job_id[0], wake_nodes)
    if not has_policy and not wake_nodes:
        await_pass(controller)  # The last job's start can change why others wait too.
    if backfill and controller.settings["SchedulerType"] == "sched/backfill":
        run_backfill(controller)
    for result in (r for r in results if "id" in r):
        parts = [describe(controller, job) for job in controller.show("job", str(result["id"]))]
        if "het_offset" in parts[0]:
            result.update(parts[0], components=parts)
        else:
            result.update(parts[0] if len(parts) == 1 else {"state": "multiple", "parts": parts})
    return {
        "errors": errors,
        "nodes_not_idle": not_idle,
        "gpus_guessed": any(c["gpus_guessed"] for c in checks),
        "gres_problems": [c for c in checks if c["errors"] or not c["usable"]],
        "reservations": {r["ReservationName"]: r["Nodes"] for r in controller.show("reservation")},
        "jobs": results,
    }
